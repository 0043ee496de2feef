/* Writes a table of numbers into the page, column by column, in compressed blocks that the page
 * unpacks only when a view needs them. page/data/table.js reads them, and has their format. */
#ifndef GTALLY_REPORT_HTML_COLUMNS_H
#define GTALLY_REPORT_HTML_COLUMNS_H

#include "run/sums.h"
#include "util/array.h"

#include <jansson.h>
#include <stdio.h>

typedef struct gtally_page_table {
    /* Set these before the first row. */
    FILE *out;
    uint32_t id;               /* unique within the page */
    const char *const *fields; /* the names of its plain columns, NULL-terminated */
    uint32_t value_count;

    uint64_t row_count;
    bool failed;
    GTALLY_ARRAY(double) cells; /* the unwritten rows */
} gtally_page_table;

/* All of a value but its number, as page/data/values.js reads it. */
static inline uint32_t gtally_page_value_state(gtally_value value)
{
    return (value.missing & UINT8_MAX) | (gtally_has_number(value) ? value.quality << 8 : 0);
}

/* NULL `values` are all missing. False when memory runs out, which finishing tells too. */
bool gtally_page_table_add(gtally_page_table *table, const double *fields,
                           const gtally_value *values);

/* Writes the last block, frees the table's memory, and returns what the page finds it by; NULL
 * when memory runs out. */
json_t *gtally_page_table_finish(gtally_page_table *table);

#endif
