/* The queries in one recording of a program's command buffer, from their reset to their raw values.
 * Sessions and the frame profiler never see the program's submits, so the buffer itself must reset
 * its queries where the host cannot, copy their results out, and set an event that says it has run.
 * It resets them after the copy too, since the program may submit it again. The profiler layer does
 * see submits, and has a recorder of its own.
 *
 * Zeroed, it is empty; released, it keeps its memory for the next recording. One thread at a time.
 * Nothing here waits for the GPU, except a reset on a lent queue. */
#ifndef GTALLY_VULKAN_QUERIES_CMD_QUERIES_H
#define GTALLY_VULKAN_QUERIES_CMD_QUERIES_H

#include "util/array.h"
#include "vulkan/queries/gpu_clock.h"
#include "vulkan/queries/lent_queue.h"
#include "vulkan/queries/query_cache.h"

typedef struct gtally_cmd_queries_params {
    gtally_query_cache *cache;
    const gtally_lent_queue *lent; /* may be NULL */
    VkCommandBuffer commands;
    /* Slots to hold ready for render passes, if resetting them takes a command in this buffer. */
    uint32_t reserved_slots;
    /* Blocks to reset as it opens, where gtally_cmd_queries_leave_in_pools could follow. */
    uint32_t blocks_reset_first;
    gtally_sampler_mask unwanted;
    bool secondary;
    bool in_render_pass; /* where it opens */
    bool reusable;       /* a secondary that may be executed several times */
    /* The caller records a primary's copies and resets, and learns by itself of each run. */
    bool unwatched;
} gtally_cmd_queries_params;

typedef struct gtally_cmd_queries {
    gtally_cmd_queries_params params;
    const gtally_family_samplers *family;
    gtally_sampler_mask samplers;
    gtally_sampler_mask reset_by_command;
    gtally_sampler_mask reset_after_run; /* by the commands that end a primary */
    gtally_sampler_mask left_in_pools;   /* for the host to read, though they could be copied */
    uint8_t left_out[GTALLY_MAX_PASS_SAMPLERS]; /* gtally_missing, for usable samplers it lacks */
    GTALLY_ARRAY(gtally_query_block *) blocks;
    uint32_t opened_blocks;
    gtally_query_block *block;           /* the last one opened */
    gtally_completion_event *completion; /* a primary's */
    /* A copy holds one execution of a secondary. */
    const struct gtally_cmd_queries *source;
    uint32_t executions;    /* of a secondary */
    gtally_time_bounds ran; /* from its closing to its reading; the latter is 0 until then */
} gtally_cmd_queries;

/* One sample's slots. */
typedef struct gtally_slot_range {
    uint32_t block;
    uint16_t first;
    uint16_t count;
} gtally_slot_range;

/* An unbroken range of commands, and how it was sampled. */
typedef struct gtally_sampled_range {
    gtally_slot_range slots;
    gtally_slot_range previous; /* the chained samplers' reading before it */
    gtally_work work;
    gtally_sampler_mask samplers;
    uint8_t left_out; /* gtally_missing, for the other samplers in use */
    uint8_t flags;    /* GTALLY_SAMPLE_NO_BEGIN */
    bool outside_render_pass;
} gtally_sampled_range;

gtally_status gtally_cmd_queries_open(gtally_cmd_queries *queries,
                                      const gtally_cmd_queries_params *params, gtally_error *error);

/* Outside a render pass only: resets enough slots for the next one. */
void gtally_cmd_queries_replenish(gtally_cmd_queries *queries);

/* Opens the next block, or says why there is none. No sample may be open. */
gtally_missing gtally_cmd_queries_open_block(gtally_cmd_queries *queries, bool outside_render_pass);

/* Takes neighbouring slots of `queries->block`, or says why there are none. No sample may be open.
 */
static inline gtally_missing gtally_cmd_queries_take(gtally_cmd_queries *queries, uint32_t count,
                                                     bool outside_render_pass,
                                                     gtally_slot_range *slots)
{
    if (!queries->block || queries->block->used + count > GTALLY_QUERY_BLOCK_SLOTS) {
        const gtally_missing reason = gtally_cmd_queries_open_block(queries, outside_render_pass);
        if (reason != GTALLY_PRESENT)
            return reason;
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a failure always has a reason
    *slots = (gtally_slot_range){queries->opened_blocks - 1, (uint16_t)queries->block->used,
                                 (uint16_t)count};
    queries->block->used += count;
    return GTALLY_PRESENT;
}

/* How many slots one query takes in a subpass with this mask. */
static inline uint16_t gtally_view_count(uint32_t view_mask)
{
    return view_mask ? (uint16_t)__builtin_popcount(view_mask) : 1;
}

/* Ends a slot of `queries->block`. Where the place allows, later work cannot overtake that. */
void gtally_cmd_queries_cmd_end(const gtally_cmd_queries *queries, uint32_t slot,
                                gtally_sampler_mask samplers, bool outside_render_pass);

/* Starts those samplers that can measure `work` (0: any) at this place. Ranges do not nest. */
gtally_sampled_range gtally_cmd_queries_begin_range(gtally_cmd_queries *queries,
                                                    bool outside_render_pass, uint16_t views,
                                                    gtally_work work);
void gtally_cmd_queries_end_range(gtally_cmd_queries *queries, const gtally_sampled_range *range);

/* For a sampler that the range lacks. */
gtally_missing gtally_cmd_queries_why_left_out(const gtally_cmd_queries *queries,
                                               const gtally_sampled_range *range, unsigned sampler);

/* The cause and the remedy, for a reason that the program can do something about; else NULL. */
const char *gtally_cmd_queries_advice(gtally_missing reason);

/* A primary closes outside a render pass, after the results of its last secondary are saved. */
void gtally_cmd_queries_close(gtally_cmd_queries *queries);

/* Each execution of a secondary overwrites its queries, so each needs a copy to save their results
 * in. The secondary is closed. */
gtally_status gtally_cmd_queries_open_copy(gtally_cmd_queries *copy, gtally_cmd_queries *secondary,
                                           gtally_error *error);

/* Both go into the primary, outside a render pass: the first after the execution, the second
 * before the next one. */
void gtally_cmd_queries_cmd_save_results(gtally_cmd_queries *copy, VkCommandBuffer commands);
void gtally_cmd_queries_cmd_reset(const gtally_cmd_queries *secondary, VkCommandBuffer commands);

/* For an unwatched primary, after gtally_cmd_barrier_before_transfers: saves the results of it or
 * of a copy, and resets the queries for the next run. */
void gtally_cmd_queries_cmd_deliver(gtally_cmd_queries *queries, VkCommandBuffer commands);

/* In place of that, if all its blocks were reset first; else false. It records nothing, but the
 * next run destroys the results as it begins, and they may lag behind a barrier. */
bool gtally_cmd_queries_leave_in_pools(gtally_cmd_queries *queries);

/* Of a closed secondary that nothing pending executes. */
void gtally_cmd_queries_host_reset(const gtally_cmd_queries *secondary);

/* Fetches the results of a closed primary, or of a copy that was saved in `primary`.
 * GTALLY_NOT_READY until they are there. After a failure they are missing, and it gives GTALLY_OK
 * from then on. */
gtally_status gtally_cmd_queries_read(gtally_cmd_queries *queries,
                                      const gtally_cmd_queries *primary);

/* The same once the caller knows that they have run, or why they are `lost`. */
gtally_status gtally_cmd_queries_fetch(gtally_cmd_queries *queries, gtally_missing lost);

/* Forgets the results of a run, and resets the queries that the host had to read. */
void gtally_cmd_queries_await_next_run(gtally_cmd_queries *queries);

/* Once they have been read. `values` has a place for each column of the pass. */
void gtally_cmd_queries_decode(const gtally_cmd_queries *queries, const gtally_sampled_range *range,
                               double *values, gtally_span *span);

/* Gives GTALLY_SPAN_... flags, and sets the times if they are known. */
uint32_t gtally_place_span(const gtally_gpu_clock *clock, gtally_time_bounds ran,
                           const gtally_span *span, uint64_t *start_ns, uint64_t *end_ns);

/* Its commands must not be pending, or be submitted later. Copies go before their source. */
void gtally_cmd_queries_release(gtally_cmd_queries *queries);
void gtally_cmd_queries_fini(gtally_cmd_queries *queries);

#endif
