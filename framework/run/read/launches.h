/* Each pass is another run of the program, at another time, so only one has the run's times. */
#ifndef GTALLY_RUN_READ_LAUNCHES_H
#define GTALLY_RUN_READ_LAUNCHES_H

#include "run/read/contents.h"

/* A condition on `recordings`, whose parameters are a launch's repeat and pass. */
#define GTALLY_IN_LAUNCH " recordings.repeat = ?1 AND recordings.pass = ?2 "

/* A query with those parameters, which gives a recording and a device. */
#define GTALLY_DEVICE_WITH_MOST_FRAMES \
    "SELECT recording, device FROM recordings CROSS JOIN frames ON recording = recordings.id" \
    " WHERE" GTALLY_IN_LAUNCH "GROUP BY 1, 2 ORDER BY count(*) DESC LIMIT 1"

/* The repeat's first launch with timed work, or else its first. NULL if it has none. */
gtally_status gtally_run_timed_launch(const gtally_run *run, uint32_t repeat,
                                      const gtally_launch **launch, gtally_error *error);

#endif
