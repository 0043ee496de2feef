/* Inside an open run: the small tables, held in memory, and the way to the large ones. */
#ifndef GTALLY_RUN_READ_CONTENTS_H
#define GTALLY_RUN_READ_CONTENTS_H

#include "run/frame_range.h"
#include "run/store/map.h"
#include "run/sums.h"

#include <sqlite3.h>

/* Equal kinds are one pointer. Command 0 stands for "several", with "" for both. */
typedef struct gtally_run_command {
    const char *name;
    const char *kind;
} gtally_run_command;

/* One pass of one repeat, over all its processes. */
typedef struct gtally_launch {
    uint32_t repeat;
    uint32_t pass;
    uint64_t lost_events;
    bool finished;
} gtally_launch;

typedef struct gtally_repeat {
    uint32_t first_launch; /* which has its lowest pass */
    uint32_t launch_count;
    bool whole;
} gtally_repeat;

/* One profiler's zones on one device. */
typedef struct gtally_zone_source {
    uint32_t repeat;
    uint32_t plan; /* or GTALLY_NO_ZONE_PLAN */
} gtally_zone_source;

typedef struct gtally_zone_plan {
    gtally_calculator calculator;
    bool is_left_out; /* it has none of the counters that were selected */
} gtally_zone_plan;

/* Of a repeat's zones. */
typedef struct gtally_zone_extent {
    gtally_zone_frames frames;
    int64_t first_row; /* in zone_frames */
    int64_t last_row;
} gtally_zone_extent;

struct gtally_run {
    sqlite3 *database;
    const char *name;
    gtally_run_facts facts;
    GTALLY_ARRAY(gtally_calculator) plans;
    GTALLY_ARRAY(gtally_run_label) labels;
    GTALLY_ARRAY(gtally_run_pipeline) pipelines;
    GTALLY_ARRAY(gtally_run_command) commands;
    GTALLY_ARRAY(gtally_launch) launches; /* by repeat, then pass */
    gtally_repeat *repeats;
    bool has_whole_repeat;
    GTALLY_ARRAY(gtally_zone_source) zone_sources;
    GTALLY_ARRAY(gtally_zone_plan) zone_plans;
    gtally_zone_extent *zone_extents; /* by repeat */
    GTALLY_ARRAY(gtally_run_note) notes;
    gtally_map texts; /* owns every string above */
    uint32_t listed_divergences;
    uint32_t first_diverged_pass;
    bool noted_first_use;
    GTALLY_ARRAY(char) label_path; /* with room for the longest */
};

/* Takes the database over, even if it fails. `name` is for messages. */
gtally_status gtally_run_load(sqlite3 *database, const char *name, gtally_run **run,
                              gtally_error *error);

/* For a file that is known to be a run: its header and checksum are not looked at. */
gtally_status gtally_run_open_database(const char *path, const char *name, gtally_run **run,
                                       gtally_error *error);

/* A repaired copy that lives as long as the run; equal texts give one pointer. NULL is taken as "".
 * Returns NULL when memory runs out. */
const char *gtally_run_keep_text(gtally_run *run, const char *text);

gtally_status gtally_run_add_note(gtally_run *run, gtally_error *error, uint32_t severity,
                                  const char *format, ...) __attribute__((format(printf, 4, 5)));

/* The error for a file whose contents make no sense. */
gtally_status gtally_run_damaged(const gtally_run *run, const char *cause, gtally_error *error);

/* An older gputally wrote fewer tables and columns. With a NULL `column` it asks for the table. */
bool gtally_run_has(const gtally_run *run, const char *table, const char *column);

gtally_status gtally_run_prepare(const gtally_run *run, const char *sql, sqlite3_stmt **statement,
                                 gtally_error *error);

/* Sets `*has_row` to whether there is another. */
gtally_status gtally_run_step(const gtally_run *run, sqlite3_stmt *statement, bool *has_row,
                              gtally_error *error);

typedef gtally_status (*gtally_sql_visitor)(void *user_data, sqlite3_stmt *row,
                                            gtally_error *error);

/* Visits each row of a query. `arguments` has a number for each of its parameters. */
gtally_status gtally_run_select(const gtally_run *run, const char *sql, const int64_t *arguments,
                                gtally_sql_visitor visit, void *user_data, gtally_error *error);

#endif
