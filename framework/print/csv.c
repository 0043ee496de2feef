/* RFC 4180, with line feeds. */
#include "print/format.h"
#include "print/text.h"

#include <gputally/context.h>
#include <inttypes.h>

static void put_escaped(FILE *out, const char *text)
{
    gtally_put_line_start(out, &text);
    while (*text) {
        if (*text == '"')
            putc('"', out);
        if (*text == '\n') {
            putc(*text++, out);
            gtally_put_line_start(out, &text);
        } else {
            gtally_put_character(out, &text);
        }
    }
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void put_guard(FILE *out, const char *text)
{
    const char first = text[strspn(text, " \n")];
    if (first && strchr("=+-@", first))
        putc('\'', out);
}

static void put_text(FILE *out, const char *text)
{
    const char *quote = strpbrk(text, ",;\"\n") ? "\"" : "";
    fputs(quote, out);
    put_guard(out, text);
    put_escaped(out, text);
    fputs(quote, out);
}

static bool needs_note(const gtally_field *field, const gtally_cell *cell)
{
    return field->type == GTALLY_FIELD_COUNTER && !cell->absent &&
           (cell->value.missing || cell->value.quality);
}

static void put_note(FILE *out, const char *name, gtally_value value)
{
    put_guard(out, name);
    put_escaped(out, name);
    putc(':', out);
    if (value.missing)
        fprintf(out, " %s", gtally_missing_name(value.missing));
    if (gtally_is_partial(value)) {
        fputs(" partial=", out);
        gtally_put_number(out, value.number);
    }
    for (gtally_quality rest = gtally_number_quality(value); rest; rest &= rest - 1)
        fprintf(out, " %s", gtally_quality_name(rest & -rest));
}

static void put_notes(const gtally_printer_params *params, const gtally_cell *cells)
{
    bool opened = false;
    for (uint32_t i = 0; i < params->field_count; i++) {
        if (!needs_note(&params->fields[i], &cells[i]))
            continue;
        fputs(opened ? "; " : "\"", params->out);
        opened = true;
        put_note(params->out, params->fields[i].name, cells[i].value);
    }
    if (opened)
        putc('"', params->out);
}

static void put_cell(FILE *out, gtally_field_type type, const gtally_cell *cell)
{
    if (type == GTALLY_FIELD_TEXT)
        put_text(out, cell->text);
    else if (type == GTALLY_FIELD_INTEGER)
        fprintf(out, "%" PRId64, cell->integer);
    else if (type == GTALLY_FIELD_BOOLEAN)
        fputs(cell->integer ? "true" : "false", out);
    else if (!cell->value.missing)
        gtally_put_number(out, cell->value.number);
}

static bool print_headings(gtally_printer *printer)
{
    const gtally_printer_params *params = &printer->params;
    for (uint32_t i = 0; i < params->field_count; i++) {
        if (i)
            putc(',', params->out);
        put_text(params->out, params->fields[i].name);
    }
    fputs(printer->has_counters ? ",notes\n" : "\n", params->out);
    return true;
}

static bool print_row(gtally_printer *printer, const gtally_cell *cells)
{
    const gtally_printer_params *params = &printer->params;
    for (uint32_t i = 0; i < params->field_count; i++) {
        if (i)
            putc(',', params->out);
        if (!cells[i].absent)
            put_cell(params->out, params->fields[i].type, &cells[i]);
    }
    if (printer->has_counters) {
        putc(',', params->out);
        put_notes(params, cells);
    }
    putc('\n', params->out);
    return true;
}

static bool end(gtally_printer *printer, json_t *extra)
{
    (void)printer;
    (void)extra;
    return true;
}

const gtally_format_hooks gtally_csv_format = {"csv", print_headings, print_row, end, NULL};
