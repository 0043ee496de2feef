/* Frames of one submit each. They print when each was submitted and seen to be done. */
#include "field_reports/workload/scenarios.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static VkResult run_frame(const work_vk *vk, VkCommandBuffer commands, VkFence fence)
{
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    WORK_VK_OK(vkResetFences(vk->device, 1, &fence));
    const uint64_t submit_ns = now_ns();
    VkResult result = vkQueueSubmit(vk->queue, 1, &info, fence);
    if (result == VK_SUCCESS)
        result = vkWaitForFences(vk->device, 1, &fence, VK_TRUE, UINT64_MAX);
    if (result != VK_SUCCESS)
        return result;
    printf("frame from %" PRIu64 " to %" PRIu64 "\n", submit_ns, now_ns());
    work_vk_insert_queue_label(vk, vk->queue, "gputally.frame");
    return VK_SUCCESS;
}

/* A frame is two dispatches. Losing the device ends the program cleanly, with success. */
static work_vk *run_frames(int count, useconds_t pause_us)
{
    work_vk *vk = work_vk_create(NULL);
    VkPipeline pipeline = work_vk_compute_pipeline(vk, "sum", 0);
    VkFence fence = work_vk_create_fence(vk);
    for (int submit = 1; submit <= count; submit++) {
        const VkResult result = run_frame(vk, record_dispatches(vk, pipeline, 0, 2), fence);
        if (result == VK_ERROR_DEVICE_LOST) {
            printf("saw the device lost at submit %d\n", submit);
            work_vk_destroy(vk);
            exit(EXIT_SUCCESS);
        }
        WORK_VK_OK(result);
        usleep(pause_us);
    }
    return vk;
}

work_vk *twelve_frames(void)
{
    return run_frames(12, 0);
}

work_vk *frames_for_three_seconds(void)
{
    return run_frames(150, 20000);
}
