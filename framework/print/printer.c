#include "print/format.h"
#include "util/array.h"
#include "util/error.h"

#include <errno.h>
#include <stdlib.h>

static const gtally_format_hooks *const formats[] = {
    [GTALLY_FORMAT_TABLE] = &gtally_table_format,
    [GTALLY_FORMAT_CSV] = &gtally_csv_format,
    [GTALLY_FORMAT_JSON] = &gtally_json_format,
};

gtally_status gtally_parse_format(const char *text, gtally_format *format, gtally_error *error)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(formats); i++) {
        if (strcmp(text, formats[i]->name) == 0) {
            *format = (gtally_format)i;
            return GTALLY_OK;
        }
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "'%s' is not a format: use table, csv or json",
                       text);
}

static gtally_status outcome(FILE *out, bool had_memory, gtally_error *error)
{
    if (ferror(out))
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot write the output: %s", strerror(errno));
    return had_memory ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static bool choose_fields(gtally_printer *printer, const gtally_printer_params *params)
{
    gtally_field *fields = calloc(params->field_count + 1, sizeof *fields);
    printer->params = *params;
    printer->params.fields = fields;
    printer->params.field_count = 0;
    printer->given_places = calloc(params->field_count + 1, sizeof *printer->given_places);
    printer->cells = calloc(params->field_count + 1, sizeof *printer->cells);
    if (!fields || !printer->given_places || !printer->cells)
        return false;

    const uint32_t hidden = params->format == GTALLY_FORMAT_TABLE ? GTALLY_FIELD_NOT_IN_TABLE
                                                                  : GTALLY_FIELD_ONLY_IN_TABLE;
    for (uint32_t i = 0; i < params->field_count; i++) {
        if (params->fields[i].flags & hidden)
            continue;
        printer->given_places[printer->params.field_count] = i;
        fields[printer->params.field_count++] = params->fields[i];
        printer->has_counters |= params->fields[i].type == GTALLY_FIELD_COUNTER;
    }
    return true;
}

gtally_status gtally_printer_open(const gtally_printer_params *params, gtally_printer **printer,
                                  gtally_error *error)
{
    gtally_printer *made = calloc(1, sizeof *made);
    if (!made || !choose_fields(made, params)) {
        gtally_printer_destroy(made);
        return GTALLY_FAIL_MEMORY(error);
    }
    made->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    gtally_status status =
        made->locale ? outcome(params->out, formats[params->format]->begin(made), error)
                     : GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                                   "the C library has no C.UTF-8 locale: install libc-bin");
    if (status == GTALLY_OK)
        *printer = made;
    else
        gtally_printer_destroy(made);
    return status;
}

gtally_status gtally_printer_row(gtally_printer *printer, const gtally_cell *cells,
                                 gtally_error *error)
{
    const gtally_printer_params *params = &printer->params;
    for (uint32_t i = 0; i < params->field_count; i++) {
        gtally_cell *cell = &printer->cells[i];
        *cell = cells[printer->given_places[i]];
        cell->absent |= params->fields[i].type == GTALLY_FIELD_TEXT && !cell->text;
    }
    locale_t before = uselocale(printer->locale);
    flockfile(params->out);
    const bool ok = formats[params->format]->row(printer, printer->cells);
    funlockfile(params->out);
    uselocale(before);
    printer->row_count++;
    return outcome(params->out, ok, error);
}

gtally_status gtally_printer_finish(gtally_printer *printer, json_t *extra, gtally_error *error)
{
    locale_t before = uselocale(printer->locale);
    const bool ok = formats[printer->params.format]->end(printer, extra);
    uselocale(before);
    fflush(printer->params.out);
    return outcome(printer->params.out, ok, error);
}

void gtally_printer_destroy(gtally_printer *printer)
{
    if (!printer)
        return;
    if (formats[printer->params.format]->release)
        formats[printer->params.format]->release(printer);
    if (printer->locale)
        freelocale(printer->locale);
    free((void *)printer->params.fields);
    free(printer->given_places);
    free(printer->cells);
    free(printer);
}

gtally_status gtally_print_json(FILE *out, const json_t *document, gtally_error *error)
{
    const bool ok = gtally_put_json(out, document, JSON_INDENT(2));
    putc('\n', out);
    fflush(out);
    return outcome(out, ok, error);
}
