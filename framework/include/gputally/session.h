/* Sessions: a program samples ranges of its own command buffers. docs/c-api.md is the guide.
 *
 *     create
 *       for each pass of the plan, in any order, recording the same work:
 *         begin_list, (begin_sample, the work, end_sample)..., end_list       any number of lists
 *     end, poll or wait, result...
 *     reset and record again, or destroy
 *
 * The program submits each primary command buffer itself, once. Any thread may make any call at any
 * time, provided that it may record into the command buffer of the list it names.
 *
 * A call that fails changes nothing, and logs its message as an error. That includes a null, stale
 * or foreign handle (GTALLY_ERROR_ARGUMENT) and a call out of order (GTALLY_ERROR_STATE). What the
 * device cannot measure is no failure: the value is missing, and a warning gives the remedy. */
#ifndef GPUTALLY_SESSION_H
#define GPUTALLY_SESSION_H

#include <gputally/abi/range.h>
#include <gputally/plan.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_session gtally_session;

typedef struct gtally_session_params {
    uint32_t struct_size;
    uint32_t queue_family;   /* of `queue` */
    gtally_adapter *adapter; /* from gtally_adapter_open_vulkan */
    const gtally_plan *plan; /* it, the adapter and the device must outlive the session */
    VkDevice device;
    /* What the device was made with; NULL: no feature or extension. Read only during the call. */
    const VkDeviceCreateInfo *device_info;
    /* Optional. Where queries can be reset neither by the host nor in the list, the session submits
     * a reset to this queue and waits for it, inside the calls that begin a list or a sample. */
    VkQueue queue;
    /* Optional, both or neither: called around each use of `queue`, if other threads use it too. */
    void (*lock_queue)(void *user_data);
    void (*unlock_queue)(void *user_data);
    void *queue_user_data;
} gtally_session_params;

GTALLY_EXPORT gtally_status gtally_session_create(const gtally_session_params *params,
                                                  gtally_session **session, gtally_error *error);

/* For both, no command buffer of the session may be pending, or be submitted later. A reset forgets
 * all lists and samples, and keeps the query pools for the next recording. */
GTALLY_EXPORT void gtally_session_destroy(gtally_session *session);
GTALLY_EXPORT gtally_status gtally_session_reset(gtally_session *session, gtally_error *error);

/* One command buffer's part in one pass. Never 0; valid until the session is reset. */
typedef uint64_t gtally_list;

enum {
    GTALLY_LIST_SECONDARY = 1 << 0,
    /* The list begins inside a render pass, or may do. */
    GTALLY_LIST_IN_RENDER_PASS = 1 << 1,
    /* A secondary that may be executed several times. Samplers that cannot follow it are left out.
     * With GTALLY_LIST_IN_RENDER_PASS, each execution needs gtally_session_prepare_secondary. */
    GTALLY_LIST_REUSABLE = 1 << 2
};

typedef struct gtally_list_params {
    uint32_t struct_size;
    uint32_t flags;
    VkCommandBuffer commands; /* being recorded */
    uint32_t queue_family;    /* of its command pool */
    uint32_t pass;
    /* Matters only with neither hostQueryReset nor a lent queue: how many samples may follow the
     * start of the list, or a sample that is known to be outside a render pass. 0: 512. */
    uint32_t reserved_samples;
} gtally_list_params;

GTALLY_EXPORT gtally_status gtally_session_begin_list(gtally_session *session,
                                                      const gtally_list_params *params,
                                                      gtally_list *list, gtally_error *error);

/* A primary must end outside any render pass, suspended ones too. It may leave a sample open, to be
 * continued on another list; a secondary may not. */
GTALLY_EXPORT gtally_status gtally_session_end_list(gtally_session *session, gtally_list list,
                                                    gtally_error *error);

enum {
    /* The sample is known to begin outside a render pass. It may hold whole ones. */
    GTALLY_SAMPLE_OUTSIDE_RENDER_PASS = 1 << 0
};

typedef struct gtally_sample_params {
    uint32_t struct_size;
    uint32_t flags;
    uint32_t view_mask; /* of the multiview subpass that it begins in; otherwise 0 */
    /* What it will hold, so that samplers that cannot measure that are left out. 0: use all. */
    gtally_work work;
} gtally_sample_params;

/* `id` is the caller's: unique within a pass, and the same for the same work in every pass. Samples
 * on one list do not nest. Like a query, one that begins in a subpass ends in it, and one that
 * begins outside a render pass ends outside. */
GTALLY_EXPORT gtally_status gtally_session_begin_sample(gtally_session *session, gtally_list list,
                                                        uint64_t id,
                                                        const gtally_sample_params *params,
                                                        gtally_error *error);
GTALLY_EXPORT gtally_status gtally_session_end_sample(gtally_session *session, gtally_list list,
                                                      gtally_error *error);

/* Adds a piece to a sample that a primary of the same pass began, ended or not; end_sample ends it.
 * The pieces' raw values are combined, each by its own rule, before the formulas are applied. An
 * unknown id is GTALLY_ERROR_NOT_FOUND. */
GTALLY_EXPORT gtally_status gtally_session_continue_sample(gtally_session *session,
                                                           gtally_list list, uint64_t id,
                                                           const gtally_sample_params *params,
                                                           gtally_error *error);

/* Call it after each vkCmdExecuteCommands of an ended secondary, with no sample open on the
 * primary. That execution's samples get `ids`, in the order in which they were recorded. The
 * primary may wait for them on the GPU, so a call with no execution before it can hang the GPU. */
GTALLY_EXPORT gtally_status gtally_session_copy_secondary(gtally_session *session,
                                                          gtally_list primary,
                                                          gtally_list secondary,
                                                          const uint64_t *ids, uint32_t id_count,
                                                          gtally_error *error);

/* For a reusable secondary that runs in a render pass: call it before that pass begins. Vulkan
 * cannot reset queries inside a render pass, so one pass can execute the secondary only once. */
GTALLY_EXPORT gtally_status gtally_session_prepare_secondary(gtally_session *session,
                                                             gtally_list primary,
                                                             gtally_list secondary,
                                                             gtally_error *error);

typedef struct gtally_pass_progress {
    uint32_t struct_size; /* set by the caller */
    uint32_t list_count;
    uint32_t open_list_count;
    uint32_t sample_count;           /* those that will have results */
    uint32_t open_sample_count;      /* those of them not yet ended */
    uint32_t secondary_sample_count; /* originals, which have none */
} gtally_pass_progress;

GTALLY_EXPORT gtally_status gtally_session_pass_progress(gtally_session *session, uint32_t pass,
                                                         gtally_pass_progress *progress,
                                                         gtally_error *error);

/* Ends recording. It fails, and recording may go on, if a list or a sample is open or the passes'
 * sample ids differ; the message names them. */
GTALLY_EXPORT gtally_status gtally_session_end(gtally_session *session, gtally_error *error);

/* GTALLY_OK once the GPU has finished, and the plan's device-wide samplers have reported on that
 * time; GTALLY_NOT_READY before. A pass can be polled as soon as its
 * lists and samples have ended, the session once it has. After GTALLY_ERROR_DEVICE_LOST results can
 * still be read, and those that were lost are missing. */
GTALLY_EXPORT gtally_status gtally_session_poll_pass(gtally_session *session, uint32_t pass,
                                                     gtally_error *error);
GTALLY_EXPORT gtally_status gtally_session_poll(gtally_session *session, gtally_error *error);

/* Polls until the session has finished, or gives GTALLY_ERROR_TIMEOUT. UINT64_MAX: for ever. */
GTALLY_EXPORT gtally_status gtally_session_wait(gtally_session *session, uint64_t timeout_ns,
                                                gtally_error *error);

/* The ids that have results, in the order in which the first pass recorded them. The session must
 * have ended, and owns the array until it is reset. */
GTALLY_EXPORT gtally_status gtally_session_sample_ids(gtally_session *session, const uint64_t **ids,
                                                      uint32_t *count, gtally_error *error);

enum {
    GTALLY_SPAN_KNOWN = 1 << 0,
    /* Its length holds, but its place is an estimate: the device cannot calibrate its clock, or the
     * calibration puts the work outside the time when it ran. */
    GTALLY_SPAN_UNALIGNED = 1 << 1
};

/* From the start of a sample's first piece to the end of its last, on CLOCK_MONOTONIC. */
typedef struct gtally_sample_span {
    uint32_t struct_size; /* set by the caller */
    uint32_t flags;
    uint64_t start_ns;
    uint64_t end_ns;
    uint32_t pass; /* the first that has a clock */
} gtally_sample_span;

/* Writes one value for each counter of the plan, in its order; `span` may be NULL. The session must
 * have ended. It never waits: GTALLY_NOT_READY means that the sample's work has not finished. An
 * unknown id is GTALLY_ERROR_NOT_FOUND, and a secondary's own id GTALLY_ERROR_UNSUPPORTED. Streamed
 * counters are estimates, and may be missing as unfinished until polling gives GTALLY_OK. */
GTALLY_EXPORT gtally_status gtally_session_result(gtally_session *session, uint64_t id,
                                                  gtally_value *values, uint32_t value_capacity,
                                                  gtally_sample_span *span, gtally_error *error);

/* It comes in an array, so it never grows. */
typedef struct gtally_saved_sample {
    uint64_t id;
    const char *label; /* its row in the run; '/' nests it in another. NULL: "sample ID" */
    uint32_t repeat;   /* from 0: which time this is that the same work was measured */
    uint32_t reserved;
} gtally_saved_sample;

typedef struct gtally_save_params {
    uint32_t struct_size;
    uint32_t sample_count;
    const gtally_saved_sample *samples; /* NULL: all that have results, as one repeat */
    const char *path;
} gtally_save_params;

/* Writes a run file, for run.h, check.h and the command. The session must have ended, and the
 * samples' work have finished. Those with one label and repeat are added up. A failure leaves a
 * file that is already there as it was. */
GTALLY_EXPORT gtally_status gtally_session_save(gtally_session *session,
                                                const gtally_save_params *params,
                                                gtally_error *error);

GTALLY_END_DECLS

#endif
