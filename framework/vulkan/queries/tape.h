/* A tape: the samples in one recording of a host program's command buffer, from the reset of their
 * slots to their raw values. Sessions and the frame profiler both record on tapes.
 *
 * A zeroed tape is empty, and a released one keeps its memory for the next recording. One thread at
 * a time. Nothing here waits for the GPU, except a reset on a lent queue. */
#ifndef GTALLY_VULKAN_QUERIES_TAPE_H
#define GTALLY_VULKAN_QUERIES_TAPE_H

#include "util/array.h"
#include "vulkan/queries/lent_queue.h"
#include "vulkan/queries/stock.h"

typedef struct gtally_tape_params {
    gtally_stock *stock;
    const gtally_lent_queue *lent; /* may be NULL */
    VkCommandBuffer commands;
    /* Slots to hold ready for render passes, if resetting them takes a command on this tape. */
    uint32_t reserved_slots;
    gtally_sampler_mask unwanted;
    bool secondary;
    bool in_render_pass; /* where it opens */
    bool reusable;       /* a secondary that may be executed several times */
} gtally_tape_params;

typedef struct gtally_tape {
    gtally_tape_params params;
    const gtally_rig_family *family;
    gtally_sampler_mask samplers;
    gtally_sampler_mask reset_by_command;
    uint8_t left_out[GTALLY_MAX_RIG_SAMPLERS]; /* gtally_missing, for usable samplers it lacks */
    GTALLY_ARRAY(gtally_page *) pages;
    uint32_t opened_pages;
    gtally_page *page;     /* the last one opened */
    gtally_signal *signal; /* a primary's */
    /* A copy holds one execution of a secondary. */
    const struct gtally_tape *source;
    uint32_t executions; /* of a secondary */
    /* Its commands ran between these. The second is 0 until it has been read. */
    uint64_t closed_ns;
    uint64_t read_ns;
} gtally_tape;

/* One sample's slots. */
typedef struct gtally_slots {
    uint32_t page;
    uint16_t first;
    uint16_t count;
} gtally_slots;

/* An unbroken range of commands, and how it was sampled. */
typedef struct gtally_piece {
    gtally_slots slots;
    gtally_slots previous; /* the chained samplers' reading before it */
    gtally_work work;
    gtally_sampler_mask samplers;
    uint8_t left_out; /* gtally_missing, for the tape's other samplers */
    uint8_t flags;    /* GTALLY_SAMPLE_NO_BEGIN */
    bool outside_render_pass;
} gtally_piece;

gtally_status gtally_tape_open(gtally_tape *tape, const gtally_tape_params *params,
                               gtally_error *error);

/* Outside a render pass only: resets enough slots for the next one. */
void gtally_tape_replenish(gtally_tape *tape);

/* Opens the next page, or says why there is none. No sample may be open. */
gtally_missing gtally_tape_turn_page(gtally_tape *tape, bool outside_render_pass);

/* Takes neighbouring slots of `tape->page`, or says why there are none. No sample may be open. */
static inline gtally_missing gtally_tape_take(gtally_tape *tape, uint32_t count,
                                              bool outside_render_pass, gtally_slots *slots)
{
    if (!tape->page || tape->page->used + count > GTALLY_PAGE_SLOTS) {
        const gtally_missing reason = gtally_tape_turn_page(tape, outside_render_pass);
        if (reason != GTALLY_PRESENT)
            return reason;
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a failure always has a reason
    *slots = (gtally_slots){tape->opened_pages - 1, (uint16_t)tape->page->used, (uint16_t)count};
    tape->page->used += count;
    return GTALLY_PRESENT;
}

/* How many slots one query takes in a subpass with this mask. */
static inline uint16_t gtally_view_count(uint32_t view_mask)
{
    return view_mask ? (uint16_t)__builtin_popcount(view_mask) : 1;
}

/* Ends a slot of `tape->page`. Where the place allows, later work cannot overtake that. */
void gtally_tape_cmd_end(const gtally_tape *tape, uint32_t slot, gtally_sampler_mask samplers,
                         bool outside_render_pass);

/* Starts those samplers that can measure `work` (0: any) at this place. Pieces do not nest. */
gtally_piece gtally_tape_begin_piece(gtally_tape *tape, bool outside_render_pass, uint16_t views,
                                     gtally_work work);
void gtally_tape_end_piece(gtally_tape *tape, const gtally_piece *piece);

/* For a sampler that the piece lacks. */
gtally_missing gtally_tape_why_left_out(const gtally_tape *tape, const gtally_piece *piece,
                                        unsigned sampler);

/* The cause and the remedy, for a reason that the program can do something about; else NULL. */
const char *gtally_tape_advice(gtally_missing reason);

/* A primary closes outside a render pass, after the last copy of a secondary is captured in it. */
void gtally_tape_close(gtally_tape *tape);

/* Makes `copy` the place for one execution of a closed secondary. */
gtally_status gtally_tape_open_copy(gtally_tape *copy, gtally_tape *secondary, gtally_error *error);

/* Both go into the primary, outside a render pass: the first after the execution, the second
 * before the next one. */
void gtally_tape_cmd_capture(gtally_tape *copy, VkCommandBuffer commands);
void gtally_tape_cmd_rewind(const gtally_tape *secondary, VkCommandBuffer commands);

/* Fetches the results of a closed primary, or of a copy that `primary` captured. GTALLY_NOT_READY
 * until they are there. After a failure they are missing, and it gives GTALLY_OK from then on. */
gtally_status gtally_tape_read(gtally_tape *tape, const gtally_tape *primary);

/* For a tape that has been read. `values` has a place for each column of the pass. */
void gtally_tape_decode(const gtally_tape *tape, const gtally_piece *piece, double *values,
                        gtally_span *span);

/* Its commands must not be pending, or be submitted later. Copies go before their source. */
void gtally_tape_release(gtally_tape *tape);
void gtally_tape_fini(gtally_tape *tape);

#endif
