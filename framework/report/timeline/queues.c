/* Two lanes for each queue: its events, and the labels around them. A run keeps each event's label
 * and not the labels' own ends, so a label's span covers neighbouring events of one submit. */
#include "report/timeline/walk.h"
#include "run/scan.h"
#include "run/series/blur.h"
#include "util/array.h"
#include "util/error.h"

#include <stdlib.h>

typedef struct queue_walk {
    gtally_walk *walk;
    gtally_blur blur;
    bool has_lanes;
    gtally_work last;
    uint32_t label_lane;
    uint32_t event_lane;
    GTALLY_ARRAY(gtally_lane_span)
    labels; /* of this submit, held back until their ends are known */
    struct {
        uint32_t label;
        size_t span;
    } open[GTALLY_MAX_LABEL_DEPTH];
    uint32_t open_count;
} queue_walk;

static gtally_status end_submit(queue_walk *queues, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < queues->labels.count; i++)
        status = gtally_walk_span(queues->walk, &queues->labels.items[i], error);
    queues->labels.count = 0;
    queues->open_count = 0;
    return status;
}

static gtally_status open_lanes(queue_walk *queues, const gtally_work *work, gtally_error *error)
{
    char name[32];
    snprintf(name, sizeof name, "Queue %u labels", work->queue);
    gtally_lane lane = {.name = name, .kind = GTALLY_LANE_LABELS};
    gtally_status status = gtally_walk_open_device_lane(queues->walk, work, &lane, error);
    queues->label_lane = lane.id;
    snprintf(name, sizeof name, "Queue %u", work->queue);
    lane.kind = GTALLY_LANE_EVENTS;
    if (status == GTALLY_OK)
        status = gtally_walk_open_device_lane(queues->walk, work, &lane, error);
    queues->event_lane = lane.id;
    queues->has_lanes = true;
    return status;
}

static bool cover_with_labels(queue_walk *queues, const gtally_lane_span *event)
{
    const gtally_run *run = queues->walk->run;
    uint32_t path[GTALLY_MAX_LABEL_DEPTH];
    uint32_t count = 0;
    for (uint32_t id = event->work->label; id; id = gtally_run_label_at(run, id)->parent) {
        const uint32_t depth = gtally_run_label_at(run, id)->depth;
        if (depth <= GTALLY_MAX_LABEL_DEPTH) {
            path[depth - 1] = id;
            count = depth > count ? depth : count;
        }
    }
    for (uint32_t depth = 0; depth < count; depth++) {
        // NOLINTNEXTLINE(clang-analyzer-core.*): a parent is one level up, so the path has no holes
        const uint32_t label = path[depth];
        if (depth >= queues->open_count || queues->open[depth].label != label) {
            const gtally_lane_span span = {.lane = queues->label_lane,
                                           .depth = depth,
                                           .name = gtally_run_label_at(run, label)->name,
                                           .start_ns = event->start_ns,
                                           .unaligned = event->unaligned};
            queues->open[depth].label = label;
            queues->open[depth].span = queues->labels.count;
            queues->open_count = depth + 1;
            if (!GTALLY_APPEND(&queues->labels, span))
                return false;
        }
        gtally_lane_span *span = &queues->labels.items[queues->open[depth].span];
        span->end_ns = event->end_ns > span->end_ns ? event->end_ns : span->end_ns;
    }
    queues->open_count = count;
    return true;
}

static const char *event_name(const gtally_run *run, const gtally_work *work)
{
    if (work->pipeline)
        return gtally_run_pipeline_at(run, work->pipeline)->name;
    return *work->command ? work->command : "several events";
}

static gtally_status add_piece(void *user_data, const gtally_piece *piece, gtally_error *error)
{
    queue_walk *queues = user_data;
    gtally_run *run = queues->walk->run;
    const gtally_work *work = &piece->work;
    const gtally_work *last = &queues->last;
    const bool same_queue = queues->has_lanes && work->process == last->process &&
                            work->device == last->device && work->plan == last->plan &&
                            work->queue == last->queue;
    gtally_status status = GTALLY_OK;
    if (!same_queue || work->submit != last->submit)
        status = end_submit(queues, error);
    if (status == GTALLY_OK && !same_queue)
        status = open_lanes(queues, work, error);
    if (status != GTALLY_OK)
        return status;
    queues->last = *work;

    const gtally_lane_span span = {.lane = queues->event_lane,
                                   .name = event_name(run, work),
                                   .start_ns = work->start_ns,
                                   .end_ns = work->end_ns,
                                   .unaligned = piece->submit_flags & GTALLY_SUBMIT_UNALIGNED,
                                   .work = work,
                                   .plan = gtally_run_plan(run, work->plan),
                                   .values =
                                       gtally_blur_evaluate(&queues->blur, work, piece->sums)};
    if (span.end_ns && !cover_with_labels(queues, &span))
        return GTALLY_FAIL_MEMORY(error);
    return gtally_walk_span(queues->walk, &span, error);
}

gtally_status gtally_walk_queues(gtally_walk *walk, gtally_error *error)
{
    queue_walk queues = {.walk = walk};
    const gtally_blur_params by_event = {.repeat = walk->repeat, .by = GTALLY_BY_EVENT};
    gtally_status status = gtally_blur_find(&queues.blur, walk->run, &by_event, error);
    if (status == GTALLY_OK)
        status = gtally_run_scan(walk->run, walk->repeat, GTALLY_SCAN_BY_QUEUE, add_piece, &queues,
                                 error);
    if (status == GTALLY_OK)
        status = end_submit(&queues, error);
    gtally_blur_release(&queues.blur);
    free(queues.labels.items);
    return status;
}
