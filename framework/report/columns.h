/* The columns that say what a row of a run is about, for each grouping. */
#ifndef GTALLY_REPORT_COLUMNS_H
#define GTALLY_REPORT_COLUMNS_H

#include "print/printer.h"
#include "run/rows.h"

enum { GTALLY_MAX_KEY_COLUMNS = 24 };

typedef struct gtally_key_columns {
    uint32_t count;
    gtally_field fields[GTALLY_MAX_KEY_COLUMNS];
    uint8_t ids[GTALLY_MAX_KEY_COLUMNS];
    char kind_text[64];
} gtally_key_columns;

/* A table leaves out those that cannot tell this run's rows apart. `by` is not the default. */
void gtally_choose_key_columns(const gtally_run *run, gtally_grouping by,
                               gtally_key_columns *columns);

/* One cell for each. They are valid until the next call. */
void gtally_fill_key_columns(gtally_run *run, gtally_key_columns *columns, const gtally_row *row,
                             gtally_cell *cells);

#endif
