#include "trend/wording.h"

#include "print/printer.h"
#include "trend/statistics/pelt.h"

#include <math.h>

enum { MOST_NOTES_OF_A_KIND = 5 };

gtally_phrase gtally_history_work_phrase(const gtally_run_history *history,
                                         const gtally_history_work *work)
{
    const gtally_comparison adapters = {.adapter_count = history->adapter_count};
    const gtally_item item = {
        .level = work->level, .adapter = work->adapter, .label = work->label, .name = work->name};
    return gtally_work_phrase(&adapters, &item);
}

gtally_phrase gtally_change_place_phrase(const gtally_run_history *history,
                                         const gtally_history_change *change)
{
    const gtally_history_run *runs = history->runs.items;
    return change->kind == GTALLY_CHANGE_CREEP
               ? gtally_phrase_of("%s..%s", runs[change->from].name, runs[change->to].name)
               : gtally_phrase_of("%s", runs[change->to].name);
}

gtally_phrase gtally_signed_share_phrase(double share)
{
    return isfinite(share) ? gtally_phrase_of("%s%s", share > 0 ? "+" : "",
                                              gtally_share_phrase(share, 1, "").text)
                           : (gtally_phrase){""};
}

gtally_phrase gtally_coincidence_phrase(const gtally_history_change *change)
{
    gtally_phrase list = gtally_phrase_of("%s", change->shader_changed ? "shader" : "");
    for (int i = 0; i < GTALLY_CONDITIONS; i++) {
        if (change->conditions & 1U << i)
            list = gtally_phrase_of("%s%s%s", list.text, *list.text ? ", " : "",
                                    gtally_condition_name((gtally_condition)i));
    }
    return list;
}

gtally_phrase gtally_changes_phrase(const gtally_history_changes *changes)
{
    const gtally_run_history *history = changes->history;
    size_t count = 0;
    for (size_t i = 0; i < changes->list.count; i++)
        count += !changes->list.items[i].is_inherited;
    const gtally_phrase found = count
                                    ? gtally_phrase_of("%zu change%s", count, count > 1 ? "s" : "")
                                    : (gtally_phrase){"no change was found"};
    return gtally_phrase_of("%zu runs, from %s to %s: %s", history->runs.count,
                            history->runs.items[0].name,
                            history->runs.items[history->runs.count - 1].name, found.text);
}

#define NOTE(notes, ...) \
    (*(notes) = gtally_json_append(*(notes), gtally_json_text(gtally_phrase_of(__VA_ARGS__).text)))

static void note_runs(const gtally_run_history *history, json_t **notes)
{
    for (size_t i = 0; i < history->omitted.count && i < MOST_NOTES_OF_A_KIND; i++)
        NOTE(notes, "left out: %s", history->omitted.items[i].reason);
    if (history->omitted.count > MOST_NOTES_OF_A_KIND)
        NOTE(notes, "left out: %zu more runs, which --format json lists",
             history->omitted.count - MOST_NOTES_OF_A_KIND);
    const gtally_history_run *runs = history->runs.items;
    for (size_t i = 1; i < history->runs.count; i++) {
        if (strcmp(runs[i].date, runs[i - 1].date) < 0) {
            NOTE(notes,
                 "%s comes after %s, but was recorded before it: if that is not the order of the "
                 "history, use --order date or --order name",
                 runs[i].name, runs[i - 1].name);
            break;
        }
    }
    if (history->is_per_frame)
        NOTE(notes, "the runs differ in their number of frames, so times and counts are per frame");
}

static void note_condition(const gtally_run_history *history, gtally_condition condition,
                           json_t **notes)
{
    const gtally_history_run *runs = history->runs.items;
    const char *name = gtally_condition_name(condition);
    const char *effect = "";
    if (GTALLY_SETUP_CONDITIONS & 1U << condition)
        effect = GTALLY_SAME_WORK_CONDITIONS & 1U << condition
                     ? ", and nothing is compared across that"
                     : ", and times are not compared across that";
    size_t places[MOST_NOTES_OF_A_KIND];
    size_t count = 0;
    for (size_t i = 1; i < history->runs.count; i++) {
        if (strcmp(runs[i - 1].conditions.texts[condition], runs[i].conditions.texts[condition]) !=
                0 &&
            count++ < MOST_NOTES_OF_A_KIND)
            places[count - 1] = i;
    }
    if (count > MOST_NOTES_OF_A_KIND)
        NOTE(notes, "the %s changes %zu times%s", name, count, effect);
    for (size_t i = 0; count <= MOST_NOTES_OF_A_KIND && i < count; i++)
        NOTE(notes, "at %s the %s changes from %.300s to %.300s%s", runs[places[i]].name, name,
             runs[places[i] - 1].conditions.texts[condition],
             runs[places[i]].conditions.texts[condition], effect);
}

static void note_total_time(const gtally_history_changes *changes, const gtally_total_time *time,
                            json_t **notes)
{
    const gtally_run_history *history = changes->history;
    const gtally_history_run *last = &history->runs.items[time->last_run];
    const gtally_history_work *work = time->figure->work;
    const bool of_zones = gtally_is_zone_level(work->level);
    const gtally_phrase name = gtally_phrase_of("%s%s%s", time->figure->counter,
                                                of_zones ? " in " : "", of_zones ? work->name : "");
    const char *counter = name.text;
    const gtally_phrase where = time->run_count == history->runs.count
                                    ? (gtally_phrase){""}
                                    : gtally_phrase_of(" in the %u run%s like %s", time->run_count,
                                                       time->run_count == 1 ? "" : "s", last->name);
    if (time->run_count < 2 * GTALLY_SHORTEST_SEGMENT)
        NOTE(notes, "%s has too few values%s: a step in a time needs %d runs on each side", counter,
             where.text, GTALLY_SHORTEST_SEGMENT);
    else if (!isnan(time->noise))
        NOTE(notes, "the total %s has a noise of %s from run to run%s", counter,
             gtally_share_phrase(time->noise, 1, "").text, where.text);
    if (time->last_share != 0)
        NOTE(notes,
             "the total %s of %s is %s off the runs before it: 'gputally check', or more runs, can "
             "tell whether that is a step",
             counter, last->name, gtally_signed_share_phrase(time->last_share).text);
}

json_t *gtally_history_notes(const gtally_history_changes *changes)
{
    json_t *notes = json_array();
    note_runs(changes->history, &notes);
    for (int condition = 0; condition < GTALLY_CONDITIONS; condition++)
        note_condition(changes->history, (gtally_condition)condition, &notes);
    for (size_t i = 0; i < changes->total_times.count; i++)
        note_total_time(changes, &changes->total_times.items[i], &notes);
    return notes;
}
