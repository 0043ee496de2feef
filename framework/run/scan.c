#include "run/scan.h"

#include "run/read/join.h"
#include "util/error.h"

#include <stdlib.h>

typedef struct scanner {
    gtally_run *run;
    uint32_t repeat;
    gtally_scan_order order;
    gtally_piece_visitor visit;
    void *user_data;
    uint64_t next_event;
    gtally_work device;              /* the one being scanned */
    GTALLY_ARRAY(gtally_join) joins; /* one for each of its queues */
} scanner;

gtally_calculator *gtally_run_calculator(gtally_run *run, uint32_t plan)
{
    return plan < run->plans.count ? &run->plans.items[plan] : NULL;
}

static gtally_status open_track(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_pass_cursor *cursor = user_data;
    if (cursor->track.submits)
        return gtally_run_damaged(cursor->track.run, "a recording is there twice", error);
    cursor->track.recording = sqlite3_column_int64(row, 0);
    cursor->cut_short = sqlite3_column_int(row, 1) != 0;
    return gtally_track_open(&cursor->track, error);
}

static gtally_status add_cursors(const scanner *scan, gtally_join *join, int64_t queue,
                                 gtally_error *error)
{
    const gtally_repeat *repeat = &scan->run->repeats[scan->repeat];
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < repeat->launch_count; i++) {
        const gtally_launch *launch = &scan->run->launches.items[repeat->first_launch + i];
        if (i > 0 && launch->pass >= join->calculator->pass_count)
            break;
        gtally_pass_cursor *cursor = &join->cursors[join->cursor_count++];
        cursor->pass = launch->pass;
        cursor->cut_short = !launch->finished;
        cursor->track =
            (gtally_track){.run = scan->run, .plan = join->calculator->plan, .queue = queue};
        status = gtally_run_select(
            scan->run,
            "SELECT id, NOT finished OR submitted_events > sampled_events FROM recordings"
            " WHERE repeat = ? AND process = ? AND pass = ?",
            (const int64_t[]){scan->repeat, scan->device.process, launch->pass}, open_track, cursor,
            error);
    }
    return status;
}

static gtally_status add_queue(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    scanner *scan = user_data;
    if (!GTALLY_APPEND(&scan->joins, (gtally_join){.run = scan->run}))
        return GTALLY_FAIL_MEMORY(error);
    gtally_join *join = &scan->joins.items[scan->joins.count - 1];
    join->calculator = &scan->run->plans.items[scan->device.plan];
    join->cursors = calloc(scan->run->repeats[scan->repeat].launch_count, sizeof *join->cursors);
    join->sums = calloc(join->calculator->column_count + 1, sizeof *join->sums);
    if (!join->cursors || !join->sums)
        return GTALLY_FAIL_MEMORY(error);
    join->piece = (gtally_piece){.work = scan->device, .sums = join->sums};
    join->piece.work.queue = (uint32_t)sqlite3_column_int64(row, 1);
    return add_cursors(scan, join, sqlite3_column_int64(row, 0), error);
}

static void close_queues(scanner *scan)
{
    for (size_t i = 0; i < scan->joins.count; i++) {
        gtally_join *join = &scan->joins.items[i];
        for (uint32_t cursor = 0; cursor < join->cursor_count; cursor++)
            gtally_track_close(&join->cursors[cursor].track);
        free(join->cursors);
        free(join->sums);
    }
    scan->joins.count = 0;
}

/* The queue whose submit comes next; NULL when all are done. */
static gtally_join *next_queue(const scanner *scan)
{
    gtally_join *next = NULL;
    for (size_t i = 0; i < scan->joins.count; i++) {
        gtally_join *join = &scan->joins.items[i];
        const gtally_track *track = &join->cursors[0].track;
        if (!track->has_submit)
            continue;
        if (scan->order == GTALLY_SCAN_BY_QUEUE)
            return join;
        if (!next || track->submit.frame < next->cursors[0].track.submit.frame)
            next = join;
    }
    return next;
}

static gtally_status scan_device(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    scanner *scan = user_data;
    scan->device = (gtally_work){.process = (uint32_t)sqlite3_column_int64(row, 1),
                                 .device = (uint32_t)sqlite3_column_int64(row, 2),
                                 .plan = (uint32_t)sqlite3_column_int64(row, 3)};
    if (scan->device.plan >= scan->run->plans.count)
        return gtally_run_damaged(scan->run, "a device has no plan", error);
    gtally_status status = gtally_run_select(
        scan->run, "SELECT id, number FROM queues WHERE device = ? ORDER BY number",
        (const int64_t[]){sqlite3_column_int64(row, 0)}, add_queue, scan, error);
    for (gtally_join *join; status == GTALLY_OK && (join = next_queue(scan));)
        status = gtally_join_submit(join, &scan->next_event, scan->visit, scan->user_data, error);
    for (size_t i = 0; status == GTALLY_OK && i < scan->joins.count; i++)
        status = gtally_join_finish(&scan->joins.items[i], error);
    close_queues(scan);
    return status;
}

gtally_status gtally_run_scan(gtally_run *run, uint32_t repeat, gtally_scan_order order,
                              gtally_piece_visitor visit, void *user_data, gtally_error *error)
{
    if (repeat >= run->facts.repeat_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "%s has no repeat %u: its repeats are numbered from 1 to %u", run->name,
                           repeat + 1, run->facts.repeat_count);
    if (run->repeats[repeat].launch_count == 0)
        return GTALLY_OK;
    scanner scan = {
        .run = run, .repeat = repeat, .order = order, .visit = visit, .user_data = user_data};
    const gtally_status status = gtally_run_select(
        run, "SELECT id, process, number, plan FROM devices ORDER BY process, number, id", NULL,
        scan_device, &scan, error);
    free(scan.joins.items);
    return status;
}

static gtally_status ignore_piece(void *user_data, const gtally_piece *piece, gtally_error *error)
{
    (void)user_data;
    (void)piece;
    (void)error;
    return GTALLY_OK;
}

static gtally_status scan_repeats(gtally_run *run, uint32_t fewest_passes, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < run->facts.repeat_count; i++) {
        if (run->repeats[i].launch_count >= fewest_passes)
            status = gtally_run_scan(run, i, GTALLY_SCAN_BY_QUEUE, ignore_piece, NULL, error);
    }
    return status;
}

gtally_status gtally_run_compare_passes(gtally_run *run, gtally_error *error)
{
    return scan_repeats(run, 2, error);
}

gtally_status gtally_run_verify(gtally_run *run, gtally_error *error)
{
    return scan_repeats(run, 1, error);
}
