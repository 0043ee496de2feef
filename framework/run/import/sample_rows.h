/* Writes one record file's rows of `samples`, and what is summed up from them: each pipeline's
 * grids, and the time of compiling it. */
#ifndef GTALLY_RUN_IMPORT_SAMPLE_ROWS_H
#define GTALLY_RUN_IMPORT_SAMPLE_ROWS_H

#include "records/format.h"
#include "run/store/store.h"

/* Its pipeline and command are the file's ids, and its label the run's. */
typedef struct gtally_sample_row {
    uint32_t position;
    uint32_t event_count;
    int64_t label;
    uint32_t pipeline;
    uint32_t command;
    gtally_grid grid;
    bool is_whole_pass;
    bool is_reported; /* by a plugin, whose times hold no compiling, so no use counts as a first */
    bool is_primed;   /* `compile_ns` was measured */
    uint32_t pass;
    uint32_t quality;
    uint64_t start_ns;
    uint64_t duration_ns;
    uint64_t margin_ns;
    uint64_t compile_ns;
    const double *values;
    uint32_t value_count;
} gtally_sample_row;

/* Its values are the record's own. */
gtally_sample_row gtally_sample_row_of(const gtally_sample_record *record, int64_t label);

/* Set the first three, and zero the rest. */
typedef struct gtally_sample_rows {
    gtally_store *store;
    int64_t recording;
    gtally_map *pipelines; /* of run/import/pipelines.h */

    bool compiles_at_first_use; /* the driver of the rows that are being added */
    gtally_map commands;
    gtally_map uses; /* by the file's pipeline */
    gtally_map grids;
    uint64_t events;
} gtally_sample_rows;

void gtally_sample_rows_define_command(gtally_sample_rows *rows,
                                       const gtally_command_record *record);

/* Returns what is wrong with it, or NULL. */
const char *gtally_sample_rows_add(gtally_sample_rows *rows, const gtally_sample_row *row);

/* Writes the sums, and frees all. `events` stays. */
void gtally_sample_rows_finish(gtally_sample_rows *rows);

#endif
