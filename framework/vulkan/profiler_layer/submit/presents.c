/* The calls on a queue, other than submits, that can end a frame. */
#include "vulkan/layer_common/boundaries.h"
#include "vulkan/profiler_layer/calls/timer.h"
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/submit/frames.h"
#include "vulkan/queries/chain.h"

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueuePresentKHR(VkQueue handle,
                                                           const VkPresentInfoKHR *info)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    gtally_call_timer timer = gtally_call_begin(device, GTALLY_CALL_PRESENT);
    /* A boundary without the flag says that its frame goes on. */
    if (device->process && (gtally_chain_ends_frame(info->pNext) ||
                            !gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT)))
        gtally_progress_present(&device->progress, 1);
    const VkResult result = gtally_present(handle, info);
    gtally_call_end(&timer);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueBindSparse(VkQueue handle, uint32_t count,
                                                           const VkBindSparseInfo *infos,
                                                           VkFence fence)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    gtally_call_timer timer = gtally_call_begin(device, GTALLY_CALL_BIND_SPARSE);
    const VkResult result = gtally_bind_sparse(handle, count, infos, fence);
    gtally_call_end(&timer);
    for (uint32_t i = 0; device->process && i < count; i++)
        gtally_progress_mark(&device->progress, gtally_chain_ends_frame(infos[i].pNext));
    return result;
}

const gtally_hook gtally_present_hooks[] = {
    GTALLY_HOOK(QueuePresentKHR), GTALLY_HOOK(QueueBindSparse), {0}};
