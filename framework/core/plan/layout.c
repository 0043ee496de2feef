#include "core/plan/layout.h"

#include "util/error.h"

#include <stdlib.h>

static int compare_events(const gtally_input *left, const gtally_input *right)
{
    if (left->block != right->block)
        return left->block < right->block ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

static int compare_by_event(const void *left_placement, const void *right_placement)
{
    const gtally_placement *left = left_placement;
    const gtally_placement *right = right_placement;
    const int order = compare_events(&left->input, &right->input);
    return order ? order : (int)left->first_column - (int)right->first_column;
}

gtally_status gtally_layout_finish(gtally_layout *layout, gtally_error *error)
{
    const size_t count = layout->placements.count;
    layout->by_event = calloc(count + 1, sizeof *layout->by_event);
    if (!layout->by_event)
        return GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        gtally_placement *placement = &layout->placements.items[i];
        placement->first_column = layout->column_count;
        layout->by_event[i] = *placement;
        if ((layout->column_count += placement->input.count) > GTALLY_MAX_COLUMNS)
            return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                               "the plan has more than %d raw counters; select fewer counters",
                               GTALLY_MAX_COLUMNS);
    }
    qsort(layout->by_event, count, sizeof *layout->by_event, compare_by_event);
    if (layout->pass_count == 0)
        layout->pass_count = 1;
    return GTALLY_OK;
}

void gtally_layout_release(gtally_layout *layout)
{
    free(layout->placements.items);
    free(layout->by_event);
}

gtally_placements gtally_layout_find(const gtally_layout *layout, const gtally_input *input)
{
    const gtally_placement *all_end = layout->by_event + layout->placements.count;
    const gtally_placement *low = layout->by_event;
    for (const gtally_placement *high = all_end; low < high;) {
        const gtally_placement *middle = low + (high - low) / 2;
        if (compare_events(&middle->input, input) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    gtally_placements found = {low, low};
    while (found.end < all_end && gtally_same_event(&found.end->input, input))
        found.end++;
    return found;
}

/* The first pass from `earliest` on that holds all of the input, or GTALLY_NO_PASS. */
static uint32_t next_pass_with(const gtally_layout *layout, const gtally_input *input,
                               uint32_t earliest)
{
    const gtally_placements found = gtally_layout_find(layout, input);
    for (const gtally_placement *placement = found.begin; placement < found.end; placement++)
        if (placement->pass >= earliest &&
            gtally_placement_holds(placement, input->first, input->count))
            return placement->pass;
    return GTALLY_NO_PASS;
}

uint32_t gtally_layout_home(const gtally_layout *layout, const gtally_counter_entry *entry)
{
    uint32_t pass = 0;
    uint32_t agreeing = 0;
    for (uint32_t i = 0; agreeing < entry->input_count && pass != GTALLY_NO_PASS;
         i = (i + 1) % entry->input_count) {
        const uint32_t next = next_pass_with(layout, &entry->inputs[i], pass);
        agreeing = next == pass ? agreeing + 1 : 1;
        pass = next;
    }
    return pass;
}

static bool collects_input(const gtally_layout *layout, const gtally_input *input)
{
    const gtally_placements found = gtally_layout_find(layout, input);
    for (uint32_t instance = input->first; instance < input->first + input->count;) {
        const gtally_placement *placement = found.begin;
        while (placement < found.end && !gtally_placement_holds(placement, instance, 1))
            placement++;
        if (placement == found.end)
            return false;
        instance = placement->input.first + placement->input.count;
    }
    return true;
}

bool gtally_layout_collects(const gtally_layout *layout, const gtally_counter_entry *entry)
{
    for (uint32_t i = 0; i < entry->input_count; i++)
        if (!collects_input(layout, &entry->inputs[i]))
            return false;
    return true;
}

uint64_t gtally_input_modes(const gtally_catalog *catalog, const gtally_input *input)
{
    const uint64_t of_block = catalog->blocks.items[input->block].info->modes;
    return input->event && input->event->modes ? input->event->modes
           : of_block                          ? of_block
                                               : UINT64_MAX;
}
