/* A layout says which raw counters each pass collects. It is all that the scheduler decides: the
 * columns that a counter reads follow from it. */
#ifndef GTALLY_CORE_PLAN_LAYOUT_H
#define GTALLY_CORE_PLAN_LAYOUT_H

#include "core/catalog/catalog_state.h"

#define GTALLY_MAX_PASSES 1024
#define GTALLY_MAX_COLUMNS (1 << 20)
#define GTALLY_NO_PASS UINT32_MAX

/* A run of neighbouring columns. */
typedef struct gtally_placement {
    gtally_input input;
    uint32_t pass;
    uint32_t first_column; /* set by gtally_layout_finish */
} gtally_placement;

/* Zeroed, it is empty. */
typedef struct gtally_layout {
    /* By pass, then in the order of gtally_compare_inputs. Runs of one event never touch. */
    GTALLY_ARRAY(gtally_placement) placements;
    uint32_t pass_count;
    uint32_t column_count;
    gtally_placement *by_event; /* the same, by event and then by pass */
} gtally_layout;

/* Numbers the columns and builds the index. */
gtally_status gtally_layout_finish(gtally_layout *layout, gtally_error *error);
void gtally_layout_release(gtally_layout *layout);

/* Every placement of the input's event, on any instances. */
typedef struct gtally_placements {
    const gtally_placement *begin;
    const gtally_placement *end;
} gtally_placements;

gtally_placements gtally_layout_find(const gtally_layout *layout, const gtally_input *input);

static inline bool gtally_placement_holds(const gtally_placement *placement, uint32_t first,
                                          uint32_t count)
{
    return placement->input.first <= first &&
           first + count <= placement->input.first + placement->input.count;
}

/* The first pass that collects all of a counter's inputs, or GTALLY_NO_PASS. */
uint32_t gtally_layout_home(const gtally_layout *layout, const gtally_counter_entry *entry);

/* Whether each of a counter's inputs is in some pass. */
bool gtally_layout_collects(const gtally_layout *layout, const gtally_counter_entry *entry);

/* The modes of its sampler in which an event counts. */
uint64_t gtally_input_modes(const gtally_catalog *catalog, const gtally_input *input);

#endif
