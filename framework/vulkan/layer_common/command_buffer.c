#include "vulkan/layer_common/layer.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static void forget_buffer(gtally_command_buffer *buffer)
{
    gtally_handle_map_take(&gtally_all_handles.command_buffers, GTALLY_KEY(buffer->handle));
    DL_DELETE(buffer->pool->buffers, buffer);
    gtally_this_layer.reset_commands(buffer, true);
    gtally_label_stack_free(&buffer->labels);
    free(buffer);
}

static void forget_pool(void *address)
{
    gtally_command_pool *pool = address;
    gtally_command_buffer *buffer, *later;
    DL_FOREACH_SAFE (pool ? pool->buffers : NULL, buffer, later)
        forget_buffer(buffer);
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
    const VkResult result =
        device->beneath.CreateCommandPool(device_handle, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    gtally_command_pool *pool = malloc(sizeof *pool);
    if (pool && gtally_handle_map_put(&device->command_pools, GTALLY_KEY(*handle), pool)) {
        *pool = (gtally_command_pool){info->queueFamilyIndex,
                                      info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT, NULL};
        return VK_SUCCESS;
    }
    free(pool);
    device->beneath.DestroyCommandPool(device_handle, *handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyCommandPool(VkDevice device_handle,
                                                          VkCommandPool handle,
                                                          const VkAllocationCallbacks *allocator)
{
    gtally_device *device = gtally_device_of(device_handle);
    forget_pool(gtally_handle_map_take(&device->command_pools, GTALLY_KEY(handle)));
    device->beneath.DestroyCommandPool(device_handle, handle, allocator);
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
    gtally_device_of(device)->beneath.FreeCommandBuffers(device, pool, count, handles);
}

static bool track_buffer(gtally_device *device, const VkCommandBufferAllocateInfo *info,
                         VkCommandBuffer handle)
{
    gtally_command_buffer *buffer = calloc(1, gtally_this_layer.command_buffer_bytes);
    if (!buffer ||
        !gtally_handle_map_put(&gtally_all_handles.command_buffers, GTALLY_KEY(handle), buffer)) {
        free(buffer);
        return false;
    }
    buffer->handle = handle;
    buffer->device = device;
    buffer->pool = gtally_handle_map_find(&device->command_pools, GTALLY_KEY(info->commandPool));
    buffer->is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
    DL_APPEND(buffer->pool->buffers, buffer);
    gtally_this_layer.reset_commands(buffer, false);
    return true;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateCommandBuffers(
    VkDevice device_handle, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *handles)
{
    gtally_device *device = gtally_device_of(device_handle);
    const uint32_t count = info->commandBufferCount;
    const VkResult result = device->beneath.AllocateCommandBuffers(device_handle, info, handles);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        if (!track_buffer(device, info, handles[i])) {
            hook_FreeCommandBuffers(device_handle, info->commandPool, count, handles);
            memset(handles, 0, count * sizeof *handles);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandPool(VkDevice device_handle,
                                                            VkCommandPool handle,
                                                            VkCommandPoolResetFlags flags)
{
    gtally_device *device = gtally_device_of(device_handle);
    const gtally_command_pool *pool =
        gtally_handle_map_find(&device->command_pools, GTALLY_KEY(handle));
    for (gtally_command_buffer *buffer = pool->buffers; buffer; buffer = buffer->next)
        gtally_this_layer.reset_commands(buffer, false);
    return device->beneath.ResetCommandPool(device_handle, handle, flags);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandBuffer(VkCommandBuffer handle,
                                                              VkCommandBufferResetFlags flags)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    gtally_this_layer.reset_commands(buffer, false);
    return buffer->device->beneath.ResetCommandBuffer(handle, flags);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                              const VkCommandBufferBeginInfo *info)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    gtally_this_layer.reset_commands(buffer, false);
    buffer->will_suspend = false;
    buffer->usage = info->flags;
    if (buffer->is_secondary && (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT))
        buffer->attachments = gtally_attachments_inherited(buffer->device, info->pInheritanceInfo);
    memset(buffer->identities, 0, sizeof buffer->identities);
    memset(buffer->shaders, 0, sizeof buffer->shaders);
    gtally_label_stack_copy(&buffer->labels, &(gtally_label_stack){0});
    buffer->is_label_chosen = false;
    const VkResult result = buffer->device->beneath.BeginCommandBuffer(handle, info);
    if (result == VK_SUCCESS && gtally_this_layer.begin_commands)
        gtally_this_layer.begin_commands(buffer, info);
    return result;
}

const gtally_hook gtally_command_buffer_hooks[] = {
    GTALLY_HOOK(CreateCommandPool),  GTALLY_HOOK(DestroyCommandPool),
    GTALLY_HOOK(ResetCommandPool),   GTALLY_HOOK(AllocateCommandBuffers),
    GTALLY_HOOK(FreeCommandBuffers), GTALLY_HOOK(ResetCommandBuffer),
    GTALLY_HOOK(BeginCommandBuffer), {0},
};
