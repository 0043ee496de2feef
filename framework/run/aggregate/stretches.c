#include "run/aggregate/stretches.h"

#include "run/aggregate/first_use.h"
#include "run/series/blur.h"
#include "util/array.h"
#include "util/error.h"

#include <stdlib.h>

typedef struct open_stretch {
    gtally_run *run;
    gtally_grouping by;
    gtally_row_visitor visit;
    void *user_data;
    gtally_work work; /* with no events before the first piece */
    GTALLY_ARRAY(gtally_sum) sums;
    gtally_blur blur;
} open_stretch;

static gtally_status end_stretch(open_stretch *stretch, gtally_error *error)
{
    if (!stretch->work.events)
        return GTALLY_OK;
    gtally_calculator *calculator = gtally_run_calculator(stretch->run, stretch->work.plan);
    /* A submit is measured whole, however its time was divided among its events. */
    if (stretch->by != GTALLY_BY_EVENT)
        gtally_sums_set_time_estimated(calculator, stretch->sums.items, false);
    const gtally_row row = {
        stretch->work, gtally_blur_evaluate(&stretch->blur, &stretch->work, stretch->sums.items),
        .time_share = {.missing = GTALLY_MISSING_NOT_APPLICABLE}};
    return stretch->visit(stretch->user_data, &row, error);
}

static bool continues(const open_stretch *stretch, const gtally_work *next)
{
    const gtally_work *work = &stretch->work;
    if (stretch->by == GTALLY_BY_EVENT || !work->events || next->plan != work->plan ||
        next->process != work->process || next->device != work->device)
        return false;
    return stretch->by == GTALLY_BY_FRAME
               ? next->frame == work->frame
               : next->queue == work->queue && next->submit == work->submit;
}

static void extend(gtally_work *work, const gtally_work *next)
{
    work->events += next->events;
    if (next->end_ns && (!work->end_ns || next->start_ns < work->start_ns))
        work->start_ns = next->start_ns;
    if (next->end_ns > work->end_ns)
        work->end_ns = next->end_ns;
}

static gtally_status add_piece(void *user_data, const gtally_piece *piece, gtally_error *error)
{
    open_stretch *stretch = user_data;
    const gtally_calculator *calculator = gtally_run_calculator(stretch->run, piece->work.plan);
    if (continues(stretch, &piece->work)) {
        extend(&stretch->work, &piece->work);
        gtally_sums_merge(calculator, stretch->sums.items, NULL, piece->sums);
        return GTALLY_OK;
    }
    const gtally_status status = end_stretch(stretch, error);
    if (!GTALLY_RESERVE(&stretch->sums, calculator->column_count + 1))
        return GTALLY_FAIL_MEMORY(error);
    stretch->work = piece->work;
    memcpy(stretch->sums.items, piece->sums, calculator->column_count * sizeof *piece->sums);
    return status;
}

gtally_status gtally_visit_stretches(gtally_run *run, gtally_grouping by, uint32_t repeat,
                                     gtally_row_visitor visit, void *user_data, gtally_error *error)
{
    open_stretch stretch = {.run = run, .by = by, .visit = visit, .user_data = user_data};
    gtally_status status = gtally_blur_find(
        &stretch.blur, run, &(gtally_blur_params){.repeat = repeat, .by = by}, error);
    if (status == GTALLY_OK)
        status = gtally_scan_watching_first_use(
            run, repeat, by == GTALLY_BY_FRAME ? GTALLY_SCAN_BY_FRAME : GTALLY_SCAN_BY_QUEUE,
            add_piece, &stretch, error);
    if (status == GTALLY_OK)
        status = end_stretch(&stretch, error);
    gtally_blur_release(&stretch.blur);
    free(stretch.sums.items);
    return status;
}
