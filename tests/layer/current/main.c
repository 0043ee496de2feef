#include "layer/current/current.h"

#include <string.h>

VkPhysicalDeviceMaintenance5Features wide_flags = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES, .maintenance5 = VK_TRUE};

static void add_features(void *features, const work_vk *vk, VkDeviceCreateInfo *info)
{
    (void)vk;
    ((VkPhysicalDeviceFeatures *)info->pEnabledFeatures)->geometryShader = VK_TRUE;
    VkBaseOutStructure *link = (VkBaseOutStructure *)info;
    for (; link->pNext; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
            ((VkPhysicalDeviceVulkan12Features *)link)->bufferDeviceAddress = VK_TRUE;
    }
    VkPhysicalDeviceVulkan13Features *last = (void *)link;
    last->maintenance4 = last->pipelineCreationCacheControl = VK_TRUE;
    last->pNext = features;
}

work_vk *create_device(const char *const *extensions, void *features)
{
    return work_vk_create(&(work_vk_options){.api_version = VK_MAKE_API_VERSION(0, 1, 4, 0),
                                             .device_extensions = extensions,
                                             .amend = add_features,
                                             .user = features});
}

static uint32_t mapped_type_among(const work_vk *vk, uint32_t types)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(vk->physical, &memory);
    uint32_t type = 0;
    while (type + 1 < memory.memoryTypeCount &&
           !((types >> type & 1) &&
             (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)))
        type++;
    return type;
}

addressed_memory create_memory(work_vk *vk, VkDeviceSize bytes, uint64_t usage)
{
    const VkBufferUsageFlags2CreateInfo wide = {VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO,
                                                NULL,
                                                usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &wide, .size = bytes};
    VkBufferDeviceAddressInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    WORK_VK_OK(vkCreateBuffer(vk->device, &info, NULL, &buffer.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, buffer.buffer, &needs);
    const VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags,
                                             needs.size,
                                             mapped_type_among(vk, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    WORK_VK_OK(vkAllocateMemory(vk->device, &allocation, NULL, &memory));
    WORK_VK_OK(vkBindBufferMemory(vk->device, buffer.buffer, memory, 0));
    addressed_memory made = {.address = vkGetBufferDeviceAddress(vk->device, &buffer)};
    WORK_VK_OK(vkMapMemory(vk->device, memory, 0, VK_WHOLE_SIZE, 0, &made.data));
    return made;
}

VkPipelineShaderStageCreateInfo load_stage(const work_vk *vk, VkShaderStageFlagBits stage,
                                           const char *path)
{
    return *STATE(ShaderStage, SHADER_STAGE, .stage = stage, .module = load_shader_module(vk, path),
                  .pName = "main");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const char *word);
    } modes[] = {{"meshes", draw_meshes},
                 {"geometry", draw_with_geometry_shader},
                 {"own-queries", make_own_queries_last},
                 {"rays", trace_rays},
                 {"generated", generate_dispatches},
                 {"addresses", transfer_by_address},
                 {"heap", dispatch_with_heap},
                 {"shared-queue", share_queue},
                 {"cache", use_cache},
                 {"statistics", print_statistics}};
    for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) == 0) {
            modes[i].run(argc > 2 ? argv[2] : "");
            return 0;
        }
    }
    return 2;
}
