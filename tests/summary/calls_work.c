/* calls-work SCENARIO: programs that end frames, and wait, in the ways that known-work does not.
 * Submit N dispatches N + 1 groups. */
#include "workloads/work_vulkan.h"

#include <stdio.h>
#include <string.h>

enum { SUBMITS = 6, POLLS = 100000 };

/* VkFrameBoundaryEXT, which is newer than Debian 12's headers. */
typedef struct boundary {
    uint32_t type;
    const void *next;
    uint32_t flags;
    uint64_t rest[8];
} boundary;

static const boundary goes_on = {.type = 1000375001};
static const boundary ends = {.type = 1000375001, .flags = 1};

static VkPipeline sum;
static uint32_t submitted;

static VkCommandBuffer begin_work(work_vk *vk)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, sum, ++submitted, 1);
    return commands;
}

static void run_with(work_vk *vk, VkCommandBuffer commands, const void *chain, VkFence fence)
{
    work_vk_end(commands);
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, chain, .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    WORK_VK_OK(vkQueueSubmit(vk->queue, 1, &info, fence));
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
}

/* Every second submit has a boundary that ends a frame, behind another struct. */
static void boundaries(work_vk *vk)
{
    for (int i = 0; i < SUBMITS; i++) {
        const VkProtectedSubmitInfo first = {VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO,
                                             i % 2 ? &ends : &goes_on, VK_FALSE};
        run_with(vk, begin_work(vk), &first, VK_NULL_HANDLE);
    }
}

static void sparse(work_vk *vk)
{
    const VkBindSparseInfo info = {.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .pNext = &ends};
    for (int i = 0; i < SUBMITS; i++) {
        work_vk_run(vk, begin_work(vk));
        if (i % 2)
            WORK_VK_OK(vkQueueBindSparse(vk->queue, 1, &info, VK_NULL_HANDLE));
    }
}

/* The odd submits have two labels "late" after their work, and "queued" twice after them. */
static void labels(work_vk *vk)
{
    for (int i = 0; i < SUBMITS; i++) {
        VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
        work_vk_insert_label(vk, commands, i % 2 ? "early" : "other");
        work_vk_begin_label(vk, commands, i % 2 ? "opened [1]" : "other");
        work_vk_dispatch(vk, commands, sum, ++submitted, 1);
        work_vk_end_label(vk, commands);
        for (int again = 0; again < i % 2 * 2; again++)
            work_vk_insert_label(vk, commands, "late");
        work_vk_run(vk, commands);
        for (int again = 0; again < i % 2 * 2; again++)
            work_vk_insert_queue_label(vk, vk->queue, "queued");
    }
}

static void present(work_vk *vk, VkSwapchainKHR swapchain, const void *submit_chain,
                    const void *present_chain)
{
    uint32_t index;
    VkFence acquired = work_vk_create_fence(vk);
    WORK_VK_OK(vkAcquireNextImageKHR(vk->device, swapchain, UINT64_MAX, NULL, acquired, &index));
    WORK_VK_OK(vkWaitForFences(vk->device, 1, &acquired, VK_TRUE, UINT64_MAX));
    VkImage images[16];
    WORK_VK_OK(vkGetSwapchainImagesKHR(vk->device, swapchain, &(uint32_t){16}, images));
    VkCommandBuffer commands = begin_work(vk);
    const VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .image = images[index], .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    run_with(vk, commands, submit_chain, VK_NULL_HANDLE);
    const VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, present_chain,
                                   .swapchainCount = 1, .pSwapchains = &swapchain,
                                   .pImageIndices = &index};
    WORK_VK_OK(vkQueuePresentKHR(vk->queue, &info));
}

/* Each submit is presented, and the boundaries make the fourth and fifth one frame. */
static void presents(work_vk *vk)
{
    VkSurfaceKHR surface;
    const VkHeadlessSurfaceCreateInfoEXT headless = {
        .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    WORK_VK_OK(((PFN_vkCreateHeadlessSurfaceEXT)vkGetInstanceProcAddr(
        vk->instance, "vkCreateHeadlessSurfaceEXT"))(vk->instance, &headless, NULL, &surface));
    const VkSwapchainCreateInfoKHR info = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = surface,
                                           .minImageCount = 4,
                                           .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                           .imageExtent = {16, 16},
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                           .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    VkSwapchainKHR swapchain;
    WORK_VK_OK(vkCreateSwapchainKHR(vk->device, &info, NULL, &swapchain));
    static const boundary *const chains[SUBMITS][2] = {{&ends, NULL}, {&ends, &ends},
                                                       {NULL, NULL},  {&goes_on, &goes_on},
                                                       {NULL, &ends}, {NULL, NULL}};
    for (int i = 0; i < SUBMITS; i++)
        present(vk, swapchain, chains[i][0], chains[i][1]);
    vkDestroySwapchainKHR(vk->device, swapchain, NULL);
    vkDestroySurfaceKHR(vk->instance, surface, NULL);
}

/* Polls a fence that nothing will signal, and then waits once in each way. */
static void waits(work_vk *vk)
{
    VkFence fence = work_vk_create_fence(vk);
    for (int i = 0; i < POLLS; i++)
        vkGetFenceStatus(vk->device, fence);
    run_with(vk, begin_work(vk), NULL, fence);
    WORK_VK_OK(vkWaitForFences(vk->device, 1, &fence, VK_TRUE, UINT64_MAX));
    VkSemaphore timeline = work_vk_create_timeline(vk);
    const VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                      .pSemaphores = &timeline, .pValues = &(uint64_t){1}};
    if (vkWaitSemaphores(vk->device, &info, 20000000) != VK_TIMEOUT)
        work_vk_require(VK_ERROR_UNKNOWN, "vkWaitSemaphores");
}

static void endless(work_vk *vk)
{
    for (;;) {
        VkCommandBuffer commands = begin_work(vk);
        work_vk_run(vk, commands);
        vkFreeCommandBuffers(vk->device, vk->pool, 1, &commands);
        submitted %= SUBMITS;
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(work_vk *vk);
    } scenarios[] = {{"boundaries", boundaries}, {"sparse", sparse}, {"labels", labels},
                     {"presents", presents},     {"waits", waits},   {"endless", endless}};
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0)
            continue;
        const char *const surfaces[] = {"VK_KHR_surface", "VK_EXT_headless_surface", NULL};
        const bool has_surface = scenarios[i].run == presents;
        work_vk *vk = work_vk_create(&(work_vk_options){
            .instance_extensions = has_surface ? surfaces : NULL,
            .device_extensions = (const char *const[]){
                "VK_EXT_frame_boundary", has_surface ? "VK_KHR_swapchain" : NULL, NULL}});
        sum = work_vk_compute_pipeline(vk, "sum", 0);
        scenarios[i].run(vk);
        work_vk_destroy(vk);
        return 0;
    }
    fputs("usage: calls-work boundaries|sparse|labels|presents|waits|endless\n", stderr);
    return 2;
}
