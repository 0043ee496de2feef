/* The pieces of work that experiments report on, and what was measured of each.
 *
 * They form a tree: the total, its labels, and at the leaves either a label with none inside it or
 * else one pipeline's work. They are matched between runs by name. */
#ifndef GTALLY_EXPERIMENT_SUBJECTS_H
#define GTALLY_EXPERIMENT_SUBJECTS_H

#include "compare/statistics.h"
#include "run/rows.h"
#include "util/arena.h"
#include "util/array.h"
#include "util/hash_table.h"

typedef enum gtally_work_sort {
    GTALLY_SORT_DRAW,
    GTALLY_SORT_DISPATCH,
    GTALLY_SORT_RAYS,
    GTALLY_SORT_PASS,
    GTALLY_SORT_TRANSFER,
    GTALLY_SORT_OTHER,
    GTALLY_SORTS
} gtally_work_sort;

gtally_work_sort gtally_sort_of(const gtally_work *work);

/* A counter's sum over events. It does not apply until an event has a value. */
typedef struct gtally_counter_sum {
    gtally_value sum;
    bool applies;
} gtally_counter_sum;

/* Of one subject in one experiment, or in the baseline. */
typedef struct gtally_subject_totals {
    gtally_moments time_ns;      /* over the runs */
    gtally_counter_sum parts[2]; /* this run's time; or a ratio's numerator and denominator */
    uint64_t events;             /* over the runs */
} gtally_subject_totals;

typedef struct gtally_subject {
    const char *label;    /* the path; "" outside all labels */
    const char *pipeline; /* its name, or "(copy)" and so on; NULL for a label or the total */
    const char *name;     /* for people */
    const char *own_name; /* the last part of that */
    struct gtally_subject *parent;
    uint32_t depth;
    bool has_children;

    double sort_ns[GTALLY_SORTS];             /* of this run */
    gtally_moments sort_shares[GTALLY_SORTS]; /* of its time, over the baseline's runs */
    uint64_t pixels;                          /* of the passes that it draws in */
    uint64_t last_pass;
    gtally_subject_totals *findings; /* one for each column */
    UT_hash_handle hh;
} gtally_subject;

/* Zeroed but for `column_count`, it is empty. */
typedef struct gtally_subjects {
    size_t column_count;
    gtally_subject *table; /* in order of first sight, so the total comes first */
    gtally_arena arena;

    gtally_run *run;
    gtally_subject **of_labels; /* the run's; NULL until seen */
    bool *is_parent;
} gtally_subjects;

/* Call it before asking about a run's work. False if memory ran out. */
bool gtally_subjects_enter(gtally_subjects *subjects, gtally_run *run);

/* The leaf, from which `parent` leads to the total. NULL if memory ran out. */
gtally_subject *gtally_subject_of(gtally_subjects *subjects, const gtally_work *work);

/* Adds the run's gpu.time to each subject's times. Column 0 is the baseline. */
gtally_status gtally_subjects_add_times(gtally_subjects *subjects, gtally_run *run, size_t column,
                                        gtally_error *error);

/* Adds up the counter of that name into a part of a ratio. Missing if the run lacks it. */
gtally_status gtally_subjects_add_counter(gtally_subjects *subjects, gtally_run *run,
                                          const char *counter, size_t column, size_t part,
                                          gtally_error *error);

void gtally_subjects_release(gtally_subjects *subjects);

#endif
