#include "vulkan/queries/memory.h"

#include <gputally/abi/helpers.h>

gtally_allocator gtally_allocator_make(const gtally_vulkan_adapter *vulkan, VkDevice device,
                                       PFN_vkGetDeviceProcAddr get_device_proc_addr)
{
    gtally_allocator allocator = {.device = device};
#define LOAD(name) allocator.name = (PFN_vk##name)get_device_proc_addr(device, "vk" #name);
    GTALLY_ALLOCATOR_FUNCTIONS(LOAD)
#undef LOAD
    const PFN_vkGetPhysicalDeviceMemoryProperties get_properties =
        GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceMemoryProperties);
    get_properties(vulkan->physical_device, &allocator.properties);
    return allocator;
}

static uint32_t types_with(const gtally_allocator *allocator, VkMemoryPropertyFlags flags)
{
    uint32_t types = 0;
    for (uint32_t i = 0; i < allocator->properties.memoryTypeCount; i++) {
        if ((allocator->properties.memoryTypes[i].propertyFlags & flags) == flags)
            types |= 1U << i;
    }
    return types;
}

VkResult gtally_allocate_memory(const gtally_allocator *allocator,
                                const gtally_memory_request *request, VkDeviceMemory *memory)
{
    const uint32_t preferred = types_with(allocator, request->preferred);
    uint32_t untried = request->needs.memoryTypeBits & types_with(allocator, request->required);
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    while (untried && result != VK_SUCCESS) {
        const uint32_t type = __builtin_ctz(untried & preferred ? untried & preferred : untried);
        untried &= ~(1U << type);
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, request->chain,
                                           request->needs.size, type};
        VkDeviceMemory made;
        result = allocator->AllocateMemory(allocator->device, &info, NULL, &made);
        if (result == VK_SUCCESS)
            *memory = made;
    }
    return result;
}

VkResult gtally_mapped_buffer_create(const gtally_allocator *allocator,
                                     const VkBufferCreateInfo *info,
                                     VkMemoryPropertyFlags preferred, gtally_mapped_buffer *buffer)
{
    static const VkMemoryAllocateFlagsInfo addressable = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    };
    VkDevice device = allocator->device;
    *buffer = (gtally_mapped_buffer){0};
    VkBuffer handle;
    VkResult result = allocator->CreateBuffer(device, info, NULL, &handle);
    if (result != VK_SUCCESS)
        return result;
    buffer->handle = handle;

    /* Vulkan promises every buffer a type that is both. */
    gtally_memory_request request = {
        .required = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        .preferred = preferred,
        .chain = info->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &addressable : NULL,
    };
    allocator->GetBufferMemoryRequirements(device, handle, &request.needs);
    result = gtally_allocate_memory(allocator, &request, &buffer->memory);
    if (result == VK_SUCCESS)
        result = allocator->BindBufferMemory(device, handle, buffer->memory, 0);
    if (result == VK_SUCCESS)
        result = allocator->MapMemory(device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->data);
    if (result != VK_SUCCESS)
        gtally_mapped_buffer_destroy(allocator, buffer);
    return result;
}

void gtally_mapped_buffer_destroy(const gtally_allocator *allocator, gtally_mapped_buffer *buffer)
{
    allocator->DestroyBuffer(allocator->device, buffer->handle, NULL);
    allocator->FreeMemory(allocator->device, buffer->memory, NULL);
    *buffer = (gtally_mapped_buffer){0};
}
