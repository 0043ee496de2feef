#include "run/summary/stutter.h"

#include "records/calls.h"
#include "run/read/launches.h"
#include "util/error.h"
#include "util/median.h"
#include "util/names.h"
#include "util/quantity.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

/* Each query gives a frame's number and its time, which is NULL if that is not known. */
#define FRAME_TIMES \
    "SELECT number, iif(lag(number) OVER run = number - 1, end_ns - lag(end_ns) OVER run, NULL)" \
    " FROM frames WHERE (recording, device) = (" GTALLY_DEVICE_WITH_MOST_FRAMES ")" \
    " WINDOW run AS (ORDER BY number)"
#define FRAME_GPU_TIMES(compile_ns) \
    "SELECT frame, iif(max(samples.start_ns), total(duration_ns - " compile_ns "), NULL)" \
    " FROM submits JOIN queues ON queue = queues.id CROSS JOIN samples" \
    " ON samples.id BETWEEN first_sample AND first_sample + sample_count - 1" \
    " WHERE (recording, device) = (" GTALLY_DEVICE_WITH_MOST_FRAMES ") GROUP BY frame"

static bool parse_rank(const char *text, double *percentile)
{
    *percentile = gtally_same_name(text, "median") ? 50 : 100;
    if (gtally_same_name(text, "median") || gtally_same_name(text, "worst"))
        return true;
    if (tolower((unsigned char)*text) != 'p' || !isdigit((unsigned char)text[1]))
        return false;
    *percentile = gtally_read_number(text + 1, &text);
    return !*text && *percentile > 0 && *percentile <= 100;
}

bool gtally_parse_stutter_figure(const char *name, gtally_stutter_figure *figure)
{
    static const char *const prefixes[] = {[GTALLY_STUTTER_FRAME_TIME] = "frame.time.",
                                           [GTALLY_STUTTER_FRAME_GPU_TIME] = "frame.gpu_time."};
    for (size_t i = 0; i < GTALLY_COUNT_OF(prefixes); i++) {
        *figure = (gtally_stutter_figure){.name = name, .source = (gtally_stutter_source)i};
        if (strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return parse_rank(name + strlen(prefixes[i]), &figure->percentile);
    }
    figure->source = GTALLY_STUTTER_CREATION_TIME;
    return gtally_same_name(name, "pipeline.creation_time");
}

static gtally_status add_calls(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    gtally_value *value = user_data;
    const uint64_t type = (uint64_t)sqlite3_column_int64(row, 0);
    value->missing = GTALLY_PRESENT;
    if (type < GTALLY_CALL_TYPE_COUNT && gtally_calls[type].kind == GTALLY_CALLS_CREATING)
        value->number += sqlite3_column_double(row, 1);
    return GTALLY_OK;
}

typedef struct frame_times {
    gtally_frame_range frames;
    GTALLY_ARRAY(double) times_ns;
} frame_times;

static gtally_status add_frame(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    frame_times *list = user_data;
    if (sqlite3_column_type(row, 1) == SQLITE_NULL ||
        !gtally_has_frame(list->frames, (uint64_t)sqlite3_column_int64(row, 0)))
        return GTALLY_OK;
    return GTALLY_APPEND(&list->times_ns, sqlite3_column_double(row, 1))
               ? GTALLY_OK
               : GTALLY_FAIL_MEMORY(error);
}

static const char *query_of_frames(const gtally_run *run, gtally_stutter_source source)
{
    if (source == GTALLY_STUTTER_FRAME_TIME)
        return FRAME_TIMES;
    return gtally_run_has(run, "samples", "compile_ns") ? FRAME_GPU_TIMES("compile_ns")
                                                        : FRAME_GPU_TIMES("0");
}

gtally_status gtally_run_stutter(const gtally_run *run, uint32_t repeat, gtally_frame_range frames,
                                 const gtally_stutter_figure *figure, gtally_value *value,
                                 gtally_error *error)
{
    *value = (gtally_value){.missing = GTALLY_MISSING_NOT_SAMPLED};
    const gtally_launch *launch;
    gtally_status status = gtally_run_timed_launch(run, repeat, &launch, error);
    if (status != GTALLY_OK || !launch)
        return status;
    const int64_t arguments[] = {launch->repeat, launch->pass};
    if (figure->source == GTALLY_STUTTER_CREATION_TIME)
        return gtally_run_has(run, "calls", NULL)
                   ? gtally_run_select(run,
                                       "SELECT type, total(duration_ns) FROM recordings CROSS JOIN"
                                       " calls ON recording = recordings.id WHERE" GTALLY_IN_LAUNCH
                                       "GROUP BY type",
                                       arguments, add_calls, value, error)
                   : GTALLY_OK;

    frame_times list = {0};
    status = gtally_run_frames(run, repeat, &list.frames, error);
    list.frames.first = frames.first;
    list.frames.end = frames.end < list.frames.end ? frames.end : list.frames.end;
    if (status == GTALLY_OK)
        status = gtally_run_select(run, query_of_frames(run, figure->source), arguments, add_frame,
                                   &list, error);
    if (status == GTALLY_OK && list.times_ns.count)
        *value = (gtally_value){.number = gtally_percentile_of(
                                    list.times_ns.items, list.times_ns.count, figure->percentile)};
    free(list.times_ns.items);
    return status;
}
