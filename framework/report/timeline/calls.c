/* A lane for each of the program's threads, with its submits, waits, presents and creations. */
#include "records/calls.h"
#include "report/timeline/walk.h"
#include "run/read/launches.h"

typedef struct call_walk {
    gtally_walk *walk;
    int64_t recording;
    int64_t thread; /* GTALLY_NO_THREAD before the first lane */
    uint32_t lane;
} call_walk;

enum { RECORDING, PID, THREAD, TYPE, START, DURATION, COUNT };

static gtally_status open_lane(call_walk *calls, sqlite3_stmt *row, gtally_error *error)
{
    calls->recording = sqlite3_column_int64(row, RECORDING);
    calls->thread = sqlite3_column_int64(row, THREAD);
    char group[48];
    char name[32];
    snprintf(group, sizeof group, "Vulkan calls of pid %u",
             (uint32_t)sqlite3_column_int64(row, PID));
    snprintf(name, sizeof name, "Thread %u", (uint32_t)calls->thread);
    gtally_lane lane = {.group_name = group, .name = name, .kind = GTALLY_LANE_CALLS};
    const gtally_status status = gtally_walk_open_lane(calls->walk, &lane, error);
    calls->lane = lane.id;
    return status;
}

static gtally_status add_call(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    call_walk *calls = user_data;
    const uint64_t type = (uint64_t)sqlite3_column_int64(row, TYPE);
    if (type >= GTALLY_CALL_TYPE_COUNT)
        return GTALLY_OK;
    if (calls->recording != sqlite3_column_int64(row, RECORDING) ||
        calls->thread != sqlite3_column_int64(row, THREAD)) {
        const gtally_status status = open_lane(calls, row, error);
        if (status != GTALLY_OK)
            return status;
    }
    char name[64];
    snprintf(name, sizeof name, "%s%s", gtally_calls[type].name,
             sqlite3_column_int64(row, COUNT) > 1 ? ", in a loop" : "");
    const uint64_t start_ns = (uint64_t)sqlite3_column_int64(row, START);
    const gtally_lane_span span = {.lane = calls->lane,
                                   .name = name,
                                   .start_ns = start_ns,
                                   .end_ns =
                                       start_ns + (uint64_t)sqlite3_column_int64(row, DURATION)};
    return gtally_walk_span(calls->walk, &span, error);
}

gtally_status gtally_walk_calls(gtally_walk *walk, gtally_error *error)
{
    const gtally_launch *launch = NULL;
    const gtally_status status =
        gtally_run_has(walk->run, "calls", "count")
            ? gtally_run_timed_launch(walk->run, walk->repeat, &launch, error)
            : GTALLY_OK;
    if (status != GTALLY_OK || !launch)
        return status;
    return gtally_run_select(
        walk->run,
        "SELECT recording, pid, thread, type, calls.start_ns, duration_ns, count FROM recordings"
        " CROSS JOIN calls ON recording = recordings.id WHERE" GTALLY_IN_LAUNCH
        "AND thread <> ?3 AND calls.start_ns > 0 AND duration_ns >= 0 ORDER BY 1, 3, 5",
        (const int64_t[]){launch->repeat, launch->pass, GTALLY_NO_THREAD}, add_call,
        &(call_walk){.walk = walk}, error);
}
