/* A session's state: for each pass, the samples by id, and the command buffers ("lists") that hold
 * their queries. The functions here are the bodies of gputally/session.h. Each runs with the
 * session's lock held, and has an `error` that is not NULL. */
#ifndef GTALLY_VULKAN_SESSION_STATE_H
#define GTALLY_VULKAN_SESSION_STATE_H

#include "util/hash_table.h"
#include "vulkan/queries/cmd_queries.h"
#include "vulkan/queries/streamed.h"

#include <gputally/session.h>

typedef struct gtally_sample_piece {
    struct gtally_sample_piece *next;
    struct gtally_list_state *list;
    struct gtally_sample *sample;
    gtally_sampled_range range;
} gtally_sample_piece;

typedef struct gtally_sample {
    UT_hash_handle hh;
    uint64_t id;
    bool original; /* on a secondary, so only its copies have results */
    bool open;
    gtally_sample_piece first;
    gtally_sample_piece *last;
} gtally_sample;

/* A list, or one execution of a secondary. */
typedef struct gtally_list_state {
    gtally_cmd_queries queries;
    struct gtally_session_pass *pass;
    bool ended;
    gtally_sample_piece *open_piece;
    GTALLY_ARRAY(gtally_sampled_range) originals;    /* a secondary's */
    GTALLY_ARRAY(struct gtally_list_state *) copies; /* a primary's */
    GTALLY_ARRAY(struct gtally_list_state *)
    unsaved;    /* its copies from render passes */
    bool ready; /* a secondary for render passes: its queries are reset */
    const struct gtally_list_state *primary; /* whose completion event tells that it has run */
    gtally_gpu_clock clock;
} gtally_list_state;

typedef struct gtally_session_pass {
    gtally_query_cache *caches;
    const gtally_sampler_set *set; /* theirs */
    gtally_gpu_clock *clocks;      /* one for each queue family */
    gtally_streamed streamed;
    gtally_sample *samples; /* by id, in the order of recording */
    gtally_pass_progress progress;
} gtally_session_pass;

struct gtally_session {
    struct gtally_session *next_live;
    uint32_t callers; /* inside a call, which destroying waits for */
    pthread_mutex_t lock;
    gtally_host_device device;
    gtally_lent_queue lent;
    const gtally_plan *plan;
    gtally_evaluator *evaluator;
    double *row;
    double *piece_row;
    gtally_quality *quality; /* of each column of `row`, beyond what the plan says */
    uint32_t pass_count;
    gtally_session_pass *passes;

    uint32_t serial; /* of this recording: the upper half of its lists' handles */
    GTALLY_ARRAY(gtally_list_state *) lists;
    GTALLY_ARRAY(uint64_t) ids;
    bool ended;
    bool device_lost;
    uint32_t warned; /* a bit for each gtally_missing */
};

/* lists.c */
gtally_status gtally_find_open_list(gtally_session *session, gtally_list handle,
                                    gtally_list_state **list, gtally_error *error);
gtally_status gtally_begin_list(gtally_session *session, const gtally_list_params *params,
                                gtally_list *handle, gtally_error *error);
gtally_status gtally_end_list(gtally_session *session, gtally_list handle, gtally_error *error);
gtally_status gtally_copy_secondary(gtally_session *session, gtally_list primary,
                                    gtally_list secondary, const uint64_t *ids, uint32_t id_count,
                                    gtally_error *error);
gtally_status gtally_prepare_secondary(gtally_session *session, gtally_list primary,
                                       gtally_list secondary, gtally_error *error);
void gtally_forget_lists(gtally_session *session);

/* samples.c */
gtally_sample *gtally_find_sample(const gtally_session_pass *pass, uint64_t id);
gtally_status gtally_add_sample(gtally_list_state *list, uint64_t id, gtally_sample **sample,
                                gtally_error *error);
void gtally_remove_sample(gtally_session_pass *pass, gtally_sample *sample);
void gtally_close_piece(gtally_list_state *list);
gtally_status gtally_begin_sample(gtally_session *session, gtally_list handle, uint64_t id,
                                  const gtally_sample_params *params, gtally_error *error);
gtally_status gtally_continue_sample(gtally_session *session, gtally_list handle, uint64_t id,
                                     const gtally_sample_params *params, gtally_error *error);
gtally_status gtally_end_sample(gtally_session *session, gtally_list handle, gtally_error *error);

/* results.c */
gtally_status gtally_get_progress(gtally_session *session, uint32_t pass,
                                  gtally_pass_progress *progress, gtally_error *error);
gtally_status gtally_end_recording(gtally_session *session, gtally_error *error);
gtally_status gtally_poll_pass(gtally_session *session, uint32_t pass, gtally_error *error);
gtally_status gtally_poll_session(gtally_session *session, gtally_error *error);
gtally_status gtally_get_ids(gtally_session *session, const uint64_t **ids, uint32_t *count,
                             gtally_error *error);
gtally_status gtally_get_result(gtally_session *session, uint64_t id, gtally_value *values,
                                uint32_t value_capacity, gtally_sample_span *span,
                                gtally_error *error);
gtally_status gtally_check_pass(const gtally_session *session, uint32_t pass, gtally_error *error);

#endif
