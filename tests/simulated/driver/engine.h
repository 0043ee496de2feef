/* The thread that stands for a device's GPU. It gives lavapipe's one queue a command buffer at a
 * time, and runs each one's actions. Queues take turns in the order of submission, so work must not
 * wait for a semaphore that a later submit to another queue will signal. */
#ifndef TESTS_SIMULATED_DRIVER_ENGINE_H
#define TESTS_SIMULATED_DRIVER_ENGINE_H

#include "simulated/driver/objects.h"

typedef struct sim_semaphores {
    uint32_t count;
    VkSemaphore *handles;
    uint64_t *values;
} sim_semaphores;

typedef struct sim_batch {
    const sim_queue *queue;
    sim_semaphores waits;
    sim_semaphores signals;
    uint32_t commands_count;
    VkCommandBuffer *commands;
    uint32_t counter_pass;
    VkFence fence;
    struct sim_batch *prev, *next;
} sim_batch;

void sim_start_engine(sim_device *device);
void sim_stop_engine(sim_device *device);

/* The caller fills in the batch's arrays and then submits it, which hands it over. */
sim_batch *sim_create_batch(const sim_queue *queue, uint32_t wait_count, uint32_t commands_count,
                            uint32_t signal_count);
void sim_submit(sim_batch *batch);

VkResult sim_present(sim_device *device, const VkPresentInfoKHR *info);

/* In recording.c. */
void sim_run_actions(const sim_execution *execution, VkCommandBuffer commands);

#endif
