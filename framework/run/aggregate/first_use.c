#include "run/aggregate/first_use.h"

#include "run/aggregate/group_time.h"
#include "run/read/contents.h"
#include "util/error.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

/* A first execution stands out if it takes this many times the later ones' mean, and a millisecond
 * more. It is worth a note once such excesses reach this share of all the time. */
enum { SLOW_FACTOR = 3, NOTABLE_PERCENT = 2 };

typedef struct pipeline_times {
    double time_ns[2]; /* indexed by `first_use` */
    double events[2];
} pipeline_times;

typedef struct watcher {
    gtally_piece_visitor visit;
    void *user_data;
    pipeline_times *pipelines;
    double total_ns;
    uint64_t first_frame;
    uint64_t last_frame;
} watcher;

static gtally_status watch_piece(void *user_data, const gtally_piece *piece, gtally_error *error)
{
    watcher *watch = user_data;
    if (piece->time_ns) {
        pipeline_times *times = &watch->pipelines[piece->work.pipeline];
        times->time_ns[piece->work.first_use] += (double)gtally_working_ns(piece);
        times->events[piece->work.first_use] += (double)piece->work.events;
        watch->total_ns += (double)piece->time_ns;
        watch->first_frame = MIN(watch->first_frame, piece->work.frame);
        watch->last_frame = MAX(watch->last_frame, piece->work.frame);
    }
    return watch->visit(watch->user_data, piece, error);
}

static double excess_ns(const pipeline_times *times)
{
    if (times->events[false] == 0)
        return 0;
    const double usual_ns = times->time_ns[false] / times->events[false] * times->events[true];
    const double excess = times->time_ns[true] - usual_ns;
    return times->time_ns[true] > SLOW_FACTOR * usual_ns && excess > GTALLY_NS_PER_MS ? excess : 0;
}

/* Only a program with frames to spare can leave out its first ones. */
static const char *remedy(const watcher *watch)
{
    return watch->first_frame == 0 && watch->last_frame >= 10
               ? "To leave that out, measure from a later frame, as with --frames 10-"
               : "--by event shows each use";
}

gtally_status gtally_scan_watching_first_use(gtally_run *run, uint32_t repeat,
                                             gtally_scan_order order, gtally_piece_visitor visit,
                                             void *user_data, gtally_error *error)
{
    if (!gtally_tells_pipelines_apart(run->facts.sampling) || run->noted_first_use)
        return gtally_run_scan(run, repeat, order, visit, user_data, error);
    watcher watch = {visit, user_data, calloc(run->pipelines.count, sizeof(pipeline_times)),
                     .first_frame = UINT64_MAX};
    if (!watch.pipelines)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_status status = gtally_run_scan(run, repeat, order, watch_piece, &watch, error);
    double all_excess_ns = 0;
    size_t worst = 0;
    for (size_t i = 1; i < run->pipelines.count; i++) {
        all_excess_ns += excess_ns(&watch.pipelines[i]);
        if (excess_ns(&watch.pipelines[i]) > excess_ns(&watch.pipelines[worst]))
            worst = i;
    }
    free(watch.pipelines);
    if (status != GTALLY_OK || all_excess_ns * 100 <= watch.total_ns * NOTABLE_PERCENT)
        return status;
    run->noted_first_use = true;
    return gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                               "%.0f%% of the time is in slow first uses of pipelines, above all "
                               "'%s': the driver may have compiled them then. %s",
                               all_excess_ns * 100 / watch.total_ns,
                               run->pipelines.items[worst].name, remedy(&watch));
}
