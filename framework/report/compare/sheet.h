/* Rows that set a counter's two values side by side, as a table, CSV or JSON. `diff` and `check`
 * each add columns of their own.
 *
 *     open, row..., close */
#ifndef GTALLY_REPORT_COMPARE_SHEET_H
#define GTALLY_REPORT_COMPARE_SHEET_H

#include "compare/remarks.h"
#include "print/printer.h"

enum { GTALLY_MAX_SHEET_COLUMNS = 32 };

/* Starts zeroed. The first failure sticks, and closing returns it. */
typedef struct gtally_sheet {
    const gtally_comparison *comparison;
    gtally_field fields[GTALLY_MAX_SHEET_COLUMNS];
    gtally_printer_params params;
    gtally_printer *printer;
    uint64_t row_count;
    gtally_status status;
    gtally_error error;
} gtally_sheet;

void gtally_sheet_open(gtally_sheet *sheet, const gtally_comparison *comparison,
                       const gtally_field *more_fields, uint32_t more_count, gtally_format format,
                       FILE *out);

typedef struct gtally_sheet_row {
    const gtally_item *item;       /* NULL for a row about no work in particular */
    const gtally_measure *measure; /* likewise */
    const gtally_estimate *change; /* NULL if none was worked out */
    const char *change_in_words;
    double detectable;
    const gtally_cell *more;
} gtally_sheet_row;

void gtally_sheet_add(gtally_sheet *sheet, const gtally_sheet_row *row);

/* A table ends with the remarks' lines and `last_line`. JSON gets the remarks and the members of
 * `extra`, which is taken over and is NULL if memory ran out. */
gtally_status gtally_sheet_close(gtally_sheet *sheet, const gtally_remarks *remarks,
                                 const char *last_line, json_t *extra, gtally_error *error);

#endif
