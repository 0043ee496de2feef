#include "report/compare/print.h"

#include "compare/phrases.h"
#include "report/compare/sheet.h"

#include <inttypes.h>

typedef struct diff_printer {
    const gtally_diff_params *params;
    gtally_sheet sheet;
    gtally_remarks remarks;
    uint64_t counts[GTALLY_TREND_MISSING + 1];
} diff_printer;

static gtally_status print_difference(void *user_data, const gtally_difference *difference,
                                      gtally_error *error)
{
    (void)error;
    diff_printer *printer = user_data;
    const gtally_diff_params *params = printer->params;
    const gtally_item *item = difference->item;
    const gtally_measure *measure = difference->measure;
    const bool brief = params->format == GTALLY_FORMAT_TABLE && !params->all;
    if (params->level ? !(gtally_level_bits(params->level) & 1U << item->level)
                      : brief && item->parent && item->only_child)
        return GTALLY_OK;
    const bool compared = gtally_measure_has_both(measure);
    if (compared)
        gtally_remarks_observe(&printer->remarks, measure, &difference->change,
                               measure->sides[GTALLY_BASE].moments.mean,
                               difference->change.detectable);
    printer->counts[difference->trend]++;
    if (!brief || difference->trend != GTALLY_TREND_SAME)
        gtally_sheet_add(
            &printer->sheet,
            &(gtally_sheet_row){item, measure, compared ? &difference->change : NULL,
                                gtally_change_phrase(measure, &difference->change).text,
                                difference->change.detectable,
                                &(gtally_cell){.text = gtally_trend_name(difference->trend)}});
    return GTALLY_OK;
}

static gtally_phrase tally(const diff_printer *printer)
{
    gtally_phrase line = {""};
    for (size_t trend = 0; trend < GTALLY_COUNT_OF(printer->counts); trend++) {
        if (printer->counts[trend])
            line = gtally_phrase_of("%s%s%" PRIu64 " %s", line.text, *line.text ? ", " : "",
                                    printer->counts[trend], gtally_trend_name((gtally_trend)trend));
    }
    return *line.text ? line : (gtally_phrase){"nothing to compare"};
}

gtally_status gtally_print_differences(const gtally_comparison *comparison,
                                       const gtally_diff_params *params, FILE *out,
                                       gtally_error *error)
{
    static const gtally_field trend = {.name = "trend"};
    diff_printer printer = {.params = params};
    gtally_sheet *sheet = &printer.sheet;
    gtally_sheet_open(sheet, comparison, &trend, 1, params->format, out);
    gtally_visit_differences(comparison, print_difference, &printer, NULL);
    if (sheet->status == GTALLY_OK)
        sheet->status = gtally_remarks_write(&printer.remarks, comparison, &sheet->error);
    const gtally_status status =
        gtally_sheet_close(sheet, &printer.remarks, tally(&printer).text, json_object(), error);
    gtally_remarks_release(&printer.remarks);
    return status;
}
