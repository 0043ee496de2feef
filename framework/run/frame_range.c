#include "run/frame_range.h"

#include "records/settings.h"
#include "run/read/launches.h"

gtally_status gtally_parse_frame_range(const char *text, gtally_frame_range *range,
                                       gtally_error *error)
{
    uint64_t last = 0;
    const gtally_status status = gtally_parse_frames(text, &range->first, &last, error);
    range->end = last + (last != UINT64_MAX);
    return status;
}

static gtally_status read_last_end(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    ((gtally_frame_range *)user_data)->end = (uint64_t)sqlite3_column_int64(row, 0);
    return GTALLY_OK;
}

static gtally_status read_work(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    gtally_frame_range *range = user_data;
    range->first = (uint64_t)sqlite3_column_int64(row, 0);
    const uint64_t last = (uint64_t)sqlite3_column_int64(row, 1);
    range->end = range->end > last ? last + 1 : last;
    return GTALLY_OK;
}

gtally_zone_frames gtally_run_zone_frames(const gtally_run *run, uint32_t repeat)
{
    return run->zone_extents[repeat].frames;
}

gtally_status gtally_run_frames(const gtally_run *run, uint32_t repeat, gtally_frame_range *range,
                                gtally_error *error)
{
    const gtally_frame_range *zones = run->zone_extents[repeat].frames.sides;
    const bool has_events = run->facts.process_count > 0;
    *range = has_events ? (gtally_frame_range){0} : zones[zones[true].end != 0];
    if (!has_events || !run->repeats[repeat].launch_count)
        return GTALLY_OK;
    const int64_t launch[] = {repeat, run->launches.items[run->repeats[repeat].first_launch].pass};
    const gtally_status status =
        gtally_run_select(run,
                          "SELECT max(number) + 1 FROM recordings CROSS JOIN frames"
                          " ON recording = recordings.id WHERE" GTALLY_IN_LAUNCH,
                          launch, read_last_end, range, error);
    if (status != GTALLY_OK || !range->end)
        return status;
    return gtally_run_select(run,
                             "SELECT min(frame), max(frame) FROM recordings CROSS JOIN submits"
                             " ON recording = recordings.id WHERE" GTALLY_IN_LAUNCH,
                             launch, read_work, range, error);
}
