#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/own_hooks.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct gtally_command_pool {
    gtally_command_buffer *buffers;
} gtally_command_pool;

static gtally_handle_map all_buffers;

gtally_command_buffer *gtally_command_buffer_of(VkCommandBuffer handle)
{
    return gtally_handle_map_find(&all_buffers, GTALLY_KEY(handle));
}

void gtally_command_buffer_add(gtally_command_buffer *buffer, gtally_entry entry)
{
    if (buffer->device->tool->visit)
        gtally_log_memory(GTALLY_APPEND(&buffer->entries, entry));
}

void *gtally_command_buffer_allocate(gtally_command_buffer *buffer, size_t bytes)
{
    void *memory = gtally_arena_allocate(&buffer->arena, 1, bytes);
    gtally_log_memory(memory);
    return memory;
}

static void empty(gtally_command_buffer *buffer)
{
    free(buffer->entries.items);
    gtally_arena_release(&buffer->arena);
    gtally_label_stack_free(&buffer->labels);
    *buffer = (gtally_command_buffer){.handle = buffer->handle,
                                      .device = buffer->device,
                                      .is_secondary = buffer->is_secondary,
                                      .pool = buffer->pool,
                                      .prev = buffer->prev,
                                      .next = buffer->next};
}

static void discard(gtally_command_buffer *buffer)
{
    gtally_handle_map_take(&all_buffers, GTALLY_KEY(buffer->handle));
    empty(buffer);
    free(buffer);
}

static void discard_pool(void *address)
{
    gtally_command_pool *pool = address;
    gtally_command_buffer *buffer, *later;
    DL_FOREACH_SAFE (pool ? pool->buffers : NULL, buffer, later)
        discard(buffer);
    free(pool);
}

void gtally_command_pools_forget(gtally_device *device)
{
    gtally_handle_map_clear(&device->command_pools, discard_pool);
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyCommandPool(VkDevice handle, VkCommandPool pool,
                                                          const VkAllocationCallbacks *allocator)
{
    gtally_device *device = gtally_device_of(handle);
    discard_pool(gtally_handle_map_take(&device->command_pools, GTALLY_KEY(pool)));
    device->beneath.DestroyCommandPool(handle, pool, allocator);
}

static VKAPI_ATTR void VKAPI_CALL hook_FreeCommandBuffers(VkDevice device, VkCommandPool pool,
                                                          uint32_t count,
                                                          const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        gtally_command_buffer *buffer = gtally_command_buffer_of(handles[i]);
        if (buffer) {
            DL_DELETE(buffer->pool->buffers, buffer);
            discard(buffer);
        }
    }
    gtally_device_of(device)->beneath.FreeCommandBuffers(device, pool, count, handles);
}

static gtally_command_pool *obtain_pool(gtally_device *device, VkCommandPool handle)
{
    gtally_command_pool *pool = gtally_handle_map_find(&device->command_pools, GTALLY_KEY(handle));
    if (pool || ((pool = calloc(1, sizeof *pool)) &&
                 gtally_handle_map_put(&device->command_pools, GTALLY_KEY(handle), pool)))
        return pool;
    free(pool);
    return NULL;
}

static bool follow(gtally_device *device, const VkCommandBufferAllocateInfo *info,
                   VkCommandBuffer handle)
{
    gtally_command_pool *pool = obtain_pool(device, info->commandPool);
    gtally_command_buffer *buffer = pool ? malloc(sizeof *buffer) : NULL;
    if (!buffer || !gtally_handle_map_put(&all_buffers, GTALLY_KEY(handle), buffer)) {
        free(buffer);
        return false;
    }
    *buffer =
        (gtally_command_buffer){.handle = handle,
                                .device = device,
                                .is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                .pool = pool};
    DL_APPEND(pool->buffers, buffer);
    return true;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateCommandBuffers(
    VkDevice handle, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *buffers)
{
    gtally_device *device = gtally_device_of(handle);
    const VkResult result = device->beneath.AllocateCommandBuffers(handle, info, buffers);
    uint32_t followed = 0;
    while (result == VK_SUCCESS && followed < info->commandBufferCount &&
           follow(device, info, buffers[followed]))
        followed++;
    if (result != VK_SUCCESS || followed == info->commandBufferCount)
        return result;
    hook_FreeCommandBuffers(handle, info->commandPool, info->commandBufferCount, buffers);
    memset(buffers, 0, info->commandBufferCount * sizeof *buffers);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                              const VkCommandBufferBeginInfo *info)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    empty(buffer);
    buffer->usage = info->flags;
    return buffer->device->beneath.BeginCommandBuffer(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                          const VkCommandBuffer *secondaries)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    for (uint32_t i = 0; i < count; i++) {
        gtally_command_buffer *secondary = gtally_command_buffer_of(secondaries[i]);
        buffer->will_suspend |= secondary->will_suspend;
        gtally_command_buffer_add(
            buffer, (gtally_entry){.type = GTALLY_ENTRY_SECONDARY, .data = secondary});
    }
    buffer->device->beneath.CmdExecuteCommands(handle, count, secondaries);
}

static const gtally_functions *open_label(VkCommandBuffer handle, const char *name)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    char *text = gtally_arena_text(&buffer->arena, name ? name : "");
    if (gtally_log_memory(text)) {
        gtally_label_stack_push(&buffer->labels, text);
        buffer->fingerprint = XXH3_64bits_withSeed(text, strlen(text), buffer->fingerprint);
        gtally_command_buffer_add(buffer,
                                  (gtally_entry){.type = GTALLY_ENTRY_OPEN_LABEL, .data = text});
    }
    return &buffer->device->beneath;
}

static const gtally_functions *close_label(VkCommandBuffer handle)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    gtally_label_stack_pop(&buffer->labels);
    gtally_command_buffer_add(buffer, (gtally_entry){.type = GTALLY_ENTRY_CLOSE_LABEL});
    return &buffer->device->beneath;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle,
                                                                  const VkDebugUtilsLabelEXT *info)
{
    open_label(handle, info->pLabelName)->CmdBeginDebugUtilsLabelEXT(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle)
{
    close_label(handle)->CmdEndDebugUtilsLabelEXT(handle);
}

static VKAPI_ATTR void VKAPI_CALL
hook_CmdDebugMarkerBeginEXT(VkCommandBuffer handle, const VkDebugMarkerMarkerInfoEXT *info)
{
    open_label(handle, info->pMarkerName)->CmdDebugMarkerBeginEXT(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdDebugMarkerEndEXT(VkCommandBuffer handle)
{
    close_label(handle)->CmdDebugMarkerEndEXT(handle);
}

const gtally_hook gtally_command_buffer_hooks[] = {
    GTALLY_HOOK(DestroyCommandPool),       GTALLY_HOOK(AllocateCommandBuffers),
    GTALLY_HOOK(FreeCommandBuffers),       GTALLY_HOOK(BeginCommandBuffer),
    GTALLY_HOOK(CmdExecuteCommands),       GTALLY_HOOK(CmdBeginDebugUtilsLabelEXT),
    GTALLY_HOOK(CmdEndDebugUtilsLabelEXT), GTALLY_HOOK(CmdDebugMarkerBeginEXT),
    GTALLY_HOOK(CmdDebugMarkerEndEXT),     {0},
};
