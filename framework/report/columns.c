#include "report/columns.h"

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
    TIME_SHARE
} column_id;

enum {
    OF_TOTAL = 1 << GTALLY_BY_TOTAL,
    OF_FRAME = 1 << GTALLY_BY_FRAME,
    OF_LABEL = 1 << GTALLY_BY_LABEL,
    OF_PIPELINE = 1 << GTALLY_BY_PIPELINE,
    OF_SUBMIT = 1 << GTALLY_BY_SUBMIT,
    OF_EVENT = 1 << GTALLY_BY_EVENT,
    OF_STRETCHES = OF_FRAME | OF_SUBMIT | OF_EVENT,
    OF_ALL = OF_TOTAL | OF_LABEL | OF_PIPELINE | OF_STRETCHES,

    KEY = GTALLY_FIELD_KEY,
    FOR_SCRIPTS = GTALLY_FIELD_NOT_IN_TABLE,
    FOR_PEOPLE = GTALLY_FIELD_ONLY_IN_TABLE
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
    {LABEL_IN_TREE, OF_LABEL, {"label", GTALLY_FIELD_TEXT, KEY | FOR_PEOPLE, NULL}},
    {LABEL, OF_LABEL, {"label", GTALLY_FIELD_TEXT, FOR_SCRIPTS, NULL}},
    {DEPTH, OF_LABEL, {"depth", GTALLY_FIELD_INTEGER, FOR_SCRIPTS, NULL}},
    {PIPELINE_OR_KIND, OF_PIPELINE, {"pipeline", GTALLY_FIELD_TEXT, KEY | FOR_PEOPLE, NULL}},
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
    {EVENTS, OF_ALL & ~OF_EVENT, {"events", GTALLY_FIELD_INTEGER, 0, NULL}},
    {TIME_SHARE, OF_LABEL | OF_PIPELINE, {"time_share", GTALLY_FIELD_NUMBER, 0, "%"}},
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

void gtally_choose_key_columns(const gtally_run *run, gtally_grouping by,
                               gtally_key_columns *columns)
{
    columns->count = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(choices); i++) {
        if (!(choices[i].groupings & (1U << by)))
            continue;
        columns->ids[columns->count] = (uint8_t)choices[i].id;
        gtally_field *field = &columns->fields[columns->count++];
        *field = choices[i].field;
        if (is_the_same_throughout(gtally_run_describe(run), choices[i].id))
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

static gtally_cell cell_of(gtally_run *run, gtally_key_columns *columns, const gtally_row *row,
                           column_id what)
{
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
        return work->label ? (gtally_cell){.text = label->name, .indent = label->depth - 1}
                           : (gtally_cell){.text = "(no label)"};
    case LABEL:
        return (gtally_cell){.text = gtally_run_label_path(run, work->label)};
    case DEPTH:
        return number(label->depth);
    case PIPELINE_OR_KIND:
        snprintf(columns->kind_text, sizeof columns->kind_text, "(%s)", work->kind);
        return (gtally_cell){.text = work->pipeline ? pipeline->name : columns->kind_text};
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
    default:
        return (gtally_cell){.value = row->time_share};
    }
}

void gtally_fill_key_columns(gtally_run *run, gtally_key_columns *columns, const gtally_row *row,
                             gtally_cell *cells)
{
    for (uint32_t i = 0; i < columns->count; i++)
        cells[i] = cell_of(run, columns, row, columns->ids[i]);
}
