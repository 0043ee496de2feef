#include "report/compare/sheet.h"

#include "compare/phrases.h"
#include "compare/remarks_json.h"
#include "util/error.h"

#include <math.h>

enum {
    WORK,
    LEVEL,
    ADAPTER,
    LABEL,
    PIPELINE,
    COUNTER,
    UNIT,
    EXACT,
    BASE,
    NEW,
    BASE_MISSING,
    NEW_MISSING,
    CHANGE_IN_WORDS,
    CHANGE,
    CHANGE_PERCENT,
    MARGIN,
    NOISE,
    DETECTABLE,
    SHARED_COLUMNS
};

enum { FOR_SCRIPTS = GTALLY_FIELD_NOT_IN_TABLE, FOR_PEOPLE = GTALLY_FIELD_ONLY_IN_TABLE };

static const gtally_field shared_fields[SHARED_COLUMNS] = {
    [WORK] = {"work", GTALLY_FIELD_TEXT, FOR_PEOPLE, NULL},
    [LEVEL] = {"level", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [ADAPTER] = {"adapter", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [LABEL] = {"label", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [PIPELINE] = {"pipeline", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [COUNTER] = {"counter", GTALLY_FIELD_TEXT, 0, NULL},
    [UNIT] = {"unit", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [EXACT] = {"exact", GTALLY_FIELD_BOOLEAN, FOR_SCRIPTS, NULL},
    [BASE] = {"base", GTALLY_FIELD_NUMBER, 0, NULL},
    [NEW] = {"new", GTALLY_FIELD_NUMBER, 0, NULL},
    [BASE_MISSING] = {"base_missing", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [NEW_MISSING] = {"new_missing", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [CHANGE_IN_WORDS] = {"change", GTALLY_FIELD_TEXT, FOR_PEOPLE | GTALLY_FIELD_RIGHT, NULL},
    [CHANGE] = {"change", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
    [CHANGE_PERCENT] = {"change_percent", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
    [MARGIN] = {"margin", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
    [NOISE] = {"noise", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
    [DETECTABLE] = {"detectable", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
};

void gtally_sheet_open(gtally_sheet *sheet, const gtally_comparison *comparison,
                       const gtally_field *more_fields, uint32_t more_count, gtally_format format,
                       FILE *out)
{
    sheet->comparison = comparison;
    memcpy(mempcpy(sheet->fields, shared_fields, sizeof shared_fields), more_fields,
           more_count * sizeof *more_fields);
    sheet->params = (gtally_printer_params){.out = out,
                                            .format = format,
                                            .fields = sheet->fields,
                                            .field_count = SHARED_COLUMNS + more_count};
    sheet->status = gtally_printer_open(&sheet->params, &sheet->printer, &sheet->error);
}

static gtally_cell number(double value)
{
    return (gtally_cell){.value = {.number = value}, .absent = !isfinite(value)};
}

static void fill_measure(const gtally_sheet_row *row, gtally_cell *cells)
{
    const gtally_measure *measure = row->measure;
    cells[COUNTER] = (gtally_cell){.text = measure->counter};
    cells[UNIT] = (gtally_cell){.text = measure->unit};
    cells[EXACT] = (gtally_cell){.integer = measure->exact};
    for (int side = 0; side < GTALLY_SIDES; side++) {
        const gtally_value value = gtally_summary_value(&measure->sides[side]);
        cells[BASE + side] = (gtally_cell){.value = value, .unit = measure->unit};
        if (value.missing)
            cells[BASE_MISSING + side] = (gtally_cell){.text = gtally_missing_name(value.missing)};
    }
    if (!row->change)
        return;
    if (gtally_measure_has_both(measure)) {
        const double base = measure->sides[GTALLY_BASE].moments.mean;
        const double change = measure->sides[GTALLY_NEW].moments.mean - base;
        cells[CHANGE] = number(change);
        cells[CHANGE_PERCENT] = number(change * 100 / fabs(base));
    }
    if (row->change->bounded) {
        cells[MARGIN] = number(row->change->margin);
        cells[NOISE] = number(row->change->noise);
        cells[DETECTABLE] = number(row->detectable);
    }
}

void gtally_sheet_add(gtally_sheet *sheet, const gtally_sheet_row *row)
{
    if (sheet->status != GTALLY_OK)
        return;
    gtally_cell cells[GTALLY_MAX_SHEET_COLUMNS];
    for (uint32_t i = 0; i < sheet->params.field_count; i++)
        cells[i] =
            i < SHARED_COLUMNS ? (gtally_cell){.absent = true} : row->more[i - SHARED_COLUMNS];
    const gtally_item *item = row->item;
    if (item) {
        cells[LEVEL] = (gtally_cell){.text = gtally_grouping_name(item->level)};
        cells[ADAPTER] = (gtally_cell){.text = *item->adapter ? item->adapter : NULL};
        cells[LABEL] = (gtally_cell){.text = item->in_all_labels ? NULL : item->label};
        cells[PIPELINE] =
            (gtally_cell){.text = item->level == GTALLY_BY_PIPELINE ? item->name : NULL};
    }
    if (row->measure)
        fill_measure(row, cells);
    gtally_phrase work;
    if (item && sheet->params.format == GTALLY_FORMAT_TABLE) {
        work = gtally_work_phrase(sheet->comparison, item);
        cells[WORK] = (gtally_cell){.text = work.text};
        cells[CHANGE_IN_WORDS] = (gtally_cell){.text = row->change_in_words};
    }
    sheet->row_count++;
    sheet->status = gtally_printer_row(sheet->printer, cells, &sheet->error);
}

static void print_lines(const gtally_sheet *sheet, const gtally_remarks *remarks,
                        const char *last_line)
{
    FILE *out = sheet->params.out;
    if (sheet->row_count)
        putc('\n', out);
    for (size_t i = 0; i <= remarks->lines.count; i++) {
        gtally_print_text(out, i < remarks->lines.count ? remarks->lines.items[i] : last_line);
        putc('\n', out);
    }
}

gtally_status gtally_sheet_close(gtally_sheet *sheet, const gtally_remarks *remarks,
                                 const char *last_line, json_t *extra, gtally_error *error)
{
    if (sheet->status == GTALLY_OK && sheet->params.format == GTALLY_FORMAT_JSON &&
        json_object_update_new(extra, gtally_remarks_json(remarks, sheet->comparison)) != 0)
        sheet->status = GTALLY_FAIL_MEMORY(&sheet->error);
    if (sheet->status == GTALLY_OK)
        sheet->status = gtally_printer_finish(sheet->printer, extra, &sheet->error);
    if (sheet->status == GTALLY_OK && sheet->params.format == GTALLY_FORMAT_TABLE)
        print_lines(sheet, remarks, last_line);
    gtally_printer_destroy(sheet->printer);
    json_decref(extra);
    return sheet->status == GTALLY_OK
               ? GTALLY_OK
               : GTALLY_FAIL(error, sheet->status, "%s", sheet->error.message);
}
