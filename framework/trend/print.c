#include "trend/print.h"

#include "print/markdown.h"
#include "trend/wording.h"
#include "util/error.h"

#include <math.h>

/* Of times, and again of other counters. */
enum { MOST_ROWS = 15 };

enum {
    KIND,
    PLACE,
    WORK,
    LEVEL,
    ADAPTER,
    LABEL,
    PIPELINE,
    COUNTER,
    UNIT,
    EXACT,
    FROM_RUN,
    TO_RUN,
    BEFORE,
    AFTER,
    CHANGE_IN_WORDS,
    SHARE_IN_WORDS,
    CHANGE,
    CHANGE_PERCENT,
    TOTAL_PERCENT,
    INHERITED,
    ALSO_CHANGED,
    COLUMNS
};

enum { FOR_SCRIPTS = GTALLY_FIELD_NOT_IN_TABLE, FOR_PEOPLE = GTALLY_FIELD_ONLY_IN_TABLE };

static const gtally_field fields[COLUMNS] = {
    [KIND] = {"kind", GTALLY_FIELD_TEXT, 0, NULL},
    [PLACE] = {"run", GTALLY_FIELD_TEXT, FOR_PEOPLE, NULL},
    [WORK] = {"work", GTALLY_FIELD_TEXT, FOR_PEOPLE | GTALLY_FIELD_KEY, NULL},
    [LEVEL] = {"level", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [ADAPTER] = {"adapter", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [LABEL] = {"label", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [PIPELINE] = {"pipeline", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [COUNTER] = {"counter", GTALLY_FIELD_TEXT, 0, NULL},
    [UNIT] = {"unit", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [EXACT] = {"exact", GTALLY_FIELD_BOOLEAN, FOR_SCRIPTS, NULL},
    [FROM_RUN] = {"from_run", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [TO_RUN] = {"to_run", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL},
    [BEFORE] = {"before", GTALLY_FIELD_NUMBER, 0, NULL},
    [AFTER] = {"after", GTALLY_FIELD_NUMBER, 0, NULL},
    [CHANGE_IN_WORDS] = {"change", GTALLY_FIELD_TEXT, FOR_PEOPLE | GTALLY_FIELD_RIGHT, NULL},
    [SHARE_IN_WORDS] = {"of total", GTALLY_FIELD_TEXT, FOR_PEOPLE | GTALLY_FIELD_RIGHT, NULL},
    [CHANGE] = {"change", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
    [CHANGE_PERCENT] = {"change_percent", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
    [TOTAL_PERCENT] = {"total_percent", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, NULL},
    [INHERITED] = {"inherited", GTALLY_FIELD_BOOLEAN, FOR_SCRIPTS, NULL},
    [ALSO_CHANGED] = {"also_changed", GTALLY_FIELD_TEXT, 0, NULL},
};

/* Goes through the changes that are to be shown. */
typedef struct change_cursor {
    const gtally_history_changes *changes;
    gtally_trend_params params;
    size_t next;
    const gtally_history_change *shown[2][MOST_ROWS]; /* of other counters, and of times */
    size_t shown_counts[2];
    size_t hidden;
} change_cursor;

/* One more draw changes every count of its work, and the costliest stands for them all. */
static bool find_room(change_cursor *cursor, const gtally_history_change *change)
{
    const bool is_time = gtally_is_time(change->figure);
    const gtally_history_change **shown = cursor->shown[is_time];
    size_t *count = &cursor->shown_counts[is_time];
    for (size_t i = 0; i < *count; i++) {
        if (shown[i]->figure->work == change->figure->work && shown[i]->to == change->to &&
            shown[i]->kind == change->kind)
            return false;
    }
    if (*count == MOST_ROWS)
        return false;
    shown[(*count)++] = change;
    return true;
}

static const gtally_history_change *next_change(change_cursor *cursor)
{
    const gtally_trend_params *params = &cursor->params;
    while (cursor->next < cursor->changes->list.count) {
        const gtally_history_change *change = &cursor->changes->list.items[cursor->next++];
        if (params->level ? !(gtally_level_bits(params->level) & 1U << change->figure->work->level)
                          : change->is_inherited && !params->all)
            continue;
        if (find_room(cursor, change) || params->all)
            return change;
        cursor->hidden++;
    }
    return NULL;
}

static double share_of(const gtally_history_change *change)
{
    return (change->after - change->before) / fabs(change->before);
}

static gtally_cell number(double value, const char *unit)
{
    return (gtally_cell){.value = {.number = value}, .unit = unit, .absent = !isfinite(value)};
}

static gtally_status print_row(gtally_printer *printer, const gtally_run_history *history,
                               const gtally_history_change *change, gtally_error *error)
{
    const gtally_history_figure *figure = change->figure;
    const gtally_history_work *work = figure->work;
    const gtally_phrase phrases[] = {
        gtally_change_place_phrase(history, change), gtally_history_work_phrase(history, work),
        gtally_signed_share_phrase(share_of(change)),
        gtally_signed_share_phrase(change->total_share), gtally_coincidence_phrase(change)};
    const gtally_cell cells[COLUMNS] = {
        [KIND] = {.text = gtally_change_kind_name(change->kind)},
        [PLACE] = {.text = phrases[0].text},
        [WORK] = {.text = phrases[1].text},
        [LEVEL] = {.text = gtally_grouping_name(work->level)},
        [ADAPTER] = {.text = *work->adapter ? work->adapter : NULL},
        [LABEL] = {.text = work->label},
        [PIPELINE] = {.text = work->level == GTALLY_BY_PIPELINE ? work->name : NULL},
        [COUNTER] = {.text = figure->counter},
        [UNIT] = {.text = figure->unit},
        [EXACT] = {.integer = change->exact},
        [FROM_RUN] = {.text = history->runs.items[change->from].name},
        [TO_RUN] = {.text = history->runs.items[change->to].name},
        [BEFORE] = number(change->before, figure->unit),
        [AFTER] = number(change->after, figure->unit),
        [CHANGE_IN_WORDS] = {.text = phrases[2].text},
        [SHARE_IN_WORDS] = {.text = phrases[3].text},
        [CHANGE] = number(change->after - change->before, figure->unit),
        [CHANGE_PERCENT] = number(100 * share_of(change), NULL),
        [TOTAL_PERCENT] = number(100 * change->total_share, NULL),
        [INHERITED] = {.integer = change->is_inherited},
        [ALSO_CHANGED] = {.text = *phrases[4].text ? phrases[4].text : NULL},
    };
    return gtally_printer_row(printer, cells, error);
}

static json_t *describe_history(const gtally_history_changes *changes)
{
    const gtally_run_history *history = changes->history;
    json_t *runs = json_array();
    for (size_t i = 0; i < history->runs.count; i++) {
        const gtally_history_run *run = &history->runs.items[i];
        runs = gtally_json_append(
            runs, json_pack("{so so ss si sf ss ss}", "name", gtally_json_text(run->name), "path",
                            gtally_json_text(run->path), "date", run->date, "repeats", run->repeats,
                            "frames", run->conditions.frames, "adapter",
                            run->conditions.texts[GTALLY_CONDITION_ADAPTER], "driver",
                            run->conditions.texts[GTALLY_CONDITION_DRIVER]));
    }
    json_t *omitted = json_array();
    for (size_t i = 0; i < history->omitted.count; i++)
        omitted = gtally_json_append(
            omitted, json_pack("{so so}", "path", gtally_json_text(history->omitted.items[i].path),
                               "reason", gtally_json_text(history->omitted.items[i].reason)));
    return json_pack("{ss sf sb so so so}", "method", GTALLY_TREND_METHOD, "false_alarm",
                     GTALLY_FALSE_ALARM, "per_frame", history->is_per_frame, "runs", runs,
                     "left_out", omitted, "notes", gtally_history_notes(changes));
}

static gtally_phrase last_line(const change_cursor *cursor)
{
    const gtally_phrase line = gtally_changes_phrase(cursor->changes);
    return cursor->hidden ? gtally_phrase_of("%s (--all shows %zu more)", line.text, cursor->hidden)
                          : line;
}

static void print_lines(const change_cursor *cursor, const json_t *notes, FILE *out)
{
    if (cursor->shown_counts[0] || cursor->shown_counts[1])
        putc('\n', out);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        gtally_print_text(out, json_string_value(json_array_get(notes, i)));
        putc('\n', out);
    }
    gtally_print_text(out, last_line(cursor).text);
    putc('\n', out);
}

gtally_status gtally_print_changes(const gtally_history_changes *changes,
                                   const gtally_trend_params *params, gtally_format format,
                                   FILE *out, gtally_error *error)
{
    json_t *history = describe_history(changes);
    if (!history)
        return GTALLY_FAIL_MEMORY(error);
    change_cursor cursor = {changes, .params = *params};
    cursor.params.all |= format != GTALLY_FORMAT_TABLE;
    const gtally_printer_params printing = {
        .out = out, .format = format, .fields = fields, .field_count = COLUMNS};
    gtally_printer *printer = NULL;
    gtally_status status = gtally_printer_open(&printing, &printer, error);
    for (const gtally_history_change *change;
         status == GTALLY_OK && (change = next_change(&cursor));)
        status = print_row(printer, changes->history, change, error);
    if (status == GTALLY_OK)
        status = gtally_printer_finish(printer, history, error);
    if (status == GTALLY_OK && format == GTALLY_FORMAT_TABLE)
        print_lines(&cursor, json_object_get(history, "notes"), out);
    gtally_printer_destroy(printer);
    json_decref(history);
    return status;
}

static void put_markdown_row(const gtally_run_history *history, const gtally_history_change *change,
                             FILE *out)
{
    const gtally_history_figure *figure = change->figure;
    const gtally_phrase cells[] = {gtally_change_place_phrase(history, change),
                                   gtally_history_work_phrase(history, figure->work),
                                   gtally_phrase_of("%s", figure->counter),
                                   gtally_quantity_phrase(change->before, figure->unit),
                                   gtally_quantity_phrase(change->after, figure->unit),
                                   gtally_signed_share_phrase(share_of(change)),
                                   gtally_signed_share_phrase(change->total_share),
                                   gtally_coincidence_phrase(change)};
    fprintf(out, "| %s", gtally_change_kind_name(change->kind));
    for (size_t i = 0; i < GTALLY_COUNT_OF(cells); i++)
        gtally_put_markdown_cell(out, cells[i].text);
    fputs(" |\n", out);
}

gtally_status gtally_print_changes_markdown(const gtally_history_changes *changes,
                                            const gtally_trend_params *params, FILE *out,
                                            gtally_error *error)
{
    json_t *notes = gtally_history_notes(changes);
    if (!notes)
        return GTALLY_FAIL_MEMORY(error);
    change_cursor cursor = {changes, .params = *params};
    const gtally_history_change *change = next_change(&cursor);
    fputs("### GPU trend\n", out);
    if (change)
        fputs("\n| Kind | Run | Work | Counter | Before | After | Change | Of total | Also changed "
              "|\n"
              "|---|---|---|---|--:|--:|--:|--:|---|\n",
              out);
    for (; change; change = next_change(&cursor))
        put_markdown_row(changes->history, change, out);
    putc('\n', out);
    gtally_put_markdown_item(out, last_line(&cursor).text);
    for (size_t i = 0; i < json_array_size(notes); i++)
        gtally_put_markdown_item(out, json_string_value(json_array_get(notes, i)));
    json_decref(notes);
    return GTALLY_OK;
}
