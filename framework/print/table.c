/* Tables for people. Rows are kept until a page is full, and each page has its headings. */
#include "print/empty_columns.h"
#include "print/format.h"
#include "print/legend.h"
#include "print/page.h"
#include "print/text.h"
#include "util/arena.h"
#include "util/array.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

/* With more counters than this, a table that may be turned is. */
enum { PAGE_CELLS = 50000, MOST_COUNTERS_ACROSS = 10 };

typedef struct paged_table {
    GTALLY_ARRAY(gtally_cell) cells; /* of the page */
    size_t row_count;
    gtally_arena arena; /* its texts */
    FILE *text;         /* the one being written */
    char *buffer;
    size_t buffer_bytes;
    GTALLY_ARRAY(gtally_field) fields; /* of the table being laid out */
    GTALLY_ARRAY(const char *) texts;  /* its headings, then its rows */
    bool lacks_memory;
    bool printed_a_page;
    gtally_legend legend;
} paged_table;

static void add_field(paged_table *table, gtally_field field)
{
    table->lacks_memory |= !GTALLY_APPEND(&table->fields, field);
}

static void end_text(paged_table *table)
{
    const char *text = fflush(table->text) || ferror(table->text)
                           ? NULL
                           : gtally_arena_slice(&table->arena, table->buffer, table->buffer_bytes);
    table->lacks_memory |= !text || !GTALLY_APPEND(&table->texts, text);
    rewind(table->text);
}

static const char *unit_to_name(const gtally_field *field)
{
    const bool is_in_cells = (field->flags & GTALLY_FIELD_SCALE) && gtally_is_bytes(field->unit);
    return gtally_unit_needs_naming(field->unit) && !is_in_cells ? field->unit : "";
}

static void add_heading(paged_table *table, const gtally_field *field)
{
    gtally_print_text(table->text, field->name);
    if (*unit_to_name(field)) {
        fputs(" (", table->text);
        gtally_print_text(table->text, field->unit);
        putc(')', table->text);
    }
    end_text(table);
}

static void add_cell(paged_table *table, const gtally_field *field, const gtally_cell *cell)
{
    if (cell->absent) {
        end_text(table);
        return;
    }
    if (field->type == GTALLY_FIELD_TEXT) {
        fprintf(table->text, "%*s", (int)cell->indent * 2, "");
        gtally_print_text(table->text, cell->text);
    } else if (field->type == GTALLY_FIELD_INTEGER) {
        fprintf(table->text, "%" PRId64, cell->integer);
    } else if (field->type == GTALLY_FIELD_BOOLEAN) {
        fputs(cell->integer ? "yes" : "no", table->text);
    } else {
        gtally_legend_put_value(
            &table->legend, table->text, cell->value, cell->unit ? cell->unit : field->unit,
            field->flags & GTALLY_FIELD_SCALE ? gtally_put_scaled : gtally_put_quantity);
    }
    end_text(table);
}

/* Prints the fields and texts that were added, and forgets them. */
static bool lay_out(paged_table *table, bool has_headings, FILE *out)
{
    const size_t count = table->fields.count;
    const size_t lines = count ? table->texts.count / count : 0;
    table->fields.count = table->texts.count = 0;
    if (table->lacks_memory)
        return false;
    const char **texts = table->texts.items;
    return !lines || gtally_page_print(&(gtally_table_page){
                         out, table->fields.items, (uint32_t)count, has_headings ? texts : NULL,
                         has_headings ? texts + count : texts, lines - has_headings});
}

/* A single row lists its fields downwards, where there is room for a measured count's digits. */
static bool print_single(paged_table *table, const gtally_cell_grid *grid, FILE *out)
{
    add_field(table, (gtally_field){.type = GTALLY_FIELD_TEXT});
    add_field(table, (gtally_field){.type = GTALLY_FIELD_NUMBER});
    add_field(table, (gtally_field){.type = GTALLY_FIELD_TEXT});
    for (uint32_t i = 0; i < grid->field_count; i++) {
        gtally_field field = grid->fields[i];
        const gtally_cell *cell = &grid->cells[i];
        if (cell->absent && (field.flags & GTALLY_FIELD_HIDE_IF_EMPTY))
            continue;
        if (!(cell->value.quality & GTALLY_ESTIMATED) && !gtally_is_bytes(field.unit))
            field.flags &= ~GTALLY_FIELD_SCALE;
        gtally_print_text(table->text, field.name);
        end_text(table);
        add_cell(table, &field, cell);
        gtally_print_text(table->text, unit_to_name(&field));
        end_text(table);
    }
    return lay_out(table, false, out);
}

typedef enum placing { HIDDEN, ACROSS, DOWN } placing;

/* Returns whether any goes down. The first counter never does. */
static bool place_fields(const gtally_cell_grid *grid, bool may_turn, placing *places)
{
    uint32_t counters = 0;
    for (uint32_t i = 0; i < grid->field_count; i++) {
        places[i] = gtally_column_is_empty(grid, i) ? HIDDEN : ACROSS;
        counters += places[i] == ACROSS && grid->fields[i].type == GTALLY_FIELD_COUNTER;
    }
    if (!may_turn || counters <= MOST_COUNTERS_ACROSS)
        return false;
    for (uint32_t i = grid->field_count - 1; counters > 1; i--) {
        if (places[i] == ACROSS && grid->fields[i].type == GTALLY_FIELD_COUNTER) {
            places[i] = DOWN;
            counters--;
        }
    }
    return true;
}

/* The first `numbered_rows` get the numbers by which print_down knows them. */
static bool print_across(paged_table *table, const gtally_cell_grid *grid, const placing *places,
                         size_t numbered_rows, FILE *out)
{
    static const gtally_field numbers = {"#", GTALLY_FIELD_INTEGER, GTALLY_FIELD_KEY, NULL};
    if (numbered_rows)
        add_field(table, numbers);
    for (uint32_t i = 0; i < grid->field_count; i++) {
        if (places[i] == ACROSS)
            add_field(table, grid->fields[i]);
    }
    for (size_t i = 0; i < table->fields.count; i++)
        add_heading(table, &table->fields.items[i]);
    for (size_t row = 0; row < grid->row_count; row++) {
        if (numbered_rows)
            add_cell(table, &numbers,
                     &(gtally_cell){.integer = (int64_t)row + 1, .absent = row >= numbered_rows});
        for (uint32_t i = 0; i < grid->field_count; i++) {
            if (places[i] == ACROSS)
                add_cell(table, &grid->fields[i], &grid->cells[row * grid->field_count + i]);
        }
    }
    return lay_out(table, true, out);
}

/* A line for each counter, and a column for each of the first `rows`. */
static bool print_down(paged_table *table, const gtally_cell_grid *grid, const placing *places,
                       size_t rows, FILE *out)
{
    static const gtally_field names = {"counter", GTALLY_FIELD_TEXT, GTALLY_FIELD_KEY, NULL};
    add_field(table, names);
    add_heading(table, &names);
    for (size_t row = 0; row < rows; row++) {
        add_field(table, (gtally_field){.type = GTALLY_FIELD_COUNTER});
        fprintf(table->text, "#%zu", row + 1);
        end_text(table);
    }
    for (uint32_t i = 0; i < grid->field_count; i++) {
        if (places[i] != DOWN)
            continue;
        add_heading(table, &grid->fields[i]);
        for (size_t row = 0; row < rows; row++)
            add_cell(table, &grid->fields[i], &grid->cells[row * grid->field_count + i]);
    }
    putc('\n', out);
    return lay_out(table, true, out);
}

static bool print_rows(paged_table *table, const gtally_cell_grid *grid,
                       const gtally_printer_params *params)
{
    FILE *out = params->out;
    placing *places = GTALLY_ARENA_NEW(&table->arena, placing, grid->field_count);
    if (!places)
        return false;
    const size_t turned = place_fields(grid, params->turned_rows > 0, places)
                              ? MIN(params->turned_rows, grid->row_count)
                              : 0;
    if (!print_across(table, grid, places, turned, out) ||
        (turned && !print_down(table, grid, places, turned, out)))
        return false;
    if (turned && turned < grid->row_count)
        fprintf(out, "%s\n", params->unturned_hint);
    return gtally_print_empty_columns(grid, gtally_page_width(out), out);
}

static bool print_page(gtally_printer *printer)
{
    const gtally_printer_params *params = &printer->params;
    paged_table *table = printer->state;
    const gtally_cell_grid grid = {params->fields, params->field_count, table->cells.items,
                                   table->row_count};
    if (table->printed_a_page)
        putc('\n', params->out);
    const bool ok =
        params->single ? print_single(table, &grid, params->out) : print_rows(table, &grid, params);
    table->printed_a_page = true;
    table->cells.count = table->row_count = 0;
    gtally_arena_release(&table->arena);
    return ok;
}

static bool begin(gtally_printer *printer)
{
    paged_table *table = calloc(1, sizeof *table);
    printer->state = table;
    if (table)
        table->text = open_memstream(&table->buffer, &table->buffer_bytes);
    return table && table->text;
}

static bool add_row(gtally_printer *printer, const gtally_cell *cells)
{
    const gtally_printer_params *params = &printer->params;
    paged_table *table = printer->state;
    if (!GTALLY_RESERVE(&table->cells, params->field_count))
        return false;
    for (uint32_t i = 0; i < params->field_count; i++) {
        gtally_cell *kept = &table->cells.items[table->cells.count++];
        *kept = cells[i];
        if (!kept->absent) {
            kept->text = gtally_arena_text(&table->arena, kept->text);
            kept->unit = gtally_arena_text(&table->arena, kept->unit);
        }
    }
    table->row_count++;
    return !table->arena.failed && (table->cells.count < PAGE_CELLS || print_page(printer));
}

static bool end(gtally_printer *printer, json_t *extra)
{
    (void)extra;
    const paged_table *table = printer->state;
    if (table->cells.count && !print_page(printer))
        return false;
    gtally_legend_print(&table->legend, printer->params.out);
    return true;
}

static void release(gtally_printer *printer)
{
    paged_table *table = printer->state;
    if (!table)
        return;
    if (table->text)
        fclose(table->text);
    free(table->buffer);
    free(table->cells.items);
    free(table->fields.items);
    free(table->texts.items);
    gtally_arena_release(&table->arena);
    free(table);
}

const gtally_format_hooks gtally_table_format = {"table", begin, add_row, end, release};
