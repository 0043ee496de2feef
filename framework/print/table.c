/* Tables for people. Rows are kept as text until a page is full, and each page has its headings. */
#include "print/format.h"
#include "print/legend.h"
#include "print/page.h"
#include "print/text.h"
#include "util/array.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PAGE_CELLS = 50000 };

/* A page's texts, one after another with a NUL after each. The headings come first. */
typedef struct paged_table {
    FILE *texts;
    char *buffer;
    size_t buffer_bytes;
    size_t text_count;
    bool printed_a_page;
    gtally_legend legend;
} paged_table;

/* A single row is turned on its side, and has these for its fields. */
static const gtally_field sideways[] = {
    {.type = GTALLY_FIELD_TEXT}, {.type = GTALLY_FIELD_NUMBER}, {.type = GTALLY_FIELD_TEXT}};

static void end_text(paged_table *table)
{
    putc('\0', table->texts);
    table->text_count++;
}

static void add_heading(paged_table *table, const gtally_field *field)
{
    gtally_print_text(table->texts, field->name);
    if (gtally_unit_needs_naming(field->unit)) {
        fputs(" (", table->texts);
        gtally_print_text(table->texts, field->unit);
        putc(')', table->texts);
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
        fprintf(table->texts, "%*s", (int)cell->indent * 2, "");
        gtally_print_text(table->texts, cell->text);
    } else if (field->type == GTALLY_FIELD_INTEGER) {
        fprintf(table->texts, "%" PRId64, cell->integer);
    } else if (field->type == GTALLY_FIELD_BOOLEAN) {
        fputs(cell->integer ? "yes" : "no", table->texts);
    } else {
        gtally_legend_put_value(&table->legend, table->texts, cell->value,
                                cell->unit ? cell->unit : field->unit);
    }
    end_text(table);
}

static void add_sideways(paged_table *table, const gtally_field *field, const gtally_cell *cell)
{
    gtally_print_text(table->texts, field->name);
    end_text(table);
    add_cell(table, field, cell);
    gtally_print_text(table->texts, gtally_unit_needs_naming(field->unit) ? field->unit : "");
    end_text(table);
}

static bool print_page(gtally_printer *printer)
{
    const gtally_printer_params *params = &printer->params;
    paged_table *table = printer->state;
    if (fflush(table->texts) || ferror(table->texts))
        return false;
    char **texts = calloc(table->text_count + 1, sizeof *texts);
    if (!texts)
        return false;
    char *text = table->buffer;
    for (size_t i = 0; i < table->text_count; i++, text += strlen(text) + 1)
        texts[i] = text;

    gtally_table_page page = {params->out, sideways, GTALLY_COUNT_OF(sideways),
                              NULL,        texts,    table->text_count / GTALLY_COUNT_OF(sideways)};
    if (!params->single) {
        const uint32_t count = params->field_count;
        page = (gtally_table_page){params->out, params->fields, count,
                                   texts,       texts + count,  table->text_count / count - 1};
    }
    if (table->printed_a_page)
        putc('\n', params->out);
    const bool ok = gtally_page_print(&page);
    free(texts);
    table->printed_a_page = true;
    table->text_count = 0;
    rewind(table->texts);
    return ok;
}

static bool begin(gtally_printer *printer)
{
    paged_table *table = calloc(1, sizeof *table);
    printer->state = table;
    if (table)
        table->texts = open_memstream(&table->buffer, &table->buffer_bytes);
    return table && table->texts;
}

static bool add_row(gtally_printer *printer, const gtally_cell *cells)
{
    const gtally_printer_params *params = &printer->params;
    paged_table *table = printer->state;
    if (!params->single && table->text_count == 0) {
        for (uint32_t i = 0; i < params->field_count; i++)
            add_heading(table, &params->fields[i]);
    }
    for (uint32_t i = 0; i < params->field_count; i++)
        (params->single ? add_sideways : add_cell)(table, &params->fields[i], &cells[i]);
    return table->text_count < PAGE_CELLS || print_page(printer);
}

static bool end(gtally_printer *printer, json_t *extra)
{
    (void)extra;
    const paged_table *table = printer->state;
    if (table->text_count && !print_page(printer))
        return false;
    gtally_legend_print(&table->legend, printer->params.out);
    return true;
}

static void release(gtally_printer *printer)
{
    paged_table *table = printer->state;
    if (table && table->texts) {
        fclose(table->texts);
        free(table->buffer);
    }
    free(table);
}

const gtally_format_hooks gtally_table_format = {"table", begin, add_row, end, release};
