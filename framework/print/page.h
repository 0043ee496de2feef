/* Lays out one page of a table with libsmartcols. */
#ifndef GTALLY_PRINT_PAGE_H
#define GTALLY_PRINT_PAGE_H

#include "print/printer.h"

typedef struct gtally_table_page {
    FILE *out;
    const gtally_field *fields;
    uint32_t field_count;
    const char *const *headings; /* one for each field; NULL for none */
    const char **texts;          /* the cells, row by row, all safe for a terminal */
    size_t row_count;
} gtally_table_page;

/* The terminal's, or 100 columns. */
size_t gtally_page_width(FILE *out);

/* A page with counters that is too wide gets shorter names and two-line headings, and then is cut
 * into parts that each repeat the key fields. It leaves `texts` unusable. False when memory runs
 * out. */
bool gtally_page_print(const gtally_table_page *page);

#endif
