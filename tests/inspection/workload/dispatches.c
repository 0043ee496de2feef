/* One command buffer with dispatches of 3, 5 and 7 trips, submitted twice: events 0 to 5.
 *
 *     longer    the second dispatch has 6 trips
 *     many      each dispatch has 60,000 more
 *     twice     both runs are in one submit
 *     waiting   the first submit waits for a signal that the host gives after it
 *     crowded   the layout's push constants fill all that the device allows
 *     modern    the shader is SPIR-V 1.5, with debug information as instructions
 *     own:PATH  the shader is that file; this word comes last
 *     forever   it never stops submitting
 *     abrupt    it ends with _exit; with "untidy", with exit */
#include "inspection/workload/scenes.h"

#include <loop.comp.h>
#include <modern_loop.comp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { VALUE_COUNT = 64, MOST_WORDS = 1 << 16 };

static VkPipeline create_pipeline(work_vk *vk, VkPipelineLayout layout, const char *words)
{
    static uint32_t code[MOST_WORDS];
    const char *own = strstr(words, "own:");
    FILE *file = own ? fopen(own + strlen("own:"), "rb") : NULL;
    if (!file)
        return strstr(words, "modern")
                   ? create_compute(vk, layout, modern_loop_comp, sizeof modern_loop_comp)
                   : create_compute(vk, layout, loop_comp, sizeof loop_comp);
    const size_t bytes = fread(code, 1, sizeof code, file);
    fclose(file);
    return create_compute(vk, layout, code, bytes);
}

static VkCommandBuffer record(work_vk *vk, const work_vk_buffer *values, const char *words)
{
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                  VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayout set_layout = create_set_layout(vk, 0, 1, &binding);
    const uint32_t push_bytes =
        strstr(words, "crowded") ? vk->properties.limits.maxPushConstantsSize : sizeof(uint32_t);
    VkPipelineLayout layout =
        create_layout(vk, 1, &set_layout, (VkPushConstantRange){binding.stageFlags, 0, push_bytes});
    VkDescriptorSet set = create_set(vk, set_layout);
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        NULL,
                                        set,
                                        0,
                                        0,
                                        1,
                                        binding.descriptorType,
                                        NULL,
                                        &(VkDescriptorBufferInfo){values->handle, 0, VK_WHOLE_SIZE},
                                        NULL};
    vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);

    VkCommandBuffer commands =
        work_vk_begin(vk, VK_NULL_HANDLE, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, create_pipeline(vk, layout, words));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    work_vk_begin_label(vk, commands, "Sum");
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t trips =
            3 + 2 * i + (i == 1 && strstr(words, "longer")) + (strstr(words, "many") ? 60000 : 0);
        work_vk_begin_label(vk, commands, (const char *[]){"first", "second", "third"}[i]);
        vkCmdPushConstants(commands, layout, binding.stageFlags, 0, sizeof trips, &trips);
        vkCmdDispatch(commands, 1, 1, 1);
        work_vk_barrier(commands);
        work_vk_end_label(vk, commands);
    }
    work_vk_end_label(vk, commands);
    work_vk_end(commands);
    return commands;
}

static void submit_waiting(work_vk *vk, VkCommandBuffer commands)
{
    VkSemaphore gate = work_vk_create_timeline(vk);
    const VkSemaphoreSubmitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, gate, 1,
                                        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,    0};
    const VkCommandBufferSubmitInfo work = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                            commands, 0};
    const VkSubmitInfo2 batch = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, 1, &wait, 1, &work, 0, NULL};
    WORK_VK_OK(vkQueueSubmit2(vk->queue, 1, &batch, VK_NULL_HANDLE));
    WORK_VK_OK(vkSignalSemaphore(
        vk->device,
        &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, 1}));
}

void run_dispatches(work_vk *vk, const char *words)
{
    const work_vk_buffer values = create_buffer(vk, "values", VALUE_COUNT * sizeof(uint32_t),
                                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkCommandBuffer commands = record(vk, &values, words);
    if (strstr(words, "waiting"))
        submit_waiting(vk, commands);
    else if (!strstr(words, "twice"))
        work_vk_submit(vk->queue, 1, &commands);
    do {
        work_vk_submit(vk->queue, strstr(words, "twice") ? 2 : 1,
                       (VkCommandBuffer[]){commands, commands});
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    } while (strstr(words, "forever") && usleep(10000) == 0);
    printf("last value %u\n", ((const uint32_t *)values.data)[VALUE_COUNT - 1]);
    fflush(stdout);
    if (strstr(words, "abrupt"))
        _exit(EXIT_SUCCESS);
    if (strstr(words, "untidy"))
        exit(EXIT_SUCCESS);
}
