/* A lane for each device, with a span from the first to the last of each frame's GPU work. */
#include "report/timeline/walk.h"

#include <inttypes.h>

typedef struct frame_walk {
    gtally_walk *walk;
    bool has_lane;
    gtally_work device;
    uint32_t lane;
    uint64_t reached_ns;
} frame_walk;

static gtally_status add_frame(void *user_data, const gtally_row *row, gtally_error *error)
{
    frame_walk *frames = user_data;
    const gtally_work *work = &row->work;
    if (!frames->has_lane || work->process != frames->device.process ||
        work->device != frames->device.device || work->plan != frames->device.plan) {
        gtally_lane lane = {.name = "Frames", .kind = GTALLY_LANE_FRAMES};
        const gtally_status status = gtally_walk_open_device_lane(frames->walk, work, &lane, error);
        if (status != GTALLY_OK)
            return status;
        *frames = (frame_walk){frames->walk, true, *work, lane.id, 0};
    }
    char name[32];
    snprintf(name, sizeof name, "Frame %" PRIu64, work->frame);
    gtally_lane_span span = {.lane = frames->lane,
                             .name = name,
                             .start_ns = work->start_ns,
                             .end_ns = work->end_ns,
                             .work = work,
                             .plan = gtally_run_plan(frames->walk->run, work->plan),
                             .values = row->values};
    /* With several queues a frame can start before the last has ended, and trace viewers drop
     * spans that overlap without nesting. */
    if (span.end_ns > frames->reached_ns) {
        if (span.start_ns < frames->reached_ns)
            span.start_ns = frames->reached_ns;
        frames->reached_ns = span.end_ns;
    }
    return gtally_walk_span(frames->walk, &span, error);
}

gtally_status gtally_walk_frames(gtally_walk *walk, gtally_error *error)
{
    frame_walk frames = {.walk = walk};
    const gtally_query query = {.by = GTALLY_BY_FRAME, .one_repeat = true, .repeat = walk->repeat};
    return gtally_run_rows(walk->run, &query, add_frame, &frames, error);
}
