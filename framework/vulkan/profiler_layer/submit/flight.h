/* A flight is one of the program's submit calls, from then until its results are written. It is the
 * submitting thread's until it is launched, and then the collector's. Its `state`, and whatever
 * another submit can reach through a chunk's `latest`, are under the collector's lock. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_FLIGHT_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_FLIGHT_H

#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/recorder/recording.h"

/* One use of one of the flight's recordings, and its results. */
typedef struct gtally_execution {
    const gtally_use *use;
    struct gtally_flight *flight;
    uint32_t bracket;
    gtally_slice copied;
    char *read; /* the host-read results, in the chunk's layout */
    gtally_sampler_mask host_reset;
    gtally_sampler_mask host_read;
    gtally_sampler_mask unread;
    uint8_t lost[GTALLY_MAX_RIG_SAMPLERS]; /* why a sampler has no results, or 0 */
} gtally_execution;

typedef enum gtally_flight_state {
    GTALLY_FLIGHT_PENDING,
    GTALLY_FLIGHT_FINISHED,
    GTALLY_FLIGHT_LOST
} gtally_flight_state;

typedef struct gtally_flight {
    gtally_queue *queue;
    GTALLY_ARRAY(gtally_recording *) recordings;
    /* One for each use of each recording, in order. It has its full size before the first is added.
     */
    GTALLY_ARRAY(gtally_execution) executions;
    gtally_label_stack queue_labels;

    /* Kept from flight to flight. */
    VkFence fence;
    GTALLY_ARRAY(VkCommandBuffer) own_buffers;
    size_t own_buffers_used;

    gtally_flight_state state;
    bool has_fence; /* without one it is finished at once, since there is nothing to read */
    bool is_measured;
    bool is_contested; /* some of its buffers were pending on another queue at the same time */
    bool is_written;
    uint64_t event_count;
    uint64_t submit;
    uint64_t frame;
    uint64_t submit_ns;
    uint64_t finished_ns; /* when that was noticed */
    uint32_t thread;
    struct gtally_flight *prev, *next;
} gtally_flight;

/* An empty one, for the thread that submits to the queue. NULL if memory ran out. */
gtally_flight *gtally_flight_obtain(gtally_queue *queue);

/* Lets go of all that it holds, and keeps it for the queue. Takes the collector's lock. */
void gtally_flight_retire(gtally_flight *flight);

/* Destroys the retired flights, and the pool of their command buffers. */
void gtally_flights_destroy(gtally_queue *queue);

/* One of the layer's own command buffers, begun. NULL on failure. */
VkCommandBuffer gtally_flight_begin_buffer(gtally_flight *flight);

/* Sets `fence` to one that is not signalled. */
bool gtally_flight_arm_fence(gtally_flight *flight);

/* The chunk that the host reads for this use, and that tracks its executions. May be NULL. */
static inline gtally_slots *gtally_use_source(const gtally_use *use)
{
    return use->is_saved ? use->snapshot : use->slots;
}

void gtally_execution_lose(gtally_execution *execution, gtally_sampler_mask samplers,
                           gtally_missing reason);

/* Reads what the host must read, after the work has finished. What is not ready stays unread. */
void gtally_execution_read(gtally_execution *execution);

#endif
