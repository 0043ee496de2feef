#include "run/import/imported_file.h"

#include "core/plan/plan_json.h"
#include "records/timing.h"
#include "run/import/calls.h"
#include "run/import/event_order.h"
#include "run/import/labels.h"
#include "run/import/pipelines.h"
#include "run/import/samples.h"
#include "run/import/shaders.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

/* A full disk loses at most this much of what would have fitted. */
enum { STAGE_BYTES = 128 << 10 };

/* What one of the file's ids stands for in the run. */
typedef struct definition {
    int64_t id;
    gtally_plan *plan; /* both of a device */
    gtally_overhead overhead;
    uint64_t next_submit; /* of a queue */
} definition;

typedef struct open_submit {
    gtally_submit_record record;
    const gtally_plan *plan; /* NULL before the first submit */
    int64_t queue;
    int64_t first_sample;
    uint64_t next_position;
    uint32_t depth;
    int64_t labels[GTALLY_MAX_LABEL_DEPTH + 1]; /* by depth, from the root */
} open_submit;

typedef struct importer {
    gtally_store *store;
    const gtally_imported_file *recording;
    gtally_import_summary *summary;
    gtally_record_file file;
    gtally_map definitions;
    gtally_map pipelines;
    gtally_map libraries;
    gtally_map event_labels;
    gtally_event_order event_order;
    open_submit submit;
    gtally_sample_importer samples;
    uint64_t committed_events;
    bool failed;
    gtally_error plan_error;
} importer;

/* Each handler returns what is wrong with its record, or NULL. */
static const char undefined[] = "a record refers to something that none defines";

static definition *find(const importer *import, gtally_record_type type, uint32_t id,
                        uint32_t within)
{
    return gtally_map_find(&import->definitions, (gtally_key){.numbers = {type, id, within}});
}

static definition *define(importer *import, gtally_record_type type, uint32_t id, uint32_t within,
                          int64_t run_id)
{
    definition *made = gtally_map_obtain(&import->definitions,
                                         (gtally_key){.numbers = {type, id, within}}, sizeof *made);
    if (made)
        made->id = run_id;
    else
        gtally_store_lack_memory(import->store);
    return made;
}

static const char *add_device(importer *import, const gtally_device_record *record)
{
    if (find(import, GTALLY_RECORD_DEVICE, record->device, 0))
        return "a device is defined twice";
    gtally_plan *plan = NULL;
    if (gtally_plan_from_json(record->text, strlen(record->text), &plan, &import->plan_error))
        return import->plan_error.message;

    const int64_t process = import->recording->process;
    const int64_t known_plans = import->store->row_counts[GTALLY_TABLE_PLANS];
    const int64_t plan_id =
        gtally_store_intern(import->store, GTALLY_TABLE_PLANS, (gtally_key){.text = record->text},
                            &(gtally_columns){.texts = {record->text}});
    const int64_t id =
        gtally_store_intern(import->store, GTALLY_TABLE_DEVICES,
                            (gtally_key){.numbers = {process, record->device, plan_id}},
                            &(gtally_columns){.numbers = {process, record->device, plan_id}});
    if (import->recording->see_plan && plan_id >= known_plans)
        import->recording->see_plan(import->recording->user_data, plan);
    import->summary->devices++;
    import->summary->passes = MAX(import->summary->passes, gtally_plan_pass_count(plan));
    definition *device = define(import, GTALLY_RECORD_DEVICE, record->device, 0, id);
    if (!device) {
        gtally_plan_destroy(plan);
        return NULL;
    }
    device->plan = plan;
    device->overhead.is_taken_out = gtally_estimator_fit(&import->samples.estimator, record->device,
                                                         gtally_timestamp_cost_ns(plan));
    return NULL;
}

static const char *add_queue(importer *import, const gtally_queue_record *record)
{
    const definition *device = find(import, GTALLY_RECORD_DEVICE, record->device, 0);
    if (!device)
        return undefined;
    const gtally_columns row = {.numbers = {device->id, record->queue, record->family,
                                            record->index, record->capabilities}};
    define(import, GTALLY_RECORD_QUEUE, record->queue, record->device,
           gtally_store_intern(import->store, GTALLY_TABLE_QUEUES,
                               (gtally_key){.numbers = {device->id, record->queue}}, &row));
    return NULL;
}

/* Its row is written again if more samples follow. */
static void write_submit(importer *import)
{
    const open_submit *submit = &import->submit;
    const gtally_submit_record *record = &submit->record;
    const int64_t samples = import->store->row_counts[GTALLY_TABLE_SAMPLES] - submit->first_sample;
    if (!submit->plan || samples == 0)
        return;
    gtally_store_add(
        import->store, GTALLY_TABLE_SUBMITS,
        &(gtally_columns){.numbers = {import->recording->id, submit->queue, record->submit,
                                      record->frame, record->submit_ns, record->thread,
                                      record->flags, submit->first_sample, samples}});
}

static const char *add_submit(importer *import, const gtally_submit_record *record)
{
    definition *device = find(import, GTALLY_RECORD_DEVICE, record->device, 0);
    definition *queue = find(import, GTALLY_RECORD_QUEUE, record->queue, record->device);
    if (!device || !queue)
        return undefined;
    if (record->submit < queue->next_submit || record->submit >= INT64_MAX)
        return "a queue's submits are out of order";
    queue->next_submit = record->submit + 1;
    write_submit(import);
    import->submit = (open_submit){.record = *record,
                                   .plan = device->plan,
                                   .queue = queue->id,
                                   .first_sample = import->store->row_counts[GTALLY_TABLE_SAMPLES]};
    gtally_samples_begin_submit(&import->samples, record->device, device->plan, &device->overhead);
    return NULL;
}

static const char *add_label(importer *import, const gtally_label_record *record)
{
    open_submit *submit = &import->submit;
    if (MIN(record->keep, GTALLY_MAX_LABEL_DEPTH) > submit->depth)
        return "a label is inside one that was never opened";
    submit->depth = MIN(record->keep, GTALLY_MAX_LABEL_DEPTH);
    if (!record->opens || submit->depth == GTALLY_MAX_LABEL_DEPTH)
        return NULL;
    const int64_t parent = submit->labels[submit->depth];
    submit->labels[++submit->depth] = gtally_import_label(import->store, parent, record->text);
    return NULL;
}

static const char *check_sample(const importer *import, const gtally_sample_record *record)
{
    const gtally_records_header *header = &import->file.header;
    if (!import->submit.plan)
        return "a sample is outside any submit";
    const gtally_pass *pass = gtally_plan_pass(import->submit.plan, record->pass);
    if (record->head.bytes - sizeof *record != (pass ? pass->column_count : 0) * sizeof(double) ||
        (!header->rotating && record->pass != header->pass))
        return "a sample does not fit its pass";
    if (record->event_count == 0 || record->position < import->submit.next_position)
        return "a submit's samples are out of order";
    return NULL;
}

static const char *add_sample(importer *import, const gtally_sample_record *record)
{
    const char *problem = check_sample(import, record);
    if (problem)
        return problem;
    open_submit *submit = &import->submit;
    submit->next_position = (uint64_t)record->position + record->event_count;
    return gtally_samples_add(&import->samples, record, submit->labels[submit->depth]);
}

static bool is_in_open_submit(const open_submit *submit, const gtally_reported_record *event)
{
    const gtally_submit_record *open = &submit->record;
    return submit->plan && open->submit == event->submit && open->queue == event->queue &&
           open->device == event->device;
}

/* Such an event has its own times, which cost its neighbours nothing. */
static const char *add_event(importer *import, const gtally_reported_record *event)
{
    open_submit *submit = &import->submit;
    const char *problem =
        is_in_open_submit(submit, event)
            ? NULL
            : add_submit(import, &(gtally_submit_record){.device = event->device,
                                                         .queue = event->queue,
                                                         .submit = event->submit,
                                                         .frame = event->frame,
                                                         .submit_ns = event->submit_ns,
                                                         .thread = event->thread});
    if (problem)
        return problem;
    const gtally_pass *pass = gtally_plan_pass(submit->plan, import->file.header.pass);
    const uint32_t value_count = pass ? pass->column_count : 0;
    if (event->head.bytes - sizeof *event != value_count * sizeof(double))
        return "an event does not fit its pass";
    const bool is_timed = event->start_ns <= event->end_ns && event->end_ns <= INT64_MAX;
    const gtally_sample_row row = {
        .position = (uint32_t)submit->next_position++,
        .event_count = 1,
        .label = gtally_use_event_label(import->store, &import->event_labels, event->label),
        .pipeline = event->pipeline,
        .command = event->command,
        .grid = event->grid,
        .is_reported = true,
        .pass = import->file.header.pass,
        .quality = event->quality,
        .start_ns = is_timed ? event->start_ns : 0,
        .duration_ns = is_timed ? event->end_ns - event->start_ns : 0,
        .values = event->values,
        .value_count = value_count};
    return gtally_sample_rows_add(&import->samples.rows, &row);
}

static const char *add_frame(importer *import, const gtally_frame_record *record)
{
    const definition *device = find(import, GTALLY_RECORD_DEVICE, record->device, 0);
    if (!device)
        return undefined;
    gtally_store_add(import->store, GTALLY_TABLE_FRAMES,
                     &(gtally_columns){.numbers = {import->recording->id, device->id, record->frame,
                                                   record->end_ns}});
    return NULL;
}

static const char *add_note(importer *import, const gtally_note_record *record)
{
    import->failed |= record->severity != GTALLY_NOTE_WARNING;
    gtally_store_note(import->store, record->severity, "%s", record->text);
    return NULL;
}

static const char *add_record(importer *import, const void *record)
{
    switch (((const gtally_record *)record)->type) {
    case GTALLY_RECORD_COMMAND:
        gtally_sample_rows_define_command(&import->samples.rows, record);
        return NULL;
    case GTALLY_RECORD_DEVICE:
        return add_device(import, record);
    case GTALLY_RECORD_QUEUE:
        return add_queue(import, record);
    case GTALLY_RECORD_SUBMIT:
        return add_submit(import, record);
    case GTALLY_RECORD_LABEL:
        return add_label(import, record);
    case GTALLY_RECORD_SAMPLE:
        return add_sample(import, record);
    case GTALLY_RECORD_REPORTED:
        gtally_event_order_add(&import->event_order, record, import->file.offset);
        return NULL;
    case GTALLY_RECORD_REPORTED_LABEL:
        gtally_define_event_label(import->store, &import->event_labels, record);
        return NULL;
    case GTALLY_RECORD_FRAME:
        return add_frame(import, record);
    case GTALLY_RECORD_NOTE:
        return add_note(import, record);
    case GTALLY_RECORD_CALL:
        return gtally_import_call(import->store, import->recording->id, record);
    case GTALLY_RECORD_MODULE:
        return gtally_import_module(import->store, record);
    case GTALLY_RECORD_DESCRIPTION:
        return gtally_import_description(import->store, &import->pipelines, &import->libraries,
                                         record);
    default:
        return NULL;
    }
}

static void end_stage(importer *import, bool finished)
{
    write_submit(import);
    gtally_store_set_progress(import->store, import->recording->id, import->samples.rows.events,
                              finished);
    gtally_store_commit(import->store);
    if (import->store->result == SQLITE_OK)
        import->committed_events = import->samples.rows.events;
}

static void add_records(importer *import)
{
    gtally_record_file *file = &import->file;
    gtally_gather_pipelines(import->store, file, &import->pipelines);
    if (file->header.sampling == GTALLY_SAMPLE_AUTO &&
        !gtally_estimator_learn(&import->samples.estimator, file))
        gtally_store_lack_memory(import->store);
    uint64_t stage_start = 0;
    for (const gtally_record *record;
         import->store->result == SQLITE_OK && (record = gtally_record_file_next(file));) {
        file->problem = add_record(import, record);
        if (file->offset - stage_start >= STAGE_BYTES) {
            end_stage(import, false);
            stage_start = file->offset;
        }
    }
}

/* Those before a damaged record are good. */
static void add_events(importer *import, const char *folder)
{
    gtally_record_file file = {0};
    gtally_event_order *order = &import->event_order;
    const int64_t first_sample = import->store->row_counts[GTALLY_TABLE_SAMPLES];
    uint64_t stage_bytes = 0;
    if (order->blocks.count)
        gtally_record_file_open(&file, folder, import->recording->name);
    for (const gtally_reported_record *event;
         import->store->result == SQLITE_OK && (event = gtally_event_order_next(order, &file));) {
        file.problem = add_event(import, event);
        if ((stage_bytes += event->head.bytes) >= STAGE_BYTES) {
            end_stage(import, false);
            stage_bytes = 0;
        }
    }
    /* No present holds such a program back, so its marks can run frames ahead of the GPU. */
    if (import->store->row_counts[GTALLY_TABLE_SAMPLES] > first_sample) {
        end_stage(import, false);
        gtally_store_end_frames_with_work(import->store, import->recording->id, first_sample);
    }
    if (order->lacks_memory)
        gtally_store_lack_memory(import->store);
    if (file.problem)
        gtally_store_note(import->store, GTALLY_NOTE_FAILURE, "%s's later events were left out: %s",
                          import->recording->name, file.problem);
    import->failed |= file.problem != NULL;
    gtally_record_file_close(&file);
    gtally_event_order_release(order);
    gtally_map_clear(&import->event_labels);
}

static void write_overheads(importer *import)
{
    for (const definition *each = NULL; (each = gtally_map_next(&import->definitions, each));) {
        const gtally_overhead *overhead = &each->overhead;
        if (overhead->readings)
            gtally_store_add(
                import->store, GTALLY_TABLE_OVERHEADS,
                &(gtally_columns){.numbers = {import->recording->id, each->id, overhead->readings,
                                              (int64_t)overhead->added_ns,
                                              overhead->is_bound || !overhead->is_taken_out,
                                              overhead->is_taken_out}});
    }
}

static void note_losses(importer *import)
{
    const gtally_imported_file *recording = import->recording;
    const gtally_records_totals *totals = &recording->header.totals;
    if (totals->write_errno)
        gtally_store_note(import->store, GTALLY_NOTE_FAILURE,
                          "'%.80s' could not write all its records: %s. Give them more room (the "
                          "command keeps them under TMPDIR), or measure less",
                          recording->command, strerror((int)totals->write_errno));
    if (import->file.problem)
        gtally_store_note(import->store, GTALLY_NOTE_FAILURE,
                          "%s was read only up to byte %" PRIu64 ": %s", recording->name,
                          import->file.offset, import->file.problem);
    import->failed |= totals->write_errno || import->file.problem;
}

void gtally_import_recording(gtally_store *store, const char *folder,
                             const gtally_imported_file *recording, bool interrupted,
                             gtally_import_summary *summary)
{
    importer import = {.store = store, .recording = recording, .summary = summary};
    import.samples.rows = (gtally_sample_rows){
        .store = store, .recording = recording->id, .pipelines = &import.pipelines};
    if (gtally_record_file_open(&import.file, folder, recording->name))
        add_records(&import);
    add_events(&import, folder);
    gtally_samples_finish(&import.samples);
    write_overheads(&import);
    note_losses(&import);
    end_stage(&import, !import.failed && !interrupted);

    const uint64_t submitted = recording->header.totals.submitted_events;
    summary->events += import.committed_events;
    summary->lost_events += submitted - MIN(submitted, import.committed_events);
    summary->failed |= import.failed;

    for (definition *each = NULL; (each = gtally_map_next(&import.definitions, each));)
        gtally_plan_destroy(each->plan);
    gtally_map_clear(&import.definitions);
    gtally_release_pipelines(&import.pipelines);
    gtally_release_libraries(&import.libraries);
    gtally_record_file_close(&import.file);
}
