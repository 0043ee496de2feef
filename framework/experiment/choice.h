/* Which events an experiment is about: "label:PATTERN", "pipeline:PATTERN" or "event:RANGE". */
#ifndef GTALLY_EXPERIMENT_CHOICE_H
#define GTALLY_EXPERIMENT_CHOICE_H

#include "run/rows.h"

/* Zeroed, it is all of them. */
typedef struct gtally_event_choice {
    const char *text;   /* as the user wrote it */
    gtally_grouping by; /* GTALLY_BY_LABEL, GTALLY_BY_PIPELINE or GTALLY_BY_EVENT */
    const char *pattern;
    uint64_t first;
    uint64_t last;
} gtally_event_choice;

/* The choice points into `text`. */
gtally_status gtally_parse_choice(const char *text, gtally_event_choice *choice,
                                  gtally_error *error);

/* A label matches by its own name or its path, and takes in all that is inside it. A pipeline
 * matches by its name or its hash. */
bool gtally_event_choice_has(const gtally_event_choice *choice, gtally_run *run,
                             const gtally_work *work);

#endif
