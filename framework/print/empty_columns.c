#include "print/empty_columns.h"

#include "print/text.h"

#include <gputally/context.h>
#include <stdlib.h>
#include <string.h>

typedef struct emptiness {
    enum { FILLED, ABSENT, NOT_APPLICABLE, ZERO, MISSING } state;
    gtally_missing reason;  /* of MISSING */
    gtally_quality quality; /* of ZERO */
} emptiness;

static emptiness of_cell(const gtally_field *field, const gtally_cell *cell)
{
    const gtally_value value = cell->value;
    if (cell->absent)
        return (emptiness){.state = ABSENT};
    if (field->type == GTALLY_FIELD_TEXT || gtally_is_partial(value))
        return (emptiness){.state = FILLED};
    if (value.missing == GTALLY_MISSING_NOT_APPLICABLE)
        return (emptiness){.state = NOT_APPLICABLE};
    if (value.missing)
        return (emptiness){MISSING, .reason = value.missing};
    /* The first of a unit's words is a finding like the others. */
    const bool is_word = field->unit && strchr(field->unit, '|');
    return (emptiness){value.number == 0 && !is_word ? ZERO : FILLED, .quality = value.quality};
}

static emptiness of_column(const gtally_cell_grid *grid, uint32_t index)
{
    const gtally_field *field = &grid->fields[index];
    emptiness column = {.state = field->flags & GTALLY_FIELD_HIDE_IF_EMPTY ? ABSENT : FILLED};
    for (size_t row = 0; column.state != FILLED && row < grid->row_count; row++) {
        const emptiness cell = of_cell(field, &grid->cells[row * grid->field_count + index]);
        if (cell.state == FILLED ||
            (cell.state >= ZERO && column.state >= ZERO && cell.reason != column.reason))
            column.state = FILLED;
        else if (cell.state > column.state)
            column = cell;
        else
            column.quality |= cell.quality;
    }
    return column;
}

bool gtally_column_is_empty(const gtally_cell_grid *grid, uint32_t field)
{
    return of_column(grid, field).state != FILLED;
}

static void put_cause(FILE *out, emptiness cause)
{
    if (cause.state == MISSING)
        fprintf(out, " (missing: %s)", gtally_missing_text(cause.reason));
    else if (cause.state == NOT_APPLICABLE)
        fputs(" (does not apply to this work)", out);
    else
        fprintf(out, " (zero%s%s)", cause.quality ? ", " : "",
                gtally_quality_in_words(cause.quality).text);
}

/* Each cause once, after all the columns that have it. Clears `columns`. */
static void put_list(const gtally_cell_grid *grid, emptiness *columns, FILE *out)
{
    const char *separator = "hidden: ";
    for (uint32_t first = 0; first < grid->field_count; first++) {
        const emptiness cause = columns[first];
        if (cause.state <= ABSENT)
            continue;
        for (uint32_t i = first; i < grid->field_count; i++) {
            if (columns[i].state != cause.state || columns[i].reason != cause.reason ||
                columns[i].quality != cause.quality)
                continue;
            fputs(i == first ? separator : ", ", out);
            gtally_print_text(out, grid->fields[i].name);
            columns[i].state = ABSENT;
        }
        put_cause(out, cause);
        separator = "; ";
    }
}

bool gtally_print_empty_columns(const gtally_cell_grid *grid, size_t width, FILE *out)
{
    char *list = NULL;
    size_t length = 0;
    emptiness *columns = calloc(grid->field_count + 1, sizeof *columns);
    FILE *text = columns ? open_memstream(&list, &length) : NULL;
    for (uint32_t i = 0; text && i < grid->field_count; i++)
        columns[i] = of_column(grid, i);
    if (text)
        put_list(grid, columns, text);
    const bool ok = text && fclose(text) == 0 && list;
    if (ok && length) {
        putc('\n', out);
        gtally_put_paragraph(out, list, 0, 2, width);
    }
    free(list);
    free(columns);
    return ok;
}
