#include "run/read/launches.h"

static gtally_status notice_row(void *found, sqlite3_stmt *row, gtally_error *error)
{
    (void)row;
    (void)error;
    *(bool *)found = true;
    return GTALLY_OK;
}

gtally_status gtally_run_timed_launch(const gtally_run *run, uint32_t repeat,
                                      const gtally_launch **launch, gtally_error *error)
{
    const uint32_t count = repeat < run->facts.repeat_count ? run->repeats[repeat].launch_count : 0;
    *launch = count ? &run->launches.items[run->repeats[repeat].first_launch] : NULL;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        bool is_timed = false;
        const gtally_status status = gtally_run_select(
            run,
            "SELECT 1 FROM recordings CROSS JOIN submits ON recording = recordings.id"
            " CROSS JOIN samples ON samples.id BETWEEN first_sample AND first_sample + sample_count"
            " - 1 WHERE" GTALLY_IN_LAUNCH "AND samples.start_ns > 0 LIMIT 1",
            (const int64_t[]){repeat, (*launch)[i].pass}, notice_row, &is_timed, error);
        if (status != GTALLY_OK || is_timed) {
            *launch += i;
            return status;
        }
    }
    return GTALLY_OK;
}
