/* Four threads submit to one queue with no lock, each 500 times a buffer of 20 fills of 4 bytes. */
#include "layer/current/current.h"

#include <pthread.h>

enum { THREADS = 4, SUBMITS = 500, FILLS = 20 };

static VkQueue shared;

/* The first queue stays an ordinary one, as work_vk_create expects. */
static void add_queue(void *user, const work_vk *vk, VkDeviceCreateInfo *info)
{
    (void)vk;
    VkDeviceQueueCreateInfo *queues = user;
    queues[0] = queues[1] = *info->pQueueCreateInfos;
    queues[1].queueFamilyIndex = 1;
    queues[1].flags = VK_DEVICE_QUEUE_CREATE_INTERNALLY_SYNCHRONIZED_BIT_KHR;
    info->queueCreateInfoCount = 2;
    info->pQueueCreateInfos = queues;
}

static void *submit_often(void *address)
{
    work_vk *vk = address;
    VkBuffer filled = work_vk_create_buffer(vk, sizeof(uint32_t) * FILLS)->handle;
    VkFence fence = work_vk_create_fence(vk);
    VkCommandBuffer commands = work_vk_begin(vk, work_vk_create_pool(vk, 1), 0);
    for (size_t i = 0; i < FILLS; i++)
        vkCmdFillBuffer(commands, filled, sizeof(uint32_t) * i, sizeof(uint32_t), 0);
    work_vk_end(commands);
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    for (int i = 0; i < SUBMITS; i++) {
        work_vk_begin_queue_label(vk, shared, "fills");
        WORK_VK_OK(vkQueueSubmit(shared, 1, &info, fence));
        work_vk_end_queue_label(vk, shared);
        WORK_VK_OK(vkWaitForFences(vk->device, 1, &fence, VK_TRUE, UINT64_MAX));
        WORK_VK_OK(vkResetFences(vk->device, 1, &fence));
    }
    return NULL;
}

void share_queue(const char *word)
{
    (void)word;
    VkDeviceQueueCreateInfo queues[2];
    work_vk *vk = work_vk_create(&(work_vk_options){
        .device_extensions = EXTENSIONS("VK_KHR_internally_synchronized_queues"),
        .features =
            &(VkPhysicalDeviceInternallySynchronizedQueuesFeaturesKHR){
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INTERNALLY_SYNCHRONIZED_QUEUES_FEATURES_KHR, NULL,
                VK_TRUE},
        .amend = add_queue,
        .user = queues});
    vkGetDeviceQueue2(
        vk->device,
        &(VkDeviceQueueInfo2){VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, queues[1].flags, 1, 0},
        &shared);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        WORK_VK_OK(pthread_create(&threads[i], NULL, submit_often, vk));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
