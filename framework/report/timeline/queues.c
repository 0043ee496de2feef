/* Two lanes for each queue: its events, and the labels around them. A run keeps each event's label
 * and not the labels' own ends, so a label's span covers neighbouring events of one submit.
 *
 * Another API's submit is often one event, so there a label's span goes on over a frame's submits.
 * Its events may overlap too, and a trace's viewers drop such spans unless they get further lanes.
 */
#include "core/plan/plan_json.h"
#include "report/timeline/walk.h"
#include "run/scan.h"
#include "run/series/blur.h"
#include "util/array.h"
#include "util/error.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_EVENT_LANES = 64, MOST_HELD_LABELS = 1 << 16 };

typedef struct queue_walk {
    gtally_walk *walk;
    gtally_blur blur;
    bool has_lanes;
    gtally_work last;
    uint32_t label_lane;
    bool is_reported; /* the queue is another API's */
    struct {
        uint32_t id;
        uint64_t end_ns;
    } event_lanes[MOST_EVENT_LANES];
    uint32_t event_lane_count;
    uint64_t label_ends_ns[GTALLY_MAX_LABEL_DEPTH]; /* the latest, by depth */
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

static gtally_status open_event_lane(queue_walk *queues, const gtally_work *work,
                                     gtally_error *error)
{
    char name[48];
    const uint32_t index = queues->event_lane_count++;
    if (index)
        snprintf(name, sizeof name, "Queue %u (%u)", work->queue, index + 1);
    else
        snprintf(name, sizeof name, "Queue %u", work->queue);
    gtally_lane lane = {.name = name, .kind = GTALLY_LANE_EVENTS};
    const gtally_status status = gtally_walk_open_device_lane(queues->walk, work, &lane, error);
    queues->event_lanes[index].id = lane.id;
    queues->event_lanes[index].end_ns = 0;
    return status;
}

/* The first that is free at the work's start, or else the last. */
static gtally_status take_event_lane(queue_walk *queues, const gtally_work *work, uint32_t *lane,
                                     gtally_error *error)
{
    uint32_t index = 0;
    const bool parts = queues->is_reported && queues->walk->visitor->parts_overlaps && work->end_ns;
    while (parts && index < queues->event_lane_count && index + 1 < MOST_EVENT_LANES &&
           queues->event_lanes[index].end_ns > work->start_ns)
        index++;
    const gtally_status status =
        index == queues->event_lane_count ? open_event_lane(queues, work, error) : GTALLY_OK;
    *lane = queues->event_lanes[index].id;
    queues->event_lanes[index].end_ns = MAX(queues->event_lanes[index].end_ns, work->end_ns);
    return status;
}

static gtally_status open_lanes(queue_walk *queues, const gtally_work *work, gtally_error *error)
{
    char name[32];
    snprintf(name, sizeof name, "Queue %u labels", work->queue);
    gtally_lane lane = {.name = name, .kind = GTALLY_LANE_LABELS};
    const gtally_status status = gtally_walk_open_device_lane(queues->walk, work, &lane, error);
    queues->label_lane = lane.id;
    queues->is_reported = gtally_plan_api(gtally_run_plan(queues->walk->run, work->plan));
    queues->event_lane_count = 0;
    memset(queues->label_ends_ns, 0, sizeof queues->label_ends_ns);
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
    uint64_t start_ns = event->start_ns;
    for (uint32_t depth = 0; depth < count; depth++) {
        // NOLINTNEXTLINE(clang-analyzer-core.*): a parent is one level up, so the path has no holes
        const uint32_t label = path[depth];
        if (depth >= queues->open_count || queues->open[depth].label != label) {
            if (queues->is_reported)
                start_ns = MAX(start_ns, queues->label_ends_ns[depth]);
            const gtally_lane_span span = {.lane = queues->label_lane,
                                           .depth = depth,
                                           .name = gtally_run_label_at(run, label)->name,
                                           .start_ns = start_ns,
                                           .end_ns = queues->is_reported ? start_ns : 0,
                                           .unaligned = event->unaligned};
            queues->open[depth].label = label;
            queues->open[depth].span = queues->labels.count;
            queues->open_count = depth + 1;
            if (!GTALLY_APPEND(&queues->labels, span))
                return false;
        }
        gtally_lane_span *span = &queues->labels.items[queues->open[depth].span];
        span->end_ns = event->end_ns > span->end_ns ? event->end_ns : span->end_ns;
        queues->label_ends_ns[depth] = span->end_ns;
        if (queues->is_reported)
            start_ns = MAX(start_ns, span->start_ns);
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
    const bool ends_labels =
        queues->is_reported ? work->frame != last->frame || queues->labels.count >= MOST_HELD_LABELS
                            : work->submit != last->submit;
    if (!same_queue || ends_labels)
        status = end_submit(queues, error);
    if (status == GTALLY_OK && !same_queue)
        status = open_lanes(queues, work, error);
    uint32_t lane = 0;
    if (status == GTALLY_OK)
        status = take_event_lane(queues, work, &lane, error);
    if (status != GTALLY_OK)
        return status;
    queues->last = *work;

    const gtally_lane_span span = {.lane = lane,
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
