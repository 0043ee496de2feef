/* A submission is one of the program's submit calls, from then until its results are written. It is
 * the submitting thread's until it is launched, and then the collector's. Its `state`, and whatever
 * another submit can reach through a chunk's `latest`, are under the collector's lock. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_SUBMISSION_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_SUBMISSION_H

#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/recorder/recording.h"

/* One use of one of the submission's recordings, and its results. */
typedef struct gtally_execution {
    const gtally_use *use;
    struct gtally_submission *submission;
    uint32_t segment;
    gtally_readback_region copied;
    char *read; /* the host-read results, in the chunk's layout */
    gtally_sampler_mask host_reset;
    gtally_sampler_mask host_read;
    gtally_sampler_mask unread;
    uint8_t lost[GTALLY_MAX_PASS_SAMPLERS]; /* why a sampler has no results, or 0 */
} gtally_execution;

typedef enum gtally_submission_state {
    GTALLY_SUBMISSION_PENDING,
    GTALLY_SUBMISSION_FINISHED,
    GTALLY_SUBMISSION_LOST
} gtally_submission_state;

typedef struct gtally_submission {
    gtally_measured_queue *queue;
    GTALLY_ARRAY(gtally_recording *) recordings;
    /* One for each use of each recording, in order. It has its full size before the first is added.
     */
    GTALLY_ARRAY(gtally_execution) executions;
    gtally_label_stack queue_labels;

    /* Kept from submission to submission. */
    GTALLY_ARRAY(VkCommandBuffer) own_buffers;
    size_t own_buffers_used;

    gtally_submission_state state;
    VkFence fence; /* until it has finished. Without one it has at once: there is nothing to read */
    bool is_measured;
    bool is_contested; /* some of its buffers were pending on another queue at the same time */
    bool is_written;
    uint64_t event_count;
    uint64_t submit;
    uint64_t frame;
    uint64_t submit_ns;
    uint64_t finished_ns; /* when that was noticed */
    uint32_t thread;
    struct gtally_submission *prev, *next;
} gtally_submission;

/* An empty one, for the thread that submits to the queue. NULL if memory ran out. */
gtally_submission *gtally_submission_obtain(gtally_measured_queue *queue);

/* Lets go of all that it holds, and keeps it for the queue. Takes the collector's lock. */
void gtally_submission_retire(gtally_submission *submission);

/* Destroys the retired submissions, and the pool of their command buffers. */
void gtally_submissions_destroy(gtally_measured_queue *queue);

/* One of the layer's own command buffers, begun. NULL on failure. */
VkCommandBuffer gtally_submission_begin_buffer(gtally_submission *submission);

/* Sets `fence` to one that is not signalled. */
bool gtally_submission_arm_fence(gtally_submission *submission);

/* With the collector's lock held, once the fence is not in use. A driver can take as long to make
 * one as a hundred submits take, so it goes back before the results are written. */
void gtally_submission_spare_fence(gtally_submission *submission);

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
