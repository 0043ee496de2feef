/* A pass as the hardware sees it: which event each block's counters select, and which instances are
 * read. Every instance of a block counts the same events. It never changes once it is made. */
#ifndef GTALLY_AMD_DIRECT_PASS_H
#define GTALLY_AMD_DIRECT_PASS_H

#include "common/direct/card.h"
#include "common/source.h"

enum { DIRECT_MAX_COUNTERS = 16 };

typedef struct direct_selection {
    const direct_block *block;
    uint32_t event_count;
    uint32_t events[DIRECT_MAX_COUNTERS]; /* the nth is in the block's nth counter */
} direct_selection;

typedef struct direct_read {
    uint32_t selection;
    uint32_t gfx_index; /* GRBM_GFX_INDEX */
    uint32_t counter;   /* among all of the block's */
    uint32_t column;    /* the raw counter's place in the pass */
} direct_read;

typedef struct direct_pass {
    const direct_card *card;
    uint32_t stage_mask;
    bool has_sq;
    uint32_t selection_count;
    direct_selection *selections;
    /* By block, instance and counter. A raw counter of a fused-off instance has none. */
    uint32_t read_count;
    direct_read *reads;
    uint32_t column_count;
} direct_pass;

/* `pass` needs direct_pass_fini after a failure too. */
gtally_status direct_pass_init(direct_pass *pass, const gtally_source *source,
                               const gtally_sampler_pass *planned, gtally_error *error);
void direct_pass_fini(direct_pass *pass);

static inline const direct_counter_row *direct_read_counter(const direct_pass *pass,
                                                            const direct_read *read)
{
    return &pass->selections[read->selection].block->counters[read->counter];
}

#endif
