#include "vulkan/frame_profiler/frame.h"

#include "util/utf8.h"

#include <stdlib.h>
#include <sys/param.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

size_t gtally_zone_name_length(const char *name)
{
    enum { MOST = GTALLY_ZONE_NAME_BYTES - 1, LONGEST_CHARACTER = 4 };
    size_t length = strnlen(name, MOST);
    while (length > MOST - LONGEST_CHARACTER + 1 && gtally_utf8_continues(name[length]))
        length--;
    return length;
}

gtally_path gtally_zone_path(gtally_path parent, const char *name)
{
    return name ? XXH64(name, gtally_zone_name_length(name), parent) : 0;
}

void gtally_frame_start(gtally_frame *frame, const gtally_frame_info *info, uint32_t column_count)
{
    frame->info = *info;
    frame->info.struct_size = sizeof frame->info;
    frame->column_count = column_count;
    frame->zones.count = frame->text.count = frame->values.count = frame->rows.count = 0;
}

static bool add_text(gtally_frame *frame, const char *name, size_t *offset)
{
    if (!GTALLY_RESERVE(&frame->text, GTALLY_ZONE_NAME_BYTES))
        return false;
    *offset = frame->text.count;
    frame->text.count += gtally_copy_zone_name(frame->text.items + *offset, name) + 1;
    return true;
}

bool gtally_frame_set_lane(gtally_frame *frame, uint32_t lane, const char *name)
{
    frame->lane = lane;
    return add_text(frame, name, &frame->lane_name);
}

/* The arrays move as they grow, so until the frame is finished its pointers hold offsets. */
gtally_zone_info *gtally_frame_add_zone(gtally_frame *frame, const char *name, uint32_t parent)
{
    size_t name_offset;
    if (!GTALLY_RESERVE(&frame->zones, 1) || !GTALLY_RESERVE(&frame->rows, frame->column_count) ||
        !GTALLY_RESERVE(&frame->values, frame->info.counter_count) ||
        !add_text(frame, name, &name_offset))
        return NULL;
    frame->rows.count += frame->column_count;
    frame->values.count += frame->info.counter_count;

    const bool is_outermost = parent == GTALLY_NO_PARENT;
    gtally_zone_info *zone = &frame->zones.items[frame->zones.count++];
    *zone = (gtally_zone_info){
        .struct_size = sizeof *zone,
        .name = (const char *)name_offset,
        .path = XXH64(name, frame->text.count - name_offset - 1,
                      is_outermost ? frame->info.side : frame->zones.items[parent].path),
        .parent = parent,
        .depth = is_outermost ? 0 : frame->zones.items[parent].depth + 1,
        .lane = frame->lane,
        .lane_name = (const char *)frame->lane_name,
    };
    return zone;
}

static void point_into_own_arrays(gtally_frame *frame, uintptr_t old_text)
{
    for (size_t i = 0; i < frame->zones.count; i++) {
        gtally_zone_info *zone = &frame->zones.items[i];
        zone->name = frame->text.items + ((uintptr_t)zone->name - old_text);
        zone->lane_name = frame->text.items + ((uintptr_t)zone->lane_name - old_text);
        if (frame->info.counter_count)
            zone->values = frame->values.items + i * frame->info.counter_count;
    }
}

static gtally_value total_of(const gtally_frame *frame)
{
    gtally_value total = {.missing = frame->info.dropped_zones ? GTALLY_MISSING_OVERFLOW : 0};
    uint64_t start_ns = UINT64_MAX;
    uint64_t end_ns = 0;
    for (size_t i = 0; i < frame->zones.count; i++) {
        const gtally_zone_info *zone = &frame->zones.items[i];
        if (zone->time_ns.missing) {
            total.missing = zone->time_ns.missing;
            continue;
        }
        total.quality |= zone->time_ns.quality;
        start_ns = MIN(start_ns, zone->start_ns);
        end_ns = MAX(end_ns, zone->end_ns);
    }
    if (start_ns > end_ns)
        return (gtally_value){.missing =
                                  total.missing ? total.missing : GTALLY_MISSING_NOT_SAMPLED};
    total.number = (double)(end_ns - start_ns);
    total.quality |= total.missing ? GTALLY_PARTIAL : 0;
    return total;
}

void gtally_frame_finish(gtally_frame *frame, gtally_evaluator *evaluator,
                         const gtally_quality *quality)
{
    frame->quality = quality;
    frame->info.zone_count = (uint32_t)frame->zones.count;
    frame->info.total_ns = total_of(frame);
    point_into_own_arrays(frame, 0);
    for (size_t i = 0; evaluator && i < frame->zones.count; i++)
        gtally_evaluate(evaluator, gtally_frame_row(frame, i), quality,
                        frame->values.items + i * frame->info.counter_count);
}

#define MAKE_ROOM(copy, original) \
    ((original).count <= (copy).count || GTALLY_RESERVE(&(copy), (original).count - (copy).count))

#define COPY_ITEMS(copy, original) \
    if (((copy).count = (original).count) > 0) \
    memcpy((copy).items, (original).items, (copy).count * sizeof *(copy).items)

bool gtally_frame_copy(gtally_frame *copy, const gtally_frame *frame)
{
    const uintptr_t old_text = (uintptr_t)copy->text.items;
    if (!MAKE_ROOM(copy->zones, frame->zones) || !MAKE_ROOM(copy->text, frame->text) ||
        !MAKE_ROOM(copy->values, frame->values)) {
        point_into_own_arrays(copy, old_text);
        return false;
    }
    copy->info = frame->info;
    COPY_ITEMS(copy->zones, frame->zones);
    COPY_ITEMS(copy->text, frame->text);
    COPY_ITEMS(copy->values, frame->values);
    point_into_own_arrays(copy, (uintptr_t)frame->text.items);
    return true;
}

void gtally_frame_fini(gtally_frame *frame)
{
    free(frame->zones.items);
    free(frame->text.items);
    free(frame->values.items);
    free(frame->rows.items);
}

void gtally_frame_destroy(gtally_frame *frame)
{
    if (frame)
        gtally_frame_fini(frame);
    free(frame);
}

const gtally_frame_info *gtally_frame_describe(const gtally_frame *frame)
{
    return frame ? &frame->info : NULL;
}

const gtally_zone_info *gtally_frame_zone(const gtally_frame *frame, uint32_t index)
{
    return frame && index < frame->zones.count ? &frame->zones.items[index] : NULL;
}
