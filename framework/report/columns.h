/* The columns of a run's rows other than its counters, for each grouping. */
#ifndef GTALLY_REPORT_COLUMNS_H
#define GTALLY_REPORT_COLUMNS_H

#include "print/printer.h"
#include "run/rows.h"
#include "util/arena.h"

enum { GTALLY_MAX_COLUMNS = 24 };

typedef struct gtally_row_columns {
    uint32_t count;
    uint32_t key_count; /* the first say what a row is about; the others describe its time */
    gtally_field fields[GTALLY_MAX_COLUMNS];
    uint8_t ids[GTALLY_MAX_COLUMNS];
} gtally_row_columns;

/* A table leaves out those that cannot tell this run's rows apart. `by` is not the default. */
void gtally_choose_columns(gtally_run *run, gtally_grouping by, gtally_row_columns *columns);

/* The cell of a column for a row of the query. Its text may be in `arena`, which says if memory ran
 * out, or be the run's latest label path. */
gtally_cell gtally_column_cell(gtally_run *run, const gtally_query *query,
                               const gtally_row_columns *columns, uint32_t column,
                               const gtally_row *row, gtally_arena *arena);

#endif
