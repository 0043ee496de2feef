/* The record file that the command itself writes for a program that showed no events. */
#ifndef GTALLY_LAUNCH_TOTALS_TOTALS_RECORDS_H
#define GTALLY_LAUNCH_TOTALS_TOTALS_RECORDS_H

#include "records/format.h"

#include <gputally/plan.h>
#include <stddef.h>

typedef struct gtally_records_survey {
    uint32_t processes;
    bool has_events; /* or zones; or it may have, as a file was not written whole */
} gtally_records_survey;

/* Reads only the files' headers. */
gtally_records_survey gtally_survey_records(const char *folder);

typedef struct gtally_totals_records {
    gtally_records_header header; /* its pid, start_ns, sampling, pass and rotating */
    const char *command;
    uint64_t wall_ns;
    gtally_plan *const *plans; /* from gtally_totals_plan_create */
    size_t plan_count;
} gtally_totals_records;

/* It takes the place of the folder's files, and has their notes. */
gtally_status gtally_totals_records_write(const gtally_totals_records *records, const char *folder,
                                          gtally_error *error);

#endif
