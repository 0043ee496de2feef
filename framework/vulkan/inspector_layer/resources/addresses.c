/* Which buffer a device address is in, and what the host can read there. All under the lock. */
#include "vulkan/inspector_layer/resources/tracking.h"

#include <string.h>
#include <sys/param.h>

typedef struct allocation {
    bool is_host_visible;
    char *mapped; /* by the program; or NULL */
    VkDeviceSize first, end;
} allocation;

/* The first that starts after the address. */
static size_t place_after(const gtally_tracking *tracking, VkDeviceAddress address)
{
    size_t low = 0, high = tracking->addressed.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tracking->addressed.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Of buffers that share memory, the one that starts nearest and has all the bytes. */
static const gtally_tracked *buffer_at(const gtally_tracking *tracking, VkDeviceAddress address,
                                       VkDeviceSize bytes)
{
    for (size_t i = place_after(tracking, address); i-- > 0;) {
        const gtally_tracked *buffer = tracking->addressed.items[i];
        const VkDeviceSize offset = address - buffer->address;
        if (offset < buffer->facts.bytes &&
            (bytes == VK_WHOLE_SIZE || bytes <= buffer->facts.bytes - offset))
            return buffer;
        if (offset >= tracking->most_addressed_bytes)
            break;
    }
    return NULL;
}

gtally_subresource gtally_addressed_part(const gtally_inspected_device *device,
                                         VkDeviceAddress address, VkDeviceSize bytes)
{
    gtally_lock();
    const gtally_tracked *buffer = buffer_at(gtally_tracking_of(device), address, bytes);
    const gtally_subresource part = buffer ? gtally_buffer_part(device, (VkBuffer)buffer->handle,
                                                                address - buffer->address, bytes)
                                           : (gtally_subresource){0};
    gtally_unlock();
    return part;
}

void gtally_address_forget(const gtally_inspected_device *device, const gtally_tracked *buffer)
{
    gtally_tracking *tracking = gtally_tracking_of(device);
    gtally_lock();
    for (size_t i = buffer->address ? place_after(tracking, buffer->address) : 0; i-- > 0;) {
        const gtally_tracked **place = &tracking->addressed.items[i];
        if (*place == buffer) {
            memmove(place, place + 1, (--tracking->addressed.count - i) * sizeof(gtally_tracked *));
            break;
        }
    }
    gtally_unlock();
}

bool gtally_read_at(const gtally_inspected_device *device, VkDeviceAddress address, void *copy,
                    size_t bytes)
{
    const gtally_tracked *buffer = buffer_at(gtally_tracking_of(device), address, bytes);
    const allocation *memory =
        buffer && !buffer->is_written ? GTALLY_FIND(device, GTALLY_MEMORIES, buffer->memory) : NULL;
    if (!memory || !memory->is_host_visible)
        return false;
    const VkDeviceSize first = buffer->memory_offset + (address - buffer->address);
    if (memory->mapped) {
        const bool is_within = first >= memory->first && first + bytes <= memory->end;
        if (is_within)
            memcpy(copy, memory->mapped + (first - memory->first), bytes);
        return is_within;
    }
    void *mapped;
    if (device->driver.MapMemory(device->base.handle, buffer->memory, first, bytes, 0, &mapped) !=
        VK_SUCCESS)
        return false;
    memcpy(copy, mapped, bytes);
    device->driver.UnmapMemory(device->base.handle, buffer->memory);
    return true;
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL
hook_GetBufferDeviceAddress(VkDevice handle, const VkBufferDeviceAddressInfo *info)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_tracking *tracking = gtally_tracking_of(device);
    const VkDeviceAddress address = device->next.GetBufferDeviceAddress(handle, info);
    gtally_tracked *buffer = GTALLY_FIND(device, GTALLY_BUFFERS, info->buffer);
    gtally_lock();
    if (buffer && !buffer->address && address &&
        gtally_log_memory(GTALLY_RESERVE(&tracking->addressed, 1))) {
        const size_t i = place_after(tracking, address);
        const gtally_tracked **place = &tracking->addressed.items[i];
        memmove(place + 1, place, (tracking->addressed.count++ - i) * sizeof(gtally_tracked *));
        *place = buffer;
        buffer->address = address;
        tracking->most_addressed_bytes = MAX(tracking->most_addressed_bytes, buffer->facts.bytes);
    }
    gtally_unlock();
    return address;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateMemory(VkDevice handle,
                                                          const VkMemoryAllocateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkDeviceMemory *made)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.AllocateMemory(handle, info, allocator, made);
    allocation *memory = result == VK_SUCCESS ? gtally_track(device, GTALLY_MEMORIES,
                                                             GTALLY_KEY(*made), sizeof *memory)
                                              : NULL;
    if (memory)
        memory->is_host_visible =
            device->base.allocator.properties.memoryTypes[info->memoryTypeIndex].propertyFlags &
            VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_FreeMemory(VkDevice handle, VkDeviceMemory memory,
                                                  const VkAllocationCallbacks *allocator)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_lock();
    gtally_untrack(device, GTALLY_MEMORIES, GTALLY_KEY(memory));
    gtally_unlock();
    device->next.FreeMemory(handle, memory, allocator);
}

static const gtally_dispatch *note_bindings(VkDevice handle, uint32_t count,
                                            const VkBindBufferMemoryInfo *infos)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    for (uint32_t i = 0; i < count; i++) {
        gtally_tracked *buffer = GTALLY_FIND(device, GTALLY_BUFFERS, infos[i].buffer);
        if (buffer) {
            buffer->memory = infos[i].memory;
            buffer->memory_offset = infos[i].memoryOffset;
        }
    }
    return &device->next;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_BindBufferMemory(VkDevice handle, VkBuffer buffer,
                                                            VkDeviceMemory memory,
                                                            VkDeviceSize offset)
{
    return note_bindings(handle, 1, &(VkBindBufferMemoryInfo){0, NULL, buffer, memory, offset})
        ->BindBufferMemory(handle, buffer, memory, offset);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_BindBufferMemory2(VkDevice handle, uint32_t count,
                                                             const VkBindBufferMemoryInfo *infos)
{
    return note_bindings(handle, count, infos)->BindBufferMemory2(handle, count, infos);
}

/* The lock is held from before the driver is called, since gtally_read_at may map the memory too.
 */
static const gtally_dispatch *begin_mapping(VkDevice handle)
{
    gtally_lock();
    return &gtally_inspected_device_of(handle)->next;
}

/* `mapped` is NULL if the memory was unmapped. */
static VkResult end_mapping(VkDevice handle, VkResult result, const VkMemoryMapInfo *info,
                            void *const *mapped)
{
    allocation *memory =
        GTALLY_FIND(gtally_inspected_device_of(handle), GTALLY_MEMORIES, info->memory);
    if (memory && result == VK_SUCCESS)
        *memory =
            (allocation){true, mapped ? *mapped : NULL, info->offset,
                         info->size == VK_WHOLE_SIZE ? UINT64_MAX : info->offset + info->size};
    gtally_unlock();
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_MapMemory(VkDevice handle, VkDeviceMemory memory,
                                                     VkDeviceSize offset, VkDeviceSize bytes,
                                                     VkMemoryMapFlags flags, void **mapped)
{
    return end_mapping(
        handle, begin_mapping(handle)->MapMemory(handle, memory, offset, bytes, flags, mapped),
        &(VkMemoryMapInfo){.memory = memory, .offset = offset, .size = bytes}, mapped);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_MapMemory2(VkDevice handle, const VkMemoryMapInfo *info,
                                                      void **mapped)
{
    return end_mapping(handle, begin_mapping(handle)->MapMemory2(handle, info, mapped), info,
                       mapped);
}

static VKAPI_ATTR void VKAPI_CALL hook_UnmapMemory(VkDevice handle, VkDeviceMemory memory)
{
    begin_mapping(handle)->UnmapMemory(handle, memory);
    end_mapping(handle, VK_SUCCESS, &(VkMemoryMapInfo){.memory = memory}, NULL);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_UnmapMemory2(VkDevice handle,
                                                        const VkMemoryUnmapInfo *info)
{
    return end_mapping(handle, begin_mapping(handle)->UnmapMemory2(handle, info),
                       &(VkMemoryMapInfo){.memory = info->memory}, NULL);
}

const gtally_hook gtally_address_hooks[] = {
    GTALLY_HOOK(GetBufferDeviceAddress),
    GTALLY_HOOK(AllocateMemory),
    GTALLY_HOOK(FreeMemory),
    GTALLY_HOOK(BindBufferMemory),
    GTALLY_HOOK(BindBufferMemory2),
    GTALLY_HOOK(MapMemory),
    GTALLY_HOOK(MapMemory2),
    GTALLY_HOOK(UnmapMemory),
    GTALLY_HOOK(UnmapMemory2),
    {0},
};
