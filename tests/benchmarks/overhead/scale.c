/* Millions of events, and the time and memory that a command takes over them. */
#include "benchmarks/overhead/contest.h"
#include "benchmarks/overhead/measurements.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { IN_FLIGHT = 3, LABELS = 10, DISPATCHES_A_LABEL = 100 };

static void record_frame(work_vk *vk, VkCommandBuffer commands, const VkPipeline *pipelines)
{
    begin_again(commands);
    for (uint32_t label = 0; label < LABELS; label++) {
        char text[16];
        snprintf(text, sizeof text, "pass %u", label);
        work_vk_begin_label(vk, commands, text);
        work_vk_bind_compute(vk, commands, pipelines[label], 0);
        for (uint32_t i = 0; i < DISPATCHES_A_LABEL; i++)
            vkCmdDispatch(commands, 1, 1, 1);
        work_vk_end_label(vk, commands);
    }
    work_vk_insert_label(vk, commands, "gputally.frame");
    work_vk_end(commands);
}

/* Frames of 1,000 dispatches, each recorded afresh, as fast as the GPU takes them. */
int make_events(char **words)
{
    const unsigned long frames = strtoul(words[0], NULL, 10) / (LABELS * DISPATCHES_A_LABEL);
    work_vk *vk = work_vk_create(NULL);
    VkPipeline pipelines[LABELS];
    for (uint32_t i = 0; i < LABELS; i++)
        pipelines[i] = work_vk_compute_pipeline(vk, NULL, i);
    VkCommandBuffer buffers[IN_FLIGHT];
    VkFence fences[IN_FLIGHT];
    for (uint32_t i = 0; i < IN_FLIGHT; i++) {
        buffers[i] = work_vk_begin(vk, NULL, 0);
        work_vk_end(buffers[i]);
        fences[i] = work_vk_create_fence(vk);
    }
    for (unsigned long frame = 0; frame < frames; frame++) {
        const size_t i = frame % IN_FLIGHT;
        if (frame >= IN_FLIGHT) {
            WORK_VK_OK(vkWaitForFences(vk->device, 1, &fences[i], VK_TRUE, UINT64_MAX));
            WORK_VK_OK(vkResetFences(vk->device, 1, &fences[i]));
        }
        record_frame(vk, buffers[i], pipelines);
        const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                   .commandBufferCount = 1,
                                   .pCommandBuffers = &buffers[i]};
        WORK_VK_OK(vkQueueSubmit(vk->queue, 1, &info, fences[i]));
    }
    work_vk_destroy(vk);
    return 0;
}

/* Runs a command, and writes its seconds and peak resident megabytes to a file. */
int watch_command(char **words)
{
    const double start_ns = clock_ns(CLOCK_MONOTONIC);
    const pid_t child = fork();
    if (child == 0) {
        execvp(words[1], words + 1);
        perror(words[1]);
        _exit(EXIT_FAILURE);
    }
    int status = -1;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        return EXIT_FAILURE;
    FILE *figures = fopen(words[0], "w");
    if (!figures)
        return EXIT_FAILURE;
    fprintf(figures, "%.3f %.1f\n", (clock_ns(CLOCK_MONOTONIC) - start_ns) / 1e9,
            (double)usage.ru_maxrss * 1024 / 1e6);
    return fclose(figures) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
