/* One document, written a row at a time with a row on each line. */
#include "print/format.h"
#include "print/text.h"

#include <gputally/context.h>
#include <stdlib.h>

json_t *gtally_json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *gtally_json_with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *gtally_json_optional(const char *text)
{
    return text && *text ? gtally_json_text(text) : json_null();
}

static json_t *from_number(double number)
{
    return gtally_is_whole(number) ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *from_cell(gtally_field_type type, const gtally_cell *cell)
{
    if (cell->absent)
        return json_null();
    switch (type) {
    case GTALLY_FIELD_TEXT:
        return gtally_json_text(cell->text);
    case GTALLY_FIELD_INTEGER:
        return json_integer(cell->integer);
    case GTALLY_FIELD_BOOLEAN:
        return json_boolean(cell->integer);
    case GTALLY_FIELD_JSON:
        return json_incref(cell->json);
    default:
        return cell->value.missing ? json_null() : from_number(cell->value.number);
    }
}

json_t *gtally_quality_json(gtally_quality quality)
{
    json_t *names = json_array();
    for (; quality; quality &= quality - 1) {
        if (json_array_append_new(names, json_string(gtally_quality_name(quality & -quality)))) {
            json_decref(names);
            return NULL;
        }
    }
    return names;
}

/* row[group][name] = value, which is taken over. */
static bool set_in(json_t *row, const char *group, const char *name, json_t *value)
{
    if (!json_object_get(row, group))
        json_object_set_new(row, group, json_object());
    return json_object_set_new(json_object_get(row, group), name, value) == 0;
}

static bool add_counter(json_t *row, const char *name, const gtally_cell *cell)
{
    const gtally_value value = cell->value;
    const gtally_quality quality = gtally_number_quality(value);
    return set_in(row, "values", name, from_cell(GTALLY_FIELD_COUNTER, cell)) &&
           (!value.missing ||
            set_in(row, "missing", name, json_string(gtally_missing_name(value.missing)))) &&
           (!gtally_is_partial(value) || set_in(row, "partial", name, from_number(value.number))) &&
           (!quality || set_in(row, "quality", name, gtally_quality_json(quality)));
}

static bool fill_row(const gtally_printer *printer, const gtally_cell *cells, json_t *row)
{
    const json_t *keys = printer->state;
    bool ok = true;
    for (uint32_t i = 0; ok && i < printer->params.field_count; i++) {
        const gtally_field_type type = printer->params.fields[i].type;
        const char *key = json_string_value(json_array_get(keys, i));
        if (type != GTALLY_FIELD_COUNTER)
            ok = json_object_set_new_nocheck(row, key, from_cell(type, &cells[i])) == 0;
        else if (!cells[i].absent)
            ok = add_counter(row, key, &cells[i]);
    }
    return ok;
}

/* jansson hands over each stretch of a string that it does not escape in one piece. */
static int write_piece(const char *piece, size_t length, void *out)
{
    for (size_t i = 0; i < length; i++) {
        if (piece[i] == '\x7f' || gtally_starts_ci_command(piece + i, length - i))
            fprintf(out, "\\u%04x", (unsigned)piece[i]);
        else
            putc_unlocked(piece[i], out);
    }
    return 0;
}

bool gtally_put_json(FILE *out, const json_t *value, size_t flags)
{
    const size_t always = JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    return json_dump_callback(value, write_piece, out, always | flags) == 0;
}

static bool is_bare(const gtally_printer *printer)
{
    return printer->params.single && !printer->params.list_key;
}

static bool begin(gtally_printer *printer)
{
    const gtally_printer_params *params = &printer->params;
    json_t *keys = json_array();
    printer->state = keys;
    for (uint32_t i = 0; i < params->field_count; i++) {
        if (json_array_append_new(keys, gtally_json_text(params->fields[i].name)))
            return false;
    }
    if (is_bare(printer))
        putc('{', params->out);
    else
        fprintf(params->out, "{\"%s\": [", params->list_key ? params->list_key : "rows");
    return true;
}

static bool print_row(gtally_printer *printer, const gtally_cell *cells)
{
    json_t *row = json_object();
    if (!is_bare(printer))
        fputs(printer->row_count ? ",\n" : "\n", printer->params.out);
    const bool ok = row && fill_row(printer, cells, row) &&
                    gtally_put_json(printer->params.out, row, is_bare(printer) ? JSON_EMBED : 0);
    json_decref(row);
    return ok;
}

static bool end(gtally_printer *printer, json_t *extra)
{
    FILE *out = printer->params.out;
    if (!is_bare(printer))
        fputs("\n]", out);
    if (json_object_size(extra)) {
        fputs(",\n", out);
        if (!gtally_put_json(printer->params.out, extra, JSON_EMBED))
            return false;
    }
    fputs("}\n", out);
    return true;
}

static void release(gtally_printer *printer)
{
    json_decref(printer->state);
}

const gtally_format_hooks gtally_json_format = {"json", begin, print_row, end, release};
