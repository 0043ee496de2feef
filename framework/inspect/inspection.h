/* Running a workload under one of the inspector layer's tools, and reading its answers.
 *
 * In this folder GTALLY_ERROR_INPUT means that the user asked for something that is not there. Any
 * other failure is described by the inspection's `outcome`. */
#ifndef GTALLY_INSPECT_INSPECTION_H
#define GTALLY_INSPECT_INSPECTION_H

#include "launch/workload.h"
#include "records/inspection.h"
#include "util/scratch.h"

/* Both ends are included. */
typedef struct gtally_event_range {
    uint64_t first, last;
} gtally_event_range;

#define GTALLY_ALL_EVENTS ((gtally_event_range){0, UINT64_MAX})

typedef struct gtally_inspection {
    gtally_workload *workload; /* prepared */
    gtally_launcher *launcher;
    void (*warn)(const char *line);
    void (*progress)(const char *line); /* may be NULL */

    /* Of the latest run. Its `reason` has every error's message. */
    gtally_outcome outcome;
    gtally_scratch folder;
    bool is_answered;  /* the tool had all that it was asked for, before the program's end */
    gtally_error gaps; /* why its answers lack something; or empty */
    GTALLY_ARRAY(gtally_queue_place) queues; /* in the order of their events' numbers */
    uint64_t event_count;
} gtally_inspection;

/* For a range, as far as that is known before any run: the first queue starts at 0. */
void gtally_request_init(gtally_request *request, gtally_event_range range);

/* GTALLY_OK if the tool had no failure, whatever the outcome says of the program. */
gtally_status gtally_inspection_run(gtally_inspection *inspection, const char *tool,
                                    const gtally_request *request);

/* Fails if the latest run did not reach this event: as the program did, if that failed. */
gtally_status gtally_inspection_require(gtally_inspection *inspection, uint64_t event);

/* If the latest run's answers lack something, its outcome becomes a failure that says so. They can
 * still be read. `answers` is a plural noun for them. */
void gtally_inspection_heed_gaps(gtally_inspection *inspection, const char *answers);

/* The latest run's records, in order within each process. False means that memory ran out. */
typedef bool (*gtally_answer_visitor)(void *user_data, uint32_t process,
                                      const gtally_record *record);
gtally_status gtally_inspection_read(gtally_inspection *inspection, gtally_answer_visitor visit,
                                     void *user_data);

/* NULL if that queue never submitted. */
const gtally_queue_place *gtally_inspection_queue(const gtally_inspection *inspection,
                                                  uint32_t process, uint32_t device,
                                                  uint32_t queue);

/* For failures that are ours or the layer's. */
#define GTALLY_INSPECTION_FAIL(inspection, status, ...) \
    ((inspection)->outcome.ending = GTALLY_ENDED_MEASURING_FAILED, \
     GTALLY_FAIL(&(inspection)->outcome.reason, (status), __VA_ARGS__))

void gtally_inspection_release(gtally_inspection *inspection);

#endif
