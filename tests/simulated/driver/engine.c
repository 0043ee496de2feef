#include "simulated/driver/engine.h"

#include "simulated/driver/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

typedef struct sim_engine {
    VkQueue queue;
    PFN_vkQueueSubmit submit;
    PFN_vkQueueWaitIdle wait_idle;
    pthread_t thread;
    uint64_t serial;
    pthread_mutex_t queue_lock;   /* held through a batch */
    pthread_mutex_t running_lock; /* held through a command buffer and its actions */

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    sim_batch *batches; /* the first stays listed while it runs */
    bool stopping;
} sim_engine;

static sim_semaphores create_semaphores(uint32_t count)
{
    return (sim_semaphores){count, sim_allocate(count * sizeof(VkSemaphore)),
                            sim_allocate(count * sizeof(uint64_t))};
}

sim_batch *sim_create_batch(const sim_queue *queue, uint32_t wait_count, uint32_t commands_count,
                            uint32_t signal_count)
{
    sim_batch *batch = sim_allocate(sizeof *batch);
    batch->queue = queue;
    batch->waits = create_semaphores(wait_count);
    batch->signals = create_semaphores(signal_count);
    batch->commands_count = commands_count;
    batch->commands = sim_allocate(commands_count * sizeof(VkCommandBuffer));
    return batch;
}

static void destroy_batch(sim_batch *batch)
{
    free(batch->waits.handles);
    free(batch->waits.values);
    free(batch->signals.handles);
    free(batch->signals.values);
    free(batch->commands);
    free(batch);
}

static void run_on_lavapipe(sim_engine *engine, VkSubmitInfo info, VkFence fence)
{
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    if (engine->submit(engine->queue, 1, &info, fence) != VK_SUCCESS ||
        engine->wait_idle(engine->queue) != VK_SUCCESS)
        sim_violation("lavapipe failed to run a submit");
}

static void await_semaphores(sim_engine *engine, const sim_semaphores *waits)
{
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    for (uint32_t i = 0; i < waits->count; i++) {
        const VkTimelineSemaphoreSubmitInfo value = {
            .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
            .waitSemaphoreValueCount = 1,
            .pWaitSemaphoreValues = &waits->values[i],
        };
        const VkSubmitInfo info = {
            .pNext = &value,
            .waitSemaphoreCount = 1,
            .pWaitSemaphores = &waits->handles[i],
            .pWaitDstStageMask = &stage,
        };
        run_on_lavapipe(engine, info, VK_NULL_HANDLE);
    }
}

static void signal_end(sim_engine *engine, const sim_semaphores *signals, VkFence fence)
{
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .signalSemaphoreValueCount = signals->count,
        .pSignalSemaphoreValues = signals->values,
    };
    const VkSubmitInfo info = {
        .pNext = &values,
        .signalSemaphoreCount = signals->count,
        .pSignalSemaphores = signals->handles,
    };
    if (signals->count || fence)
        run_on_lavapipe(engine, info, fence);
}

static void run_batch(sim_device *device, const sim_batch *batch)
{
    sim_engine *engine = device->engine;
    pthread_mutex_lock(&engine->queue_lock);
    await_semaphores(engine, &batch->waits);
    device->script_ticks += (uint64_t)sim_setting("GTALLY_SIM_IDLE_TICKS", 0);
    for (uint32_t i = 0; i < batch->commands_count; i++) {
        const VkSubmitInfo info = {.commandBufferCount = 1, .pCommandBuffers = &batch->commands[i]};
        const sim_execution execution = {device, batch->queue, ++engine->serial,
                                         batch->counter_pass, sim_now_ns()};
        sim_pause(device);
        run_on_lavapipe(engine, info, VK_NULL_HANDLE);
        sim_run_actions(&execution, batch->commands[i]);
        device->late_timestamp = device->late_top = NULL;
        sim_resume(device);
    }
    signal_end(engine, &batch->signals, batch->fence);
    pthread_mutex_unlock(&engine->queue_lock);
}

static void *run_engine(void *argument)
{
    sim_device *device = argument;
    sim_engine *engine = device->engine;
    pthread_mutex_lock(&engine->lock);
    while (engine->batches || !engine->stopping) {
        sim_batch *batch = engine->batches;
        if (!batch) {
            pthread_cond_wait(&engine->changed, &engine->lock);
            continue;
        }
        pthread_mutex_unlock(&engine->lock);
        run_batch(device, batch);
        pthread_mutex_lock(&engine->lock);
        DL_DELETE(engine->batches, batch);
        destroy_batch(batch);
        pthread_cond_broadcast(&engine->changed);
    }
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

void sim_start_engine(sim_device *device)
{
    sim_engine *engine = device->engine = sim_allocate(sizeof *engine);
    *engine = (sim_engine){
        .submit = SIM_LAVAPIPE(device, QueueSubmit),
        .wait_idle = SIM_LAVAPIPE(device, QueueWaitIdle),
        .queue_lock = PTHREAD_MUTEX_INITIALIZER,
        .running_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    SIM_LAVAPIPE(device, GetDeviceQueue)(device->handle, 0, 0, &engine->queue);
    if (pthread_create(&engine->thread, NULL, run_engine, device) != 0)
        abort();
}

void sim_stop_engine(sim_device *device)
{
    sim_engine *engine = device->engine;
    pthread_mutex_lock(&engine->lock);
    engine->stopping = true;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
    pthread_join(engine->thread, NULL);
    free(engine);
}

void sim_submit(sim_batch *batch)
{
    sim_engine *engine = batch->queue->device->engine;
    pthread_mutex_lock(&engine->lock);
    DL_APPEND(engine->batches, batch);
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
}

void sim_finish(sim_device *device)
{
    sim_engine *engine = device->engine;
    pthread_mutex_lock(&engine->lock);
    while (engine->batches)
        pthread_cond_wait(&engine->changed, &engine->lock);
    pthread_mutex_unlock(&engine->lock);
}

VkResult sim_present(sim_device *device, const VkPresentInfoKHR *info)
{
    sim_finish(device);
    pthread_mutex_lock(&device->engine->queue_lock);
    const VkResult result = SIM_LAVAPIPE(device, QueuePresentKHR)(device->engine->queue, info);
    pthread_mutex_unlock(&device->engine->queue_lock);
    return result;
}

void sim_pause(sim_device *device)
{
    pthread_mutex_lock(&device->engine->running_lock);
}

void sim_resume(sim_device *device)
{
    pthread_mutex_unlock(&device->engine->running_lock);
}
