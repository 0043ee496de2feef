/* The calls in which a program waits for the GPU or the display, or asks whether it must. */
#include "vulkan/layer_common/replay.h"
#include "vulkan/profiler_layer/calls/timer.h"
#include "vulkan/profiler_layer/hooks.h"

#include <gputally/abi/helpers.h>

/* The body of a hook whose call blocks, or else only polls. */
#define WAIT(name, type, blocks, handle, ...) \
    const gtally_measured_device *device = gtally_measured_device_of(handle); \
    const bool is_wait = (blocks); \
    const uint64_t poll_ns = is_wait ? 0 : gtally_monotonic_ns(); \
    gtally_call_timer timer = is_wait ? gtally_call_begin(device, type) : (gtally_call_timer){0}; \
    const VkResult result = device->base.beneath.name(handle, __VA_ARGS__); \
    if (is_wait) \
        gtally_call_end(&timer); \
    else \
        gtally_call_polled(device, type, poll_ns, !is_unfinished(result)); \
    return result

static bool is_unfinished(VkResult result)
{
    return result == VK_NOT_READY || result == VK_TIMEOUT || result == VK_EVENT_RESET;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_WaitForFences(VkDevice handle, uint32_t count,
                                                         const VkFence *fences, VkBool32 all,
                                                         uint64_t timeout)
{
    WAIT(WaitForFences, GTALLY_CALL_WAIT_FOR_FENCES, timeout > 0, handle, count, fences, all,
         timeout);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetFenceStatus(VkDevice handle, VkFence fence)
{
    WAIT(GetFenceStatus, GTALLY_CALL_FENCE_STATUS, false, handle, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetEventStatus(VkDevice handle, VkEvent event)
{
    WAIT(GetEventStatus, GTALLY_CALL_EVENT_STATUS, false, handle, event);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_WaitSemaphores(VkDevice handle,
                                                          const VkSemaphoreWaitInfo *info,
                                                          uint64_t timeout)
{
    WAIT(WaitSemaphores, GTALLY_CALL_WAIT_SEMAPHORES, timeout > 0, handle, info, timeout);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetQueryPoolResults(VkDevice handle, VkQueryPool pool,
                                                               uint32_t first, uint32_t count,
                                                               size_t bytes, void *results,
                                                               VkDeviceSize stride,
                                                               VkQueryResultFlags flags)
{
    WAIT(GetQueryPoolResults, GTALLY_CALL_QUERY_RESULTS, flags & VK_QUERY_RESULT_WAIT_BIT, handle,
         pool, first, count, bytes, results, stride, flags);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_AcquireNextImageKHR(VkDevice handle,
                                                               VkSwapchainKHR swapchain,
                                                               uint64_t timeout,
                                                               VkSemaphore semaphore, VkFence fence,
                                                               uint32_t *image)
{
    WAIT(AcquireNextImageKHR, GTALLY_CALL_ACQUIRE_IMAGE, timeout > 0, handle, swapchain, timeout,
         semaphore, fence, image);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_AcquireNextImage2KHR(VkDevice handle, const VkAcquireNextImageInfoKHR *info, uint32_t *image)
{
    WAIT(AcquireNextImage2KHR, GTALLY_CALL_ACQUIRE_IMAGE, info->timeout > 0, handle, info, image);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_WaitForPresentKHR(VkDevice handle,
                                                             VkSwapchainKHR swapchain, uint64_t id,
                                                             uint64_t timeout)
{
    WAIT(WaitForPresentKHR, GTALLY_CALL_WAIT_FOR_PRESENT, timeout > 0, handle, swapchain, id,
         timeout);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_WaitForPresent2KHR(VkDevice handle,
                                                              VkSwapchainKHR swapchain,
                                                              const VkPresentWait2InfoKHR *info)
{
    WAIT(WaitForPresent2KHR, GTALLY_CALL_WAIT_FOR_PRESENT, info->timeout > 0, handle, swapchain,
         info);
}

/* The value that the program wants is unknown, so a spin lasts while the answer stays the same. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_GetSemaphoreCounterValue(VkDevice handle,
                                                                    VkSemaphore semaphore,
                                                                    uint64_t *value)
{
    static _Thread_local struct {
        VkSemaphore semaphore;
        uint64_t value;
    } last;
    const gtally_measured_device *device = gtally_measured_device_of(handle);
    const uint64_t start_ns = gtally_monotonic_ns();
    const VkResult result = gtally_read_semaphore(&device->base, semaphore, value);
    if (result != VK_SUCCESS)
        return result;
    gtally_call_polled(device, GTALLY_CALL_SEMAPHORE_VALUE, start_ns,
                       semaphore != last.semaphore || *value != last.value);
    last.semaphore = semaphore;
    last.value = *value;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueWaitIdle(VkQueue handle)
{
    const gtally_measured_device *device = gtally_measured_device_of(handle);
    gtally_call_timer timer = gtally_call_begin(device, GTALLY_CALL_QUEUE_WAIT_IDLE);
    const VkResult result = device->base.beneath.QueueWaitIdle(handle);
    gtally_call_end(&timer);
    return result;
}

/* Programs wait for their device just before they end, often with no chance to clean up. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_DeviceWaitIdle(VkDevice handle)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    gtally_call_timer timer = gtally_call_begin(device, GTALLY_CALL_DEVICE_WAIT_IDLE);
    const VkResult result = device->base.beneath.DeviceWaitIdle(handle);
    gtally_call_end(&timer);
    if (device->process)
        gtally_collect(device);
    return result;
}

const gtally_hook gtally_wait_hooks[] = {
    GTALLY_HOOK(WaitForFences),
    GTALLY_HOOK(GetFenceStatus),
    GTALLY_HOOK(GetEventStatus),
    GTALLY_HOOK(WaitSemaphores),
    GTALLY_HOOK(GetQueryPoolResults),
    GTALLY_HOOK(AcquireNextImageKHR),
    GTALLY_HOOK(AcquireNextImage2KHR),
    GTALLY_HOOK(WaitForPresentKHR),
    GTALLY_HOOK(WaitForPresent2KHR),
    GTALLY_HOOK(GetSemaphoreCounterValue),
    GTALLY_HOOK(QueueWaitIdle),
    GTALLY_HOOK(DeviceWaitIdle),
    {0},
};
