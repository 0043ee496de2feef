#include "trend/history.h"

#include "compare/matching.h"
#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct open_run {
    gtally_run *run;
    gtally_outline outline;
    gtally_map works; /* by node */
} open_run;

typedef struct history_reader {
    gtally_run_history *history;
    const gtally_history_params *params;
    open_run earlier;
    open_run later;
    gtally_map named_works; /* by parent, level and each name that it has had */
    gtally_map texts;
    uint32_t totals[GTALLY_BY_ZONE]; /* by level */
} history_reader;

/* Equal texts give one pointer. NULL when memory runs out. */
static const char *keep_text(history_reader *reader, const char *text)
{
    const char **kept =
        text ? gtally_map_obtain(&reader->texts, (gtally_key){.text = text}, sizeof *kept) : NULL;
    if (kept && !*kept)
        *kept = gtally_arena_text(&reader->history->arena, text);
    return kept ? *kept : NULL;
}

const gtally_history_figure *gtally_figure_of_work(const gtally_history_work *work,
                                                   const char *counter)
{
    for (size_t i = 0; i < work->figures.count; i++) {
        if (gtally_same_name(work->figures.items[i]->counter, counter))
            return work->figures.items[i];
    }
    return NULL;
}

size_t gtally_point_from(const gtally_history_figure *figure, uint32_t run)
{
    size_t low = 0;
    for (size_t high = figure->points.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (figure->points.items[middle].run < run)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `place` is where the run before had it, most likely. */
static gtally_history_figure *obtain_figure(history_reader *reader, gtally_history_work *work,
                                            const gtally_counter *counter, size_t place)
{
    gtally_run_history *history = reader->history;
    const gtally_history_figure *known =
        place < work->figures.count &&
                strcmp(work->figures.items[place]->counter, counter->name) == 0
            ? work->figures.items[place]
            : gtally_figure_of_work(work, counter->name);
    if (known)
        return history->figures.items[known->number];
    gtally_history_figure *figure = GTALLY_ARENA_NEW(&history->arena, gtally_history_figure, 1);
    if (!figure)
        return NULL;
    *figure = (gtally_history_figure){work, keep_text(reader, counter->name),
                                      keep_text(reader, counter->unit ? counter->unit : ""), true,
                                      .number = (uint32_t)history->figures.count};
    return figure->counter && figure->unit && GTALLY_APPEND(&history->figures, figure) &&
                   GTALLY_APPEND(&work->figures, figure)
               ? figure
               : NULL;
}

static bool add_points(history_reader *reader, gtally_history_work *work,
                       const gtally_outline_node *node)
{
    const uint32_t run = (uint32_t)reader->history->runs.count - 1;
    const gtally_run_pipeline *former = node->partner ? node->partner->pipeline : NULL;
    const bool shader_changed =
        former && node->pipeline && strcmp(former->hash, node->pipeline->hash) != 0;
    for (uint32_t i = 0, place = 0; i < node->counter_count; i++) {
        const gtally_counter *counter = node->counters[i];
        if (!reader->params->all_counters && !counter->repeatable &&
            !(counter->unit && strcmp(counter->unit, "ns") == 0))
            continue;
        gtally_history_figure *figure = obtain_figure(reader, work, counter, place++);
        if (!figure)
            return false;
        /* A user's formula may be called "events". */
        if (gtally_point_from(figure, run) < figure->points.count)
            continue;
        const gtally_summary *summary = &node->summaries[i];
        const gtally_value value = gtally_summary_value(summary);
        figure->repeatable &= counter->repeatable || value.missing;
        if (!GTALLY_APPEND(&figure->points,
                           (gtally_history_point){value.number, run, (uint16_t)value.quality,
                                                  (uint8_t)value.missing,
                                                  summary->moments.squares != 0, shader_changed}))
            return false;
    }
    return true;
}

static gtally_history_work **work_of_node(gtally_map *works, const gtally_outline_node *node)
{
    return gtally_map_obtain(works, (gtally_key){.numbers = {(uintptr_t)node}},
                             sizeof(gtally_history_work *));
}

static bool is_dormant(const gtally_run_history *history, const gtally_history_work *work)
{
    const gtally_history_figure *events = work->figures.items[0];
    return events->points.items[events->points.count - 1].run + 2 < history->runs.count;
}

/* Work that the run before lacked may have been in an earlier one. */
static gtally_history_work *obtain_work(history_reader *reader, const gtally_history_work *parent,
                                        const gtally_outline_node *node)
{
    gtally_run_history *history = reader->history;
    gtally_history_work **named = gtally_map_obtain(
        &reader->named_works,
        (gtally_key){{(uintptr_t)parent, node->level, node->pipeline != NULL}, node->name},
        sizeof(gtally_history_work *));
    gtally_history_work **matched =
        node->partner ? work_of_node(&reader->earlier.works, node->partner) : NULL;
    if (!named || (node->partner && !matched))
        return NULL;
    if (matched)
        return *named = *matched;
    if (*named && is_dormant(history, *named))
        return *named;
    gtally_history_work *work = GTALLY_ARENA_NEW(&history->arena, gtally_history_work, 1);
    if (!work || !GTALLY_APPEND(&history->works, work))
        return NULL;
    *work = (gtally_history_work){.level = node->level, .parent = parent};
    if (!parent)
        reader->totals[node->level]++;
    history->adapter_count = MAX(history->adapter_count, reader->totals[node->level]);
    return *named = work;
}

static bool name_work(history_reader *reader, gtally_history_work *work,
                      const gtally_outline_node *node)
{
    char kind[64];
    const bool is_kind = node->level == GTALLY_BY_PIPELINE && !node->pipeline;
    if (is_kind)
        snprintf(kind, sizeof kind, "(%s)", node->name);
    work->name = keep_text(reader, is_kind ? kind : node->name);
    work->adapter = keep_text(reader, node->adapter);
    if (work->parent && node->level != GTALLY_BY_PIPELINE && !work->label)
        work->label =
            gtally_arena_format(&reader->history->arena, "%s%s%s", work->parent->label,
                                *work->parent->label ? "/" : "", node->label ? node->name : "");
    else if (!work->label)
        work->label = work->parent ? work->parent->label : "";
    return work->name && work->adapter && work->label;
}

static bool add_children(history_reader *reader, const gtally_history_work *parent,
                         gtally_outline_node *earlier, gtally_outline_node *later)
{
    for (gtally_outline_node *node = earlier ? earlier->first_child : NULL; node; node = node->next)
        node->partner = NULL;
    if (earlier && !gtally_match_children(earlier, later))
        return false;
    for (gtally_outline_node *node = later->first_child; node; node = node->next) {
        gtally_history_work *work = obtain_work(reader, parent, node);
        gtally_history_work **kept = work_of_node(&reader->later.works, node);
        if (!work || !kept || !name_work(reader, work, node) || !add_points(reader, work, node) ||
            !add_children(reader, *kept = work, node->partner, node))
            return false;
    }
    return true;
}

static gtally_status refuse_incomplete(const gtally_run *run, const char *path, gtally_error *error)
{
    const gtally_run_note *cause = gtally_run_note_at(run, 0);
    const gtally_run_note *note;
    for (uint32_t i = 1; (note = gtally_run_note_at(run, i)); i++)
        cause = note->severity > cause->severity ? note : cause;
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s is incomplete%s%s", path, cause ? ": " : "",
                       cause ? cause->text : "");
}

/* All that can fail for a fault of the run's, so that the history never has a part of one. */
static gtally_status read_run(history_reader *reader, gtally_history_run *read, gtally_error *error)
{
    open_run *later = &reader->later;
    gtally_status status =
        reader->params->open(reader->params->user_data, read->path, &later->run, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_run_facts *facts = gtally_run_describe(later->run);
    if (!facts->complete)
        return refuse_incomplete(later->run, read->path, error);
    status = gtally_outline_run(later->run, facts->sampling, &later->outline, error);
    if (status != GTALLY_OK)
        return status;
    if (!later->outline.root->first_child)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s has no GPU work and no zones",
                           read->path);
    read->date = gtally_arena_text(&reader->history->arena, facts->date);
    read->repeats = later->outline.repeats;
    return gtally_read_conditions(&later->outline, &reader->history->arena, &read->conditions,
                                  error);
}

static void close_run(open_run *open)
{
    gtally_map_clear(&open->works);
    gtally_outline_release(&open->outline);
    gtally_run_close(open->run);
    *open = (open_run){0};
}

static uint32_t setup_of(const gtally_run_history *history, const gtally_conditions *conditions)
{
    uint32_t first = 0;
    while (first < history->runs.count &&
           gtally_differing_conditions(&history->runs.items[first].conditions, conditions) &
               GTALLY_SETUP_CONDITIONS)
        first++;
    return first;
}

/* False when memory runs out. */
static bool add_run(history_reader *reader, const gtally_listed_run *listed)
{
    gtally_run_history *history = reader->history;
    gtally_history_run read = {.path = listed->path, .name = listed->name};
    gtally_error cause;
    const gtally_status status = read_run(reader, &read, &cause);
    if (status != GTALLY_OK) {
        close_run(&reader->later);
        const gtally_omitted_run omitted = {listed->path,
                                            gtally_arena_text(&history->arena, cause.message)};
        return status != GTALLY_ERROR_MEMORY && omitted.reason &&
               GTALLY_APPEND(&history->omitted, omitted);
    }
    read.setup = setup_of(history, &read.conditions);
    const bool added =
        GTALLY_APPEND(&history->runs, read) &&
        add_children(reader, NULL, reader->earlier.outline.root, reader->later.outline.root);
    close_run(&reader->earlier);
    reader->earlier = reader->later;
    reader->later = (open_run){0};
    return added;
}

static void divide_by_frames(gtally_run_history *history)
{
    const gtally_history_run *runs = history->runs.items;
    double last_frames = 0;
    for (size_t i = 0; i < history->runs.count; i++) {
        const double frames = runs[i].conditions.frames;
        history->is_per_frame |= frames > 0 && last_frames > 0 && frames != last_frames;
        last_frames = frames > 0 ? frames : last_frames;
    }
    for (size_t i = 0; history->is_per_frame && i < history->figures.count; i++) {
        gtally_history_figure *figure = history->figures.items[i];
        for (size_t each = 0; gtally_unit_adds_up(figure->unit) && each < figure->points.count;
             each++) {
            gtally_history_point *point = &figure->points.items[each];
            if (runs[point->run].conditions.frames > 0)
                point->number /= runs[point->run].conditions.frames;
        }
    }
}

gtally_status gtally_run_history_read(const gtally_run_list *list,
                                      const gtally_history_params *params,
                                      gtally_run_history *history, gtally_error *error)
{
    history_reader reader = {.history = history, .params = params};
    bool ok = true;
    for (size_t i = 0; ok && i < list->runs.count; i++)
        ok = add_run(&reader, &list->runs.items[i]);
    close_run(&reader.earlier);
    gtally_map_clear(&reader.named_works);
    gtally_map_clear(&reader.texts);
    if (!ok)
        return GTALLY_FAIL_MEMORY(error);
    if (history->runs.count < 2)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "a history needs two runs, and only %zu of %zu can be used: %s",
                           history->runs.count, list->runs.count, history->omitted.items[0].reason);
    divide_by_frames(history);
    return GTALLY_OK;
}

void gtally_run_history_release(gtally_run_history *history)
{
    for (size_t i = 0; i < history->figures.count; i++)
        free(history->figures.items[i]->points.items);
    for (size_t i = 0; i < history->works.count; i++)
        free(history->works.items[i]->figures.items);
    free(history->runs.items);
    free(history->omitted.items);
    free(history->works.items);
    free(history->figures.items);
    gtally_arena_release(&history->arena);
}
