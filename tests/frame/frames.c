#include "frame/frames.h"

#include <stdio.h>

void start_profiler(gtally_profiler_params params)
{
    params.struct_size = sizeof params;
    TEST_OK(gtally_profiler_start, &params);
    ck_assert_int_eq(gtally_profiler_begin_frame(NULL), GTALLY_OK);
}

void start_profiler_on(const test_host *host, bool with_plan, gtally_profiler_params params)
{
    params.adapter = host->adapter;
    params.device = host->vk->device;
    params.device_info = &host->device_info;
    params.plan = with_plan ? host->plan : NULL;
    start_profiler(params);
}

void turn_frame(void)
{
    gtally_error error;
    if (gtally_profiler_end_frame(&error) || gtally_profiler_begin_frame(&error))
        ck_abort_msg("%s", error.message);
}

const gtally_frame *last_frame(gtally_side side)
{
    static gtally_frame *frames[2];
    gtally_frame **frame = &frames[side == GTALLY_SIDE_GPU];
    TEST_OK(gtally_profiler_read_frame, side, frame);
    return *frame;
}

const gtally_zone_info *zone_named(const gtally_frame *frame, const char *name)
{
    const gtally_zone_info *zone;
    for (uint32_t i = 0; (zone = gtally_frame_zone(frame, i)); i++) {
        if (strcmp(zone->name, name) == 0)
            return zone;
    }
    ck_abort_msg("no zone %s in: %s", name, outline(frame));
}

static void print_children(FILE *out, const gtally_frame *frame, uint32_t parent, uint32_t depth)
{
    const gtally_zone_info *zone;
    uint32_t count = 0;
    for (uint32_t i = parent + 1; (zone = gtally_frame_zone(frame, i)); i++) {
        if (zone->parent != parent)
            continue;
        ck_assert_uint_eq(zone->depth, depth);
        fprintf(out, "%s%s%s%s", count ? " " : (depth ? "(" : ""),
                zone->flags & GTALLY_ZONE_FROM_EARLIER_FRAME ? "<" : "", zone->name,
                zone->flags & GTALLY_ZONE_INTO_LATER_FRAME ? ">" : "");
        count++;
        print_children(out, frame, i, depth + 1);
    }
    fputs(count && depth ? ")" : "", out);
}

const char *outline(const gtally_frame *frame)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    print_children(out, frame, GTALLY_NO_PARENT, 0);
    fclose(out);
    return text;
}

gtally_zone_list begin_zone_list(VkCommandBuffer commands, uint32_t flags)
{
    const gtally_zone_list_params params = {
        .struct_size = sizeof params, .flags = flags, .commands = commands};
    gtally_zone_list list;
    TEST_OK(gtally_zone_list_begin, &params, &list);
    return list;
}
