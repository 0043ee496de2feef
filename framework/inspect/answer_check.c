#include "inspect/answer_check.h"

#include "vulkan/registry/commands.h"

/* Each halves a size of 32 bits. */
enum { MOST_MIPS = 32 };

#define HOLDS_FIXED_PART(record) ((record)->head.bytes >= sizeof *(record))

/* Reads `count` only if the record is long enough to have it. */
#define HOLDS(record, count, items) \
    (HOLDS_FIXED_PART(record) && \
     (record)->count <= ((record)->head.bytes - sizeof *(record)) / sizeof *(record)->items)

static bool is_sound_resource(const gtally_resource_record *record)
{
    return HOLDS_FIXED_PART(record) && record->resource.mips <= MOST_MIPS &&
           !record->resource.name && !record->resource.format_name;
}

static bool is_sound_event(const gtally_event_record *record)
{
    if (!HOLDS(record, use_count, uses) || record->command >= GTALLY_COMMAND_LIMIT ||
        record->label_depth > GTALLY_MAX_LABEL_DEPTH)
        return false;
    for (uint32_t i = 0; i < record->use_count; i++) {
        if (!gtally_role_name(record->uses[i].role) ||
            !gtally_evidence_name(record->uses[i].evidence))
            return false;
    }
    return true;
}

bool gtally_answer_is_sound(const gtally_record *record)
{
    const void *whole = record;
    switch (record->type) {
    case GTALLY_RECORD_RESOURCE:
        return is_sound_resource(whole);
    case GTALLY_RECORD_RESOURCE_NAME:
    case GTALLY_RECORD_RESOURCE_END:
        return record->bytes >= sizeof(gtally_resource_name_record);
    case GTALLY_RECORD_LAYOUT:
        return record->bytes >= sizeof(gtally_layout_record);
    case GTALLY_RECORD_EVENT:
        return is_sound_event(whole);
    case GTALLY_RECORD_QUEUE_PLACE:
        return record->bytes >= sizeof(gtally_queue_place_record);
    case GTALLY_RECORD_SHADER:
        return HOLDS((const gtally_shader_record *)whole, word_count, words);
    case GTALLY_RECORD_BLOCK_COUNTS:
        return HOLDS((const gtally_block_counts_record *)whole, block_count, blocks);
    default:
        return true;
    }
}
