/* report/html/page/data/history.js has the shape of the document that this makes. */
#include "trend/page.h"

#include "print/printer.h"
#include "report/html/contents.h"
#include "trend/wording.h"
#include "util/error.h"

#include <math.h>

static bool has_values(const gtally_history_figure *figure)
{
    for (size_t i = 0; i < figure->points.count; i++) {
        if (!figure->points.items[i].missing)
            return true;
    }
    return false;
}

/* Each finishes its table, and returns NULL when memory runs out. */
static json_t *write_points(gtally_page_contents *page, const gtally_run_history *history)
{
    static const char *const fields[] = {"figure", "run", NULL};
    gtally_page_table table = gtally_page_new_table(page, fields, 1);
    for (size_t i = 0; i < history->figures.count; i++) {
        const gtally_history_figure *figure = history->figures.items[i];
        const size_t count = has_values(figure) ? figure->points.count : 0;
        for (const gtally_history_point *point = figure->points.items;
             point < figure->points.items + count; point++) {
            /* Whole nanoseconds take half the room. */
            const double number = gtally_is_time(figure) ? round(point->number) : point->number;
            gtally_page_table_add(&table, (const double[]){figure->number, point->run},
                                  &(gtally_value){number, point->missing, point->quality});
        }
    }
    return gtally_page_table_finish(&table);
}

static json_t *write_figures(gtally_page_contents *page, const gtally_run_history *history)
{
    static const char *const fields[] = {"work", "counter", "unit", NULL};
    gtally_page_table table = gtally_page_new_table(page, fields, 0);
    for (size_t i = 0; i < history->figures.count; i++) {
        const gtally_history_figure *figure = history->figures.items[i];
        const double cells[] = {
            gtally_page_word(page, gtally_history_work_phrase(history, figure->work).text),
            gtally_page_word(page, figure->counter), gtally_page_word(page, figure->unit)};
        gtally_page_table_add(&table, cells, NULL);
    }
    return gtally_page_table_finish(&table);
}

static json_t *write_changes(gtally_page_contents *page, const gtally_history_changes *changes)
{
    static const char *const fields[] = {"figure", "kind",  "from", "to",        "before",
                                         "after",  "share", "also", "inherited", NULL};
    gtally_page_table table = gtally_page_new_table(page, fields, 0);
    for (size_t i = 0; i < changes->list.count; i++) {
        const gtally_history_change *change = &changes->list.items[i];
        const double cells[] = {
            change->figure->number, gtally_page_word(page, gtally_change_kind_name(change->kind)),
            change->from,           change->to,
            change->before,         change->after,
            change->total_share,    gtally_page_word(page, gtally_coincidence_phrase(change).text),
            change->is_inherited};
        gtally_page_table_add(&table, cells, NULL);
    }
    return gtally_page_table_finish(&table);
}

static json_t *describe_runs(const gtally_history_changes *changes)
{
    const gtally_history_run *runs = changes->history->runs.items;
    json_t *list = json_array();
    for (size_t i = 0; i < changes->history->runs.count; i++) {
        const gtally_history_change arrival = {
            .conditions =
                gtally_differing_conditions(&runs[i - (i > 0)].conditions, &runs[i].conditions) &
                ~changes->changing_conditions};
        list = gtally_json_append(
            list, json_pack("{so ss si ss ss}", "name", gtally_json_text(runs[i].name), "date",
                            runs[i].date, "setup", runs[i].setup, "adapter",
                            runs[i].conditions.texts[GTALLY_CONDITION_ADAPTER], "changed",
                            gtally_coincidence_phrase(&arrival).text));
    }
    return list;
}

static json_t *describe_history(gtally_page_contents *page, const void *subject)
{
    const gtally_history_changes *changes = subject;
    const gtally_run_history *history = changes->history;
    json_t *described =
        json_pack("{so sb so so}", "summary", gtally_json_text(gtally_changes_phrase(changes).text),
                  "perFrame", history->is_per_frame, "notes", gtally_history_notes(changes), "runs",
                  describe_runs(changes));
    described = gtally_json_with(described, "figures", write_figures(page, history));
    described = gtally_json_with(described, "points", write_points(page, history));
    described = gtally_json_with(described, "changes", write_changes(page, changes));
    return json_pack("{so}", "history", described);
}

gtally_status gtally_report_changes_html(const gtally_history_changes *changes, FILE *out,
                                         gtally_error *error)
{
    const gtally_run_history *history = changes->history;
    const gtally_phrase name = gtally_phrase_of("%s to %s", history->runs.items[0].name,
                                                history->runs.items[history->runs.count - 1].name);
    const gtally_html_params params = {
        .name = name.text, .describe = describe_history, .subject = changes};
    return gtally_report_html(NULL, &params, out, error);
}
