#include "vulkan/profiler_layer/process/measuring.h"

#include "in_program/locks.h"
#include "in_program/planning.h"
#include "records/timing.h"
#include "util/error.h"
#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/process/direct_devices.h"
#include "vulkan/profiler_layer/recorder/recording.h"
#include "vulkan/profiler_layer/submit/readback.h"
#include "vulkan/queries/chain.h"

#include <gputally/abi/helpers.h>
#include <gputally/requirements.h>
#include <stdlib.h>
#include <utlist.h>

static void note_unmeasured(gtally_process *process, const gtally_error *error)
{
    gtally_process_note(process, GTALLY_NOTE_FAILURE, "a device was not measured: %s",
                        error->message);
}

static gtally_status plan(gtally_measured_device *device, gtally_process *process,
                          gtally_device_creation *creation, gtally_requirements **requirements,
                          gtally_error *error)
{
    const VkDeviceGroupDeviceCreateInfo *group = gtally_chain_find(
        creation->program->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (group && group->physicalDeviceCount > 1)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "it is a group of %u GPUs; run the program on one",
                           group->physicalDeviceCount);
    gtally_status status =
        gtally_process_plan(process, &device->base.vulkan, &device->adapter, &device->plan, error);
    if (!device->plan)
        return status;
    status = gtally_requirements_create(device->adapter, device->plan, requirements, error);
    if (status == GTALLY_OK)
        status =
            gtally_requirements_apply(*requirements, creation->program, &creation->enabled, error);
    return status;
}

/* With `setup_lock` held. */
static void close_plan(gtally_measured_device *device)
{
    while (device->set_count)
        gtally_sampler_set_close(device->sets[--device->set_count]);
    free(device->sets);
    free(device->can_share);
    gtally_plan_destroy(device->plan);
    gtally_adapter_close(device->adapter);
    device->sets = NULL;
    device->can_share = NULL;
    device->plan = NULL;
    device->adapter = NULL;
}

static gtally_status open_sampler_sets(gtally_measured_device *device,
                                       const gtally_device_creation *creation, gtally_error *error)
{
    const gtally_layer_settings *settings = &device->process->settings;
    const uint32_t count = settings->rotating ? gtally_plan_pass_count(device->plan) : 1;
    if (count > UINT16_MAX)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "%u passes are too many to rotate; choose fewer counters", count);
    device->sets = calloc(count, sizeof *device->sets);
    device->can_share = calloc(count, sizeof *device->can_share);
    if (!device->sets || !device->can_share)
        return GTALLY_FAIL_MEMORY(error);
    for (; device->set_count < count; device->set_count++) {
        const gtally_sampler_set_params params = {
            .adapter = device->adapter,
            .plan = device->plan,
            .pass = settings->pass + device->set_count,
            .device = device->base.handle,
            .get_device_proc_addr = device->base.next_proc_addr,
            .enabled = creation->enabled,
            .program = creation->program,
        };
        const gtally_status status =
            gtally_sampler_set_open(&params, &device->sets[device->set_count], error);
        if (status != GTALLY_OK)
            return status;
        device->can_share[device->set_count] =
            gtally_shared_time_column(device->plan, params.pass) != GTALLY_NO_SHARED_TIME;
    }
    device->times_whole_passes =
        settings->sampling == GTALLY_SAMPLE_PASSES || gtally_times_only_whole_passes(device->plan);
    gtally_timestamp_budget_init(&device->budget, gtally_timestamp_cost_ns(device->plan));
    return GTALLY_OK;
}

static void write_queues(const gtally_measured_device *device, gtally_record_writer *writer)
{
    enum { MAX_FAMILIES = 64 };
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t family_count = MAX_FAMILIES;
    GTALLY_INSTANCE_PROC(&device->base.vulkan, vkGetPhysicalDeviceQueueFamilyProperties)
    (device->base.vulkan.physical_device, &family_count, families);

    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        const gtally_measured_queue *queue = &device->queues[i];
        gtally_queue_record *record =
            gtally_record_writer_add(writer, GTALLY_RECORD_QUEUE, sizeof *record);
        if (!record)
            return;
        record->device = device->number;
        record->queue = i;
        record->family = queue->base.family;
        record->index = queue->base.index;
        record->capabilities =
            queue->base.family < family_count ? families[queue->base.family].queueFlags : 0;
    }
}

static gtally_status write_device(gtally_measured_device *device, gtally_error *error)
{
    gtally_process *process = device->process;
    const gtally_status status =
        gtally_process_add_device(process, device->plan, &device->number, error);
    if (status != GTALLY_OK)
        return status;
    gtally_progress_init(&device->progress, process, device->number);
    pthread_mutex_lock(&process->writer_lock);
    write_queues(device, process->writer);
    gtally_record_writer_flush(process->writer);
    pthread_mutex_unlock(&process->writer_lock);
    return GTALLY_OK;
}

static void set_queues_device(gtally_measured_device *device, gtally_measured_device *measured)
{
    /* Calibrating can hold up the program's submits, and only device-wide samples need it often. */
    const uint64_t stale_ns =
        measured && device->can_share && device->set_count == 1 && *device->can_share
            ? GTALLY_NS_PER_S / 4
            : 0;
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        device->queues[i].device = measured;
        device->queues[i].clock.stale_ns = stale_ns;
    }
}

static gtally_status start(gtally_measured_device *device, gtally_process *process,
                           const gtally_device_creation *creation, gtally_error *error)
{
    device->process = process;
    device->queues = device->base.queues;
    gtally_brief_lock_init(&device->spare_recordings.lock);
    gtally_status status = open_sampler_sets(device, creation, error);
    if (status == GTALLY_OK)
        status = gtally_slot_store_init(&device->slots, device, error);
    if (status == GTALLY_OK)
        status = write_device(device, error);
    gtally_device_init_readback(device);
    set_queues_device(device, device);
    if (status == GTALLY_OK)
        status = gtally_collector_start(device, error);
    if (status != GTALLY_OK) {
        set_queues_device(device, NULL);
        gtally_slot_store_fini(&device->slots);
        device->process = NULL;
        return status;
    }
    LL_PREPEND2(gtally_layer_part_of(device->process)->measured_devices, device, next_measured);
    gtally_finish_devices_at_exit();
    return GTALLY_OK;
}

VkResult gtally_measuring_start(gtally_device *base, gtally_device_creation *creation)
{
    gtally_measured_device *device = (gtally_measured_device *)base;
    gtally_process *process = gtally_instance_of(base->vulkan.physical_device)->is_ours
                                  ? NULL
                                  : gtally_layer_process_get();
    if (!process)
        return gtally_device_create_watching(base, creation);
    gtally_error error;
    gtally_requirements *requirements = NULL;
    pthread_mutex_lock(&process->setup_lock);
    if (plan(device, process, creation, &requirements, &error) != GTALLY_OK) {
        note_unmeasured(process, &error);
        close_plan(device);
    }
    pthread_mutex_unlock(&process->setup_lock);

    const VkResult result = gtally_device_create_watching(base, creation);
    pthread_mutex_lock(&process->setup_lock);
    if (result == VK_SUCCESS && device->plan &&
        start(device, process, creation, &error) != GTALLY_OK)
        note_unmeasured(process, &error);
    gtally_requirements_destroy(requirements);
    if (!device->process)
        close_plan(device);
    pthread_mutex_unlock(&process->setup_lock);
    if (device->process)
        gtally_process_guard_exits();
    return result;
}

void gtally_measuring_stop(gtally_device *base)
{
    gtally_measured_device *device = (gtally_measured_device *)base;
    gtally_process *process = device->process;
    /* A forked child's exit handlers may destroy a device whose thread is in the parent. */
    if (!process || process != gtally_process_peek())
        return;
    pthread_mutex_lock(&process->setup_lock);
    LL_DELETE2(gtally_layer_part_of(process)->measured_devices, device, next_measured);
    gtally_collector_stop(device);
    gtally_spare_recordings_clear(&device->spare_recordings);
    gtally_readback_fini(&device->readback);
    gtally_slot_store_fini(&device->slots);
    close_plan(device);
    pthread_mutex_unlock(&process->setup_lock);

    gtally_handle_map_clear(&device->kept_modules, NULL);
    gtally_handle_map_clear(&device->render_passes, free);
    gtally_handle_map_clear(&device->query_pools, NULL);
}
