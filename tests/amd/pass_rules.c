#include "amd/pass_rules.h"

#include "amd/reference.h"

enum { MAX_BLOCKS = 64, MAX_INSTANCES = 128, MAX_EVENT_IDS = 1024, ALL_STAGES = 0x7fffffff };

typedef struct block {
    const char *name;
    long slots;
    long stage_mask; /* 0 unless it is an SQ block */
    bool is_isolated;
    bool is_time;
} block;

static block blocks[MAX_BLOCKS];
static size_t block_count;
static long sq_max_events;

void pass_rules_load(const char *generation)
{
    const json_t *row;
    json_array_foreach (read_reference(generation, "blocks"), block_count, row)
        blocks[block_count] = (block){test_row_text(row, "block"), cell_number(row, "slots"),
                                      cell_number(row, "stage_mask"),
                                      strcmp(test_row_text(row, "class"), "isolated") == 0,
                                      strcmp(test_row_text(row, "class"), "timestamp") == 0};
    const json_t *devices = test_rows_with(read_reference_devices(), "generation", generation);
    sq_max_events = cell_number(json_array_get(devices, 0), "sq_max_events");
}

static size_t find_block(const char *name)
{
    for (size_t i = 0; i < block_count; i++)
        if (strcmp(blocks[i].name, name) == 0)
            return i;
    ck_abort_msg("GPUPerfAPI has no block %s", name);
    return 0;
}

typedef struct tally {
    uint16_t events[MAX_BLOCKS][MAX_INSTANCES][16];
    uint8_t event_counts[MAX_BLOCKS][MAX_INSTANCES];
    bool sq_has_event[MAX_EVENT_IDS];
    long sq_event_count;
    long stage_mask;
    bool has_isolated;
    unsigned kinds; /* bits: counters, and each of the two kinds of time */
} tally;

static bool take_slot(tally *used, size_t index, const gtally_column *column)
{
    uint16_t *events = used->events[index][column->instance];
    uint8_t *count = &used->event_counts[index][column->instance];
    for (uint8_t i = 0; i < *count; i++)
        if (events[i] == column->event)
            return true;
    if (*count == blocks[index].slots)
        return false;
    events[(*count)++] = (uint16_t)column->event;
    return true;
}

static int add_column(tally *used, const gtally_column *column)
{
    const size_t index = find_block(column->block);
    const block *owner = &blocks[index];
    /* Time is not a block with slots: one sample gives all three events of a kind. */
    if (!owner->is_time && !take_slot(used, index, column))
        return 1;
    if (owner->stage_mask) {
        if (used->stage_mask && used->stage_mask != owner->stage_mask)
            return 2;
        used->stage_mask = owner->stage_mask;
        used->sq_event_count += !used->sq_has_event[column->event];
        used->sq_has_event[column->event] = true;
    }
    used->has_isolated |= owner->is_isolated;
    if (used->has_isolated && used->stage_mask && used->stage_mask != ALL_STAGES)
        return 3;
    if (used->sq_event_count > sq_max_events)
        return 4;
    used->kinds |= owner->is_time ? 2U << column->event / 3 : 1;
    return __builtin_popcount(used->kinds) > 1 ? 5 : 0;
}

int pass_rules_broken(const gtally_plan *plan, uint32_t first_column, uint32_t column_count)
{
    static tally used;
    memset(&used, 0, sizeof used);
    int broken = 0;
    for (uint32_t i = 0; !broken && i < column_count; i++)
        broken = add_column(&used, gtally_plan_column(plan, first_column + i));
    return broken;
}
