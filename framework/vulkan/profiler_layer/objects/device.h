/* What the profiler layer adds to a device. One that is not measured has no `process`, and nothing
 * after that member is used. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_DEVICE_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_DEVICE_H

#include "in_program/progress.h"
#include "vulkan/layer_common/device.h"
#include "vulkan/profiler_layer/collect/collector.h"
#include "vulkan/profiler_layer/process/part.h"
#include "vulkan/profiler_layer/recorder/sharing.h"
#include "vulkan/profiler_layer/recorder/slots.h"
#include "vulkan/queries/readback.h"

/* A free list of recordings with their memory, so that recording a buffer seldom allocates. */
typedef struct gtally_spare_recordings {
    pthread_mutex_t lock;
    struct gtally_recording *first;
    size_t bytes;
} gtally_spare_recordings;

typedef struct gtally_measured_device {
    gtally_device base;
    gtally_process *process;
    struct gtally_measured_device *next_measured;
    uint32_t number;
    struct gtally_measured_queue *queues;
    gtally_adapter *adapter;
    gtally_plan *plan;
    gtally_sampler_set **sets; /* one, or one for each pass when rotating */
    uint32_t set_count;
    bool *can_share; /* for each set: whether its events can share timestamps */
    bool times_whole_passes;
    gtally_timestamp_budget budget;
    atomic_uint rotations; /* how many buffers took a pass before the first frame ended */
    gtally_progress progress;
    atomic_bool has_render_passes;  /* in any command buffer so far */
    gtally_handle_map kept_modules; /* the hashes of those that are in the records */
    gtally_handle_map render_passes;
    gtally_handle_map query_pools;
    pthread_mutex_t deferred_lock; /* see deferred.c; it comes before `writer_lock` */
    gtally_slot_store slots;
    gtally_spare_recordings spare_recordings;
    gtally_readback readback;
    gtally_collector collector;
    atomic_bool noted_memory;
    atomic_bool noted_readback;
} gtally_measured_device;

/* From a VkDevice, a VkQueue or a VkCommandBuffer. */
static inline gtally_measured_device *gtally_measured_device_of(const void *handle)
{
    return (gtally_measured_device *)gtally_device_of(handle);
}

/* Tells the user, once, that measurements were lost for want of memory. Any thread. */
void gtally_device_note_memory(gtally_measured_device *device);

#endif
