#include "vulkan/layer_common/boundaries.h"

#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/queue.h"
#include "vulkan/queries/chain.h"

/* The infos themselves, or copies. If none can be made, the driver passes over what it lacks. */
static const void *for_driver(VkQueue handle, const void *infos, size_t count, size_t info_bytes,
                              gtally_arena *arena)
{
    bool has_boundary = false;
    for (size_t i = 0; i < count && !has_boundary; i++)
        has_boundary = gtally_chain_find((const char *)infos + i * info_bytes,
                                         VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    const gtally_queue *queue = has_boundary ? gtally_queue_of(handle) : NULL;
    if (!queue || queue->takes_boundaries)
        return infos;
    char *copies = gtally_arena_copy(arena, infos, count, info_bytes);
    for (size_t i = 0; copies && i < count; i++)
        gtally_chain_drop(
            arena, (const void **)(copies + i * info_bytes + offsetof(VkBaseInStructure, pNext)),
            VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    return copies ? copies : infos;
}

#define FOR_DRIVER(infos, count) for_driver(queue, (infos), (count), sizeof *(infos), &arena)

VkResult gtally_batches_submit(const gtally_batches *batches, VkQueue queue, VkFence fence)
{
    const gtally_dispatch *beneath = &gtally_device_of(queue)->beneath;
    const uint32_t count = batches->count;
    gtally_arena arena = {0};
    const VkResult result =
        batches->is_second_form
            ? beneath->QueueSubmit2(queue, count, FOR_DRIVER(batches->second_form, count), fence)
            : beneath->QueueSubmit(queue, count, FOR_DRIVER(batches->first_form, count), fence);
    gtally_arena_release(&arena);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL gtally_present(VkQueue queue, const VkPresentInfoKHR *info)
{
    gtally_arena arena = {0};
    const VkResult result =
        gtally_device_of(queue)->beneath.QueuePresentKHR(queue, FOR_DRIVER(info, 1));
    gtally_arena_release(&arena);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL gtally_bind_sparse(VkQueue queue, uint32_t count,
                                                  const VkBindSparseInfo *infos, VkFence fence)
{
    gtally_arena arena = {0};
    const VkResult result = gtally_device_of(queue)->beneath.QueueBindSparse(
        queue, count, FOR_DRIVER(infos, count), fence);
    gtally_arena_release(&arena);
    return result;
}
