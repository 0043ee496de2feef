#include "report/columns.h"

#include "run/scan.h"
#include "util/array.h"

typedef enum column_id {
    ADAPTER,
    EVENT,
    PROCESS,
    DEVICE,
    QUEUE,
    SUBMIT,
    POSITION,
    FRAME,
    LABEL_IN_TREE,
    LABEL,
    DEPTH,
    PIPELINE_OR_KIND,
    PIPELINE,
    HASH,
    KIND,
    COMMAND,
    FIRST_USE,
    START_NS,
    END_NS,
    EVENTS,
    CALLS,
    TIME_SHARE,
    /* From here they describe a row's time. */
    MARGIN_IN_PERCENT,
    MARGIN_NS,
    MEAN_NS,
    P95_NS,
    P95_ESTIMATED
} column_id;

enum {
    OF_TOTAL = 1 << GTALLY_BY_TOTAL,
    OF_FRAME = 1 << GTALLY_BY_FRAME,
    OF_LABEL = 1 << GTALLY_BY_LABEL,
    OF_PIPELINE = 1 << GTALLY_BY_PIPELINE,
    OF_SUBMIT = 1 << GTALLY_BY_SUBMIT,
    OF_EVENT = 1 << GTALLY_BY_EVENT,
    OF_STRETCHES = OF_FRAME | OF_SUBMIT | OF_EVENT,
    OF_GROUPS = OF_TOTAL | OF_LABEL | OF_PIPELINE,
    OF_ALL = OF_GROUPS | OF_STRETCHES,

    KEY = GTALLY_FIELD_KEY,
    FOR_SCRIPTS = GTALLY_FIELD_NOT_IN_TABLE,
    FOR_PEOPLE = GTALLY_FIELD_ONLY_IN_TABLE,
    NAMES = KEY | FOR_PEOPLE | GTALLY_FIELD_SHORTEN,
    IF_ANY = FOR_PEOPLE | GTALLY_FIELD_HIDE_IF_EMPTY
};

static const struct {
    column_id id;
    uint32_t groupings;
    gtally_field field;
} choices[] = {
    {ADAPTER, OF_ALL, {"adapter", GTALLY_FIELD_INTEGER, KEY, NULL}},
    {EVENT, OF_EVENT, {"event", GTALLY_FIELD_INTEGER, KEY, NULL}},
    {PROCESS, OF_STRETCHES, {"process", GTALLY_FIELD_INTEGER, KEY, NULL}},
    {DEVICE, OF_STRETCHES, {"device", GTALLY_FIELD_INTEGER, KEY, NULL}},
    {QUEUE, OF_SUBMIT | OF_EVENT, {"queue", GTALLY_FIELD_INTEGER, KEY, NULL}},
    {SUBMIT, OF_SUBMIT, {"submit", GTALLY_FIELD_INTEGER, KEY, NULL}},
    {SUBMIT, OF_EVENT, {"submit", GTALLY_FIELD_INTEGER, 0, NULL}},
    {POSITION, OF_EVENT, {"position", GTALLY_FIELD_INTEGER, FOR_SCRIPTS, NULL}},
    {FRAME, OF_FRAME, {"frame", GTALLY_FIELD_INTEGER, KEY, NULL}},
    {FRAME, OF_SUBMIT, {"frame", GTALLY_FIELD_INTEGER, 0, NULL}},
    {FRAME, OF_EVENT, {"frame", GTALLY_FIELD_INTEGER, FOR_SCRIPTS, NULL}},
    {LABEL_IN_TREE, OF_LABEL, {"label", GTALLY_FIELD_TEXT, NAMES, NULL}},
    {LABEL, OF_LABEL, {"label", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL}},
    {DEPTH, OF_LABEL, {"depth", GTALLY_FIELD_INTEGER, FOR_SCRIPTS, NULL}},
    {PIPELINE_OR_KIND, OF_PIPELINE, {"pipeline", GTALLY_FIELD_TEXT, NAMES, NULL}},
    {KIND, OF_EVENT, {"kind", GTALLY_FIELD_TEXT, 0, NULL}},
    {COMMAND, OF_EVENT, {"command", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL}},
    {LABEL, OF_EVENT, {"label", GTALLY_FIELD_TEXT, 0, NULL}},
    {PIPELINE, OF_EVENT, {"pipeline", GTALLY_FIELD_TEXT, 0, NULL}},
    {PIPELINE, OF_PIPELINE, {"pipeline", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL}},
    {HASH, OF_PIPELINE | OF_EVENT, {"hash", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL}},
    {KIND, OF_PIPELINE, {"kind", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL}},
    {FIRST_USE, OF_EVENT, {"first_use", GTALLY_FIELD_BOOLEAN, FOR_SCRIPTS, NULL}},
    {START_NS, OF_STRETCHES, {"start_ns", GTALLY_FIELD_INTEGER, FOR_SCRIPTS, NULL}},
    {END_NS, OF_STRETCHES, {"end_ns", GTALLY_FIELD_INTEGER, FOR_SCRIPTS, NULL}},
    {EVENTS, OF_ALL & ~OF_EVENT & ~OF_PIPELINE, {"events", GTALLY_FIELD_INTEGER, 0, NULL}},
    {EVENTS, OF_PIPELINE, {"events", GTALLY_FIELD_INTEGER, FOR_SCRIPTS, NULL}},
    {CALLS, OF_PIPELINE, {"calls", GTALLY_FIELD_INTEGER, FOR_PEOPLE, NULL}},
    {TIME_SHARE, OF_LABEL | OF_PIPELINE, {"time_share", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, "%"}},
    {TIME_SHARE, OF_LABEL | OF_PIPELINE, {"share", GTALLY_FIELD_NUMBER, IF_ANY, "%"}},
    {MARGIN_IN_PERCENT,
     OF_GROUPS,
     {"margin", GTALLY_FIELD_TEXT, IF_ANY | GTALLY_FIELD_RIGHT, NULL}},
    {MARGIN_NS, OF_GROUPS, {"margin_ns", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, "ns"}},
    {MEAN_NS, OF_PIPELINE, {"mean", GTALLY_FIELD_NUMBER, IF_ANY, "ns"}},
    {MEAN_NS, OF_PIPELINE, {"mean_ns", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, "ns"}},
    {P95_NS, OF_PIPELINE, {"p95", GTALLY_FIELD_NUMBER, IF_ANY, "ns"}},
    {P95_NS, OF_PIPELINE, {"p95_ns", GTALLY_FIELD_NUMBER, FOR_SCRIPTS, "ns"}},
    {P95_ESTIMATED, OF_PIPELINE, {"p95_estimated", GTALLY_FIELD_BOOLEAN, FOR_SCRIPTS, NULL}},
};

static bool is_the_same_throughout(const gtally_run_facts *facts, column_id what)
{
    switch (what) {
    case ADAPTER:
        return facts->plan_count <= 1;
    case PROCESS:
        return facts->process_count <= 1;
    case DEVICE:
        return facts->most_devices <= 1;
    case QUEUE:
        return facts->most_queues <= 1;
    case LABEL:
        return facts->label_count <= 1;
    default:
        return false;
    }
}

static bool shows_time(gtally_run *run)
{
    const gtally_calculator *calculator;
    for (uint32_t i = 0; (calculator = gtally_run_calculator(run, i)); i++) {
        if (calculator->time_counter < calculator->counter_count)
            return true;
    }
    return false;
}

/* The events may have been timed, though no time is among the counters that are shown. */
static bool has_clock(gtally_run *run)
{
    const gtally_calculator *calculator;
    for (uint32_t i = 0; (calculator = gtally_run_calculator(run, i)); i++) {
        if (calculator->clock_count)
            return true;
    }
    return shows_time(run);
}

void gtally_choose_columns(gtally_run *run, gtally_grouping by, gtally_row_columns *columns)
{
    *columns = (gtally_row_columns){0};
    for (size_t i = 0; i < GTALLY_COUNT_OF(choices); i++) {
        const column_id id = choices[i].id;
        const bool describes_time = id >= MARGIN_IN_PERCENT;
        if (!(choices[i].groupings & (1U << by)))
            continue;
        columns->key_count += !describes_time;
        columns->ids[columns->count] = (uint8_t)id;
        gtally_field *field = &columns->fields[columns->count++];
        *field = choices[i].field;
        if (is_the_same_throughout(gtally_run_describe(run), id) ||
            (describes_time && !shows_time(run)) || (id == TIME_SHARE && !has_clock(run)))
            field->flags |= FOR_SCRIPTS;
    }
}

static gtally_cell number(uint64_t value)
{
    return (gtally_cell){.integer = (int64_t)value};
}

static gtally_cell text_if_any(const char *text)
{
    return (gtally_cell){.text = *text ? text : NULL};
}

/* For a row that is no pipeline and no label. */
static gtally_cell name_of_kind(const gtally_row *row, gtally_arena *arena)
{
    return (gtally_cell){.text = row->work.kind == gtally_kind_rest
                                     ? gtally_arena_format(arena, "(%u more)", row->hidden_rows)
                                     : gtally_arena_format(arena, "(%s)", row->work.kind)};
}

static bool is_rest_or_compiling(const gtally_row *row)
{
    return row->work.kind == gtally_kind_rest || row->work.kind == gtally_kind_compiling;
}

static gtally_cell label_in_tree(const gtally_run *run, const gtally_label_folding *folding,
                                 uint32_t id, gtally_arena *arena)
{
    if (!id)
        return (gtally_cell){.text = "(no label)"};
    const gtally_run_label *label = folding ? &folding->labels[id] : gtally_run_label_at(run, id);
    const uint32_t names = folding ? folding->name_counts[id] : 1;
    return (gtally_cell){
        .text = names > 1 ? gtally_arena_format(arena, "%s ×%u", label->name, names) : label->name,
        .indent = label->depth - 1};
}

/* Of labels that are folded into each other, it has only the innermost. */
static const char *folded_path(const gtally_run *run, const gtally_label_folding *folding,
                               uint32_t id, gtally_arena *arena)
{
    const gtally_run_label *label = gtally_run_label_at(run, id);
    uint32_t outer = label->parent;
    while (outer && folding->into[outer] == folding->into[id])
        outer = gtally_run_label_at(run, outer)->parent;
    if (!outer)
        return label->name;
    const char *start = folded_path(run, folding, outer, arena);
    return start ? gtally_arena_format(arena, "%s/%s", start, label->name) : NULL;
}

static gtally_cell margin_in_percent(gtally_run *run, const gtally_row *row, gtally_arena *arena)
{
    const gtally_calculator *calculator = gtally_run_calculator(run, row->work.plan);
    if (calculator->time_counter == calculator->counter_count ||
        !gtally_has_number(row->margin_ns) || row->margin_ns.number <= 0)
        return (gtally_cell){.absent = true};
    const double share = row->margin_ns.number / row->values[calculator->time_counter].number;
    if (share < GTALLY_NEGLIGIBLE_MARGIN)
        return (gtally_cell){.absent = true};
    return (gtally_cell){.text = share >= 9.995 ? ">999%"
                                                : gtally_arena_format(arena, "±%.*f%%",
                                                                      share < 0.0995, share * 100)};
}

/* The rest mixes pipelines, and compiling has no events. */
static gtally_cell time_of_events(const gtally_row *row, gtally_value value)
{
    return (gtally_cell){.value = value, .absent = is_rest_or_compiling(row)};
}

gtally_cell gtally_column_cell(gtally_run *run, const gtally_query *query,
                               const gtally_row_columns *columns, uint32_t column,
                               const gtally_row *row, gtally_arena *arena)
{
    const column_id what = columns->ids[column];
    const gtally_work *work = &row->work;
    const gtally_run_label *label = gtally_run_label_at(run, work->label);
    const gtally_run_pipeline *pipeline = gtally_run_pipeline_at(run, work->pipeline);
    switch (what) {
    case ADAPTER:
        return number(work->plan);
    case EVENT:
        return number(work->event);
    case PROCESS:
        return number(work->process);
    case DEVICE:
        return number(work->device);
    case QUEUE:
        return number(work->queue);
    case SUBMIT:
        return number(work->submit);
    case POSITION:
        return number(work->position);
    case FRAME:
        return number(work->frame);
    case LABEL_IN_TREE:
        return is_rest_or_compiling(row) ? name_of_kind(row, arena)
                                         : label_in_tree(run, query->folding, work->label, arena);
    case LABEL:
        if (is_rest_or_compiling(row))
            return name_of_kind(row, arena);
        return (gtally_cell){.text = query->folding
                                         ? folded_path(run, query->folding, work->label, arena)
                                         : gtally_run_label_path(run, work->label)};
    case DEPTH:
        return number(label->depth);
    case PIPELINE_OR_KIND:
        return work->pipeline ? (gtally_cell){.text = pipeline->name} : name_of_kind(row, arena);
    case PIPELINE:
        return text_if_any(pipeline->name);
    case HASH:
        return text_if_any(pipeline->hash);
    case KIND:
        return text_if_any(work->kind);
    case COMMAND:
        return text_if_any(work->command);
    case FIRST_USE:
        return number(work->first_use);
    case START_NS:
    case END_NS:
        return work->end_ns ? number(what == END_NS ? work->end_ns : work->start_ns)
                            : (gtally_cell){.absent = true};
    case EVENTS:
        return number(work->events);
    case CALLS:
        return work->kind == gtally_kind_compiling ? (gtally_cell){.absent = true}
                                                   : number(row->calls);
    case TIME_SHARE:
        return (gtally_cell){.value = row->time_share};
    case MARGIN_IN_PERCENT:
        return margin_in_percent(run, row, arena);
    case MARGIN_NS:
        return (gtally_cell){.value = row->margin_ns};
    case MEAN_NS:
        return time_of_events(row, row->mean_ns);
    case P95_NS:
        return time_of_events(row, row->p95_ns);
    default:
        return number(!is_rest_or_compiling(row) && (row->p95_ns.quality & GTALLY_ESTIMATED));
    }
}
