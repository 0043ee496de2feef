#include "vulkan/profiler_layer/objects/command_buffer.h"

#include "vulkan/profiler_layer/loader/hooks.h"

#include <stdlib.h>
#include <utlist.h>

typedef struct gtally_command_pool {
    gtally_device *device;
    uint32_t family;
    bool is_protected;
    gtally_command_buffer *buffers;
} gtally_command_pool;

static void forget_buffer(gtally_command_buffer *buffer)
{
    gtally_handle_map_take(&gtally_all_handles.command_buffers, GTALLY_KEY(buffer->handle));
    DL_DELETE2(buffer->pool->buffers, buffer, earlier, later);
    gtally_recorder_abandon(&buffer->recorder);
    gtally_recording_release(buffer->recording);
    free(buffer);
}

static void forget_pool(void *address)
{
    gtally_command_pool *pool = address;
    for (gtally_command_buffer *buffer = pool ? pool->buffers : NULL, *later; buffer;
         buffer = later) {
        later = buffer->later;
        forget_buffer(buffer);
    }
    free(pool);
}

void gtally_command_pools_forget(gtally_device *device)
{
    gtally_handle_map_clear(&device->command_pools, forget_pool);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateCommandPool(VkDevice device_handle,
                                                             const VkCommandPoolCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkCommandPool *handle)
{
    gtally_device *device = gtally_device_of(device_handle);
    const VkResult result = device->next.CreateCommandPool(device_handle, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    gtally_command_pool *pool = malloc(sizeof *pool);
    if (pool && gtally_handle_map_put(&device->command_pools, GTALLY_KEY(*handle), pool)) {
        *pool = (gtally_command_pool){device, info->queueFamilyIndex,
                                      info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT, NULL};
        return VK_SUCCESS;
    }
    free(pool);
    device->next.DestroyCommandPool(device_handle, *handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyCommandPool(VkDevice device_handle,
                                                          VkCommandPool handle,
                                                          const VkAllocationCallbacks *allocator)
{
    gtally_device *device = gtally_device_of(device_handle);
    forget_pool(gtally_handle_map_take(&device->command_pools, GTALLY_KEY(handle)));
    device->next.DestroyCommandPool(device_handle, handle, allocator);
}

static VKAPI_ATTR void VKAPI_CALL hook_FreeCommandBuffers(VkDevice device, VkCommandPool pool,
                                                          uint32_t count,
                                                          const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        gtally_command_buffer *buffer = gtally_command_buffer_of(handles[i]);
        if (buffer)
            forget_buffer(buffer);
    }
    gtally_device_of(device)->next.FreeCommandBuffers(device, pool, count, handles);
}

static bool track_buffer(gtally_command_pool *pool, VkCommandBuffer handle, bool is_secondary)
{
    gtally_command_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer ||
        !gtally_handle_map_put(&gtally_all_handles.command_buffers, GTALLY_KEY(handle), buffer)) {
        free(buffer);
        return false;
    }
    buffer->next = &pool->device->next;
    buffer->handle = handle;
    buffer->pool = pool;
    buffer->is_secondary = is_secondary;
    DL_APPEND2(pool->buffers, buffer, earlier, later);
    return true;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateCommandBuffers(
    VkDevice device_handle, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *handles)
{
    gtally_device *device = gtally_device_of(device_handle);
    gtally_command_pool *pool =
        gtally_handle_map_find(&device->command_pools, GTALLY_KEY(info->commandPool));
    const uint32_t count = info->commandBufferCount;
    const VkResult result = device->next.AllocateCommandBuffers(device_handle, info, handles);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        if (!track_buffer(pool, handles[i], info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY)) {
            hook_FreeCommandBuffers(device_handle, info->commandPool, count, handles);
            memset(handles, 0, count * sizeof *handles);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
    }
    return result;
}

static void empty(gtally_command_buffer *buffer)
{
    gtally_recorder_abandon(&buffer->recorder);
    gtally_recording_recycle(&buffer->recording);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandPool(VkDevice device_handle,
                                                            VkCommandPool handle,
                                                            VkCommandPoolResetFlags flags)
{
    gtally_device *device = gtally_device_of(device_handle);
    const gtally_command_pool *pool =
        gtally_handle_map_find(&device->command_pools, GTALLY_KEY(handle));
    for (gtally_command_buffer *buffer = pool->buffers; buffer; buffer = buffer->later)
        empty(buffer);
    return device->next.ResetCommandPool(device_handle, handle, flags);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandBuffer(VkCommandBuffer handle,
                                                              VkCommandBufferResetFlags flags)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    empty(buffer);
    return buffer->next->ResetCommandBuffer(handle, flags);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                              const VkCommandBufferBeginInfo *info)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    gtally_device *device = buffer->pool->device;
    empty(buffer);
    const VkResult result = buffer->next->BeginCommandBuffer(handle, info);
    if (result != VK_SUCCESS || !device->process)
        return result;
    if (!buffer->recording && !(buffer->recording = gtally_recording_create(device))) {
        gtally_device_note_memory(device);
        return result;
    }
    const gtally_recorder_params params = {
        .recording = buffer->recording,
        .commands = handle,
        .family = buffer->pool->family,
        .is_protected = buffer->pool->is_protected,
        .is_secondary = buffer->is_secondary,
        .begin = info,
    };
    gtally_recorder_begin(&buffer->recorder, &params);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_EndCommandBuffer(VkCommandBuffer handle)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    if (buffer->recorder.recording)
        gtally_recorder_end(&buffer->recorder);
    return buffer->next->EndCommandBuffer(handle);
}

const gtally_hook gtally_command_buffer_hooks[] = {
    GTALLY_HOOK(CreateCommandPool),
    GTALLY_HOOK(DestroyCommandPool),
    GTALLY_HOOK(ResetCommandPool),
    GTALLY_HOOK(AllocateCommandBuffers),
    GTALLY_HOOK(FreeCommandBuffers),
    GTALLY_HOOK(ResetCommandBuffer),
    GTALLY_HOOK(BeginCommandBuffer),
    GTALLY_HOOK(EndCommandBuffer),
    {0},
};
