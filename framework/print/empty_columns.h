/* A table's columns that say one and the same nothing in every row, and the line that names them.
 */
#ifndef GTALLY_PRINT_EMPTY_COLUMNS_H
#define GTALLY_PRINT_EMPTY_COLUMNS_H

#include "print/printer.h"

/* Cells, row by row, with one for each field. */
typedef struct gtally_cell_grid {
    const gtally_field *fields;
    uint32_t field_count;
    const gtally_cell *cells;
    size_t row_count;
} gtally_cell_grid;

/* Only a field with GTALLY_FIELD_HIDE_IF_EMPTY can be. Cells that are absent or do not apply make
 * no difference, and the others are all zero, or all missing for one reason. */
bool gtally_column_is_empty(const gtally_cell_grid *grid, uint32_t field);

/* Says which are empty and why, folded to `width`, after an empty line. A column of absent cells
 * goes unmentioned. False when memory runs out. */
bool gtally_print_empty_columns(const gtally_cell_grid *grid, size_t width, FILE *out);

#endif
