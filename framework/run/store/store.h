/* A run's database while it is being written: rows go in, in stages that a full disk cannot undo.
 */
#ifndef GTALLY_RUN_STORE_STORE_H
#define GTALLY_RUN_STORE_STORE_H

#include "run/store/map.h"

#include <gputally/abi/status.h>
#include <sqlite3.h>

typedef enum gtally_table {
    GTALLY_TABLE_FACTS,
    GTALLY_TABLE_NOTES,
    GTALLY_TABLE_PLANS,
    GTALLY_TABLE_PROCESSES,
    GTALLY_TABLE_DEVICES,
    GTALLY_TABLE_QUEUES,
    GTALLY_TABLE_COMMANDS,
    GTALLY_TABLE_LABELS,
    GTALLY_TABLE_PIPELINES,
    GTALLY_TABLE_RECORDINGS,
    GTALLY_TABLE_SUBMITS,
    GTALLY_TABLE_SAMPLES,
    GTALLY_TABLE_FRAMES,
    GTALLY_TABLE_CALLS,
    GTALLY_TABLE_OVERHEADS,
    GTALLY_TABLE_GRIDS,
    GTALLY_TABLE_PIPELINE_FACTS,
    GTALLY_TABLE_SHADER_MODULES,
    GTALLY_TABLE_SHADER_PIPELINES,
    GTALLY_TABLE_SERIES,
    GTALLY_TABLE_INTERVALS,
    GTALLY_TABLE_ZONE_SOURCES,
    GTALLY_TABLE_ZONE_FRAMES,
    GTALLY_TABLE_ZONE_LANES,
    GTALLY_TABLE_ZONE_PATHS,
    GTALLY_TABLE_ZONES,
    GTALLY_TABLE_COUNT
} gtally_table;

/* The first failure sticks: from then on writes do nothing, so callers need only look at `result`
 * where they would otherwise go on for long. */
typedef struct gtally_store {
    sqlite3 *database;
    int result; /* SQLite's */
    int system_errno;
    bool keeps_private;
    sqlite3_stmt *inserts[GTALLY_TABLE_COUNT];
    gtally_map ids[GTALLY_TABLE_COUNT];
    int64_t row_counts[GTALLY_TABLE_COUNT];
} gtally_store;

/* A row's numbers in the schema's order, and then its other columns. */
typedef struct gtally_columns {
    int64_t numbers[12];
    const char *texts[2]; /* repaired to UTF-8 on the way in */
    const void *blob;
    size_t blob_bytes;
} gtally_columns;

/* `path` is an empty file, or "" for a database that leaves none. Close the store even if this
 * fails. */
void gtally_store_create(gtally_store *store, const char *path);

/* Frees all but the database, which the caller takes over. */
sqlite3 *gtally_store_close(gtally_store *store);

/* For a table with an id, `row` leaves it out; a new one is made and returned. */
int64_t gtally_store_add(gtally_store *store, gtally_table table, const gtally_columns *row);

/* The same, unless a row was added under this key before: then it returns that row's id. */
int64_t gtally_store_intern(gtally_store *store, gtally_table table, gtally_key key,
                            const gtally_columns *row);

/* Lets gtally_store_intern find a row under a further key, unless another has that. */
void gtally_store_add_key(gtally_store *store, gtally_table table, gtally_key key, int64_t id);

void gtally_store_set_fact(gtally_store *store, const char *name, const char *value);
void gtally_store_set_progress(gtally_store *store, int64_t recording, uint64_t sampled_events,
                               bool finished);
void gtally_store_note(gtally_store *store, uint32_t severity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Lets none of a recording's frames end before its samples from `first_sample` on have, nor before
 * an earlier frame. */
void gtally_store_end_frames_with_work(gtally_store *store, int64_t recording,
                                       int64_t first_sample);

/* Ends a stage. */
void gtally_store_commit(gtally_store *store);

/* Drops the unfinished stage and clears the failure. Only notes may be added afterwards; room was
 * kept for them. */
void gtally_store_recover(gtally_store *store);

/* Ends the last stage, having taken out what is private. */
void gtally_store_finish(gtally_store *store);

/* Keeps the first of SQLite's results that is a failure. */
void gtally_store_check(gtally_store *store, int result);

/* For a failed allocation. */
void gtally_store_lack_memory(gtally_store *store);

/* The cause of the failure. */
const char *gtally_store_problem(const gtally_store *store);

#endif
