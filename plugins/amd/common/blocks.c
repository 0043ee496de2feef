#include "common/blocks.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

enum { SQ_POOL = 1 };

/* By mode. */
static const struct {
    const char *name;
    uint32_t mask;
} stages[] = {
    {NULL, GPA_STAGE_ALL}, {"ES", GPA_STAGE_ES}, {"GS", GPA_STAGE_GS}, {"VS", GPA_STAGE_VS},
    {"PS", GPA_STAGE_PS},  {"LS", GPA_STAGE_LS}, {"HS", GPA_STAGE_HS}, {"CS", GPA_STAGE_CS},
};

/* Sorted by block, and then by name. */
static const struct event_description {
    const char *block;
    const char *name;
    const char *text;
} descriptions[] = {
#include "event_descriptions.inc"
};

static int compare_events(const void *left_item, const void *right_item)
{
    const struct event_description *left = left_item;
    const struct event_description *right = right_item;
    const int order = strcmp(left->block, right->block);
    return order ? order : strcmp(left->name, right->name);
}

const char *amd_event_description(const char *block, const char *name)
{
    const struct event_description key = {.block = block, .name = name};
    const struct event_description *found = bsearch(
        &key, descriptions, GTALLY_COUNT_OF(descriptions), sizeof *descriptions, compare_events);
    return found ? found->text : NULL;
}

#define TIME_EVENT(kind, part, how, text) \
    { \
        .struct_size = sizeof(gtally_block_event), \
        .id = AMD_MODE_##kind * AMD_TIME_EVENTS_PER_MODE + AMD_TIME_##part, \
        .name = #kind "_" #part, .unit = "ticks", .description = (text), \
        .combine = GTALLY_COMBINE_##how, .modes = 1U << AMD_MODE_##kind \
    }

static const gtally_block_event time_events[] = {
    TIME_EVENT(BOTTOM_TO_BOTTOM, DURATION, SUM,
               "From the end of the work before to this work's end."),
    TIME_EVENT(BOTTOM_TO_BOTTOM, START, MIN, "The GPU's clock when the work before had ended."),
    TIME_EVENT(BOTTOM_TO_BOTTOM, END, MAX, "The GPU's clock when this work had ended."),
    TIME_EVENT(TOP_TO_BOTTOM, DURATION, SUM, "From when the GPU took this work up to its end."),
    TIME_EVENT(TOP_TO_BOTTOM, START, MIN, "The GPU's clock when it took this work up."),
    TIME_EVENT(TOP_TO_BOTTOM, END, MAX, "The GPU's clock when this work had ended."),
};

uint32_t amd_mode_stage_mask(uint32_t mode)
{
    return stages[mode < GTALLY_COUNT_OF(stages) ? mode : AMD_MODE_ALL_STAGES].mask;
}

/* `events` has one for each row of events.tsv. */
static gtally_block_info describe_block(const amd_block_row *row, const gtally_block_event *events)
{
    gtally_block_info block = {
        .name = row->name,
        .event_id_limit = row->event_ids,
        .instance_count = row->instances,
        .slots = row->slots,
        .pool = row->kind == AMD_BLOCK_SQ ? SQ_POOL : 0,
        .pool_slots = row->kind == AMD_BLOCK_SQ ? amd_this_generation.sq_max_events : 0,
        .modes = row->kind == AMD_BLOCK_PLAIN ? 0 : 1U << AMD_MODE_ALL_STAGES,
    };
    for (uint32_t i = 0; i < amd_this_tables.event_count; i++) {
        const bool is_its = strcmp(amd_this_tables.events[i].block, row->name) == 0;
        if (is_its && block.event_count++ == 0)
            block.events = &events[i];
        if (!is_its && block.events)
            break;
    }
    return block;
}

static bool add_with_stages(gtally_source *source, const amd_block_row *row,
                            gtally_block_info block)
{
    for (uint32_t mode = 0; mode < GTALLY_COUNT_OF(stages); mode++) {
        const char *stage = stages[mode].name;
        if (stage && !amd_has_word(row->stages, stage))
            continue;
        if (stage) {
            block.name = amd_source_format(source, "%s_%s", row->name, stage);
            block.modes = 1U << mode;
        }
        if (!block.name)
            return false;
        block.quality =
            amd_has_word(amd_this_generation.unreliable_blocks, block.name) ? GTALLY_UNRELIABLE : 0;
        amd_source_add_block(source, block,
                             (amd_block_origin){.row = row,
                                                .vk_block = row->vk_block,
                                                .is_hardware = true,
                                                .counts_one_stage = stage});
    }
    return true;
}

bool amd_blocks_add(gtally_source *source)
{
    const amd_tables *tables = &amd_this_tables;
    gtally_block_event *events = amd_source_allocate(source, tables->event_count * sizeof *events);
    if (!events)
        return false;
    for (uint32_t i = 0; i < tables->event_count; i++)
        events[i] = (gtally_block_event){
            .struct_size = sizeof *events,
            .id = tables->events[i].id,
            .name = tables->events[i].name,
            .description = amd_event_description(tables->events[i].block, tables->events[i].name)};
    for (uint32_t i = 0; i < tables->block_count; i++) {
        const amd_block_row *row = &tables->blocks[i];
        if (!add_with_stages(source, row, describe_block(row, events)))
            return false;
    }
    const gtally_block_info time = {.name = AMD_TIME_BLOCK,
                                    .events = time_events,
                                    .event_count = GTALLY_COUNT_OF(time_events),
                                    .instance_count = 1,
                                    .slots = AMD_TIME_EVENTS_PER_MODE};
    amd_source_add_block(source, time, (amd_block_origin){0});
    return true;
}
