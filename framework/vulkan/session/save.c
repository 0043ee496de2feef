/* A session's results as a run. They go through record files, as a measured program's do: each
 * sample is one event, in a submit of its own, under its label. */
#include "vulkan/session/public_call.h"

#include "core/plan/plan_json.h"
#include "records/writer.h"
#include "run/saved_records.h"
#include "util/params.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLE_COMMAND = 1 };

typedef struct saver {
    gtally_session *session;
    GTALLY_ARRAY(const gtally_saved_sample *) samples; /* by repeat, then as they were given */
    size_t next;
    gtally_saved_sample *unnamed; /* if the caller listed none */
    gtally_value *values;
    char *plan;
    gtally_record_writer **passes; /* of the repeat being written */
} saver;

#define ADD(writer, type, record) \
    gtally_record_writer_add((writer), GTALLY_RECORD_##type, sizeof *(record))
#define ADD_TEXT(writer, type, record, string, most) \
    gtally_record_writer_add_text((writer), GTALLY_RECORD_##type, \
                                  offsetof(__typeof__(*(record)), text), (string), (most))

static void write_device(gtally_record_writer *writer, const char *plan)
{
    gtally_command_record *command =
        ADD_TEXT(writer, COMMAND, command, "gtally_session_begin_sample", GTALLY_MAX_NAME_BYTES);
    if (command) {
        command->command = SAMPLE_COMMAND;
        snprintf(command->kind, sizeof command->kind, "sample");
    }
    ADD_TEXT(writer, DEVICE, (gtally_device_record *)NULL, plan, GTALLY_MAX_RECORD_BYTES);
    ADD(writer, QUEUE, (gtally_queue_record *)NULL);
}

static void write_labels(gtally_record_writer *writer, const gtally_saved_sample *sample)
{
    char name[GTALLY_MAX_NAME_BYTES];
    char numbered[sizeof "sample 18446744073709551615"];
    snprintf(numbered, sizeof numbered, "sample %" PRIu64, sample->id);
    const char *path = sample->label && *sample->label ? sample->label : numbered;
    for (uint32_t depth = 0; *path && depth < GTALLY_MAX_LABEL_DEPTH; depth++) {
        const size_t length = strcspn(path, "/");
        snprintf(name, sizeof name, "%.*s", (int)(length < sizeof name ? length : sizeof name),
                 path);
        path += length + (path[length] == '/');
        gtally_label_record *label = ADD_TEXT(writer, LABEL, label, name, sizeof name);
        if (label) {
            label->keep = depth;
            label->opens = 1;
        }
    }
}

/* The session's row has the sample's raw values. */
static void write_sample(const saver *save, uint32_t pass, const gtally_saved_sample *sample,
                         const gtally_sample_span *span)
{
    gtally_record_writer *writer = save->passes[pass];
    gtally_submit_record *submit = ADD(writer, SUBMIT, submit);
    if (submit) {
        submit->submit = save->next;
        submit->submit_ns = span->start_ns;
        submit->flags = span->flags & GTALLY_SPAN_UNALIGNED ? GTALLY_SUBMIT_UNALIGNED : 0;
    }
    write_labels(writer, sample);
    const gtally_pass *columns = gtally_plan_pass(save->session->plan, pass);
    const size_t row_bytes = columns->column_count * sizeof(double);
    gtally_sample_record *record =
        gtally_record_writer_add(writer, GTALLY_RECORD_SAMPLE, sizeof *record + row_bytes);
    if (record) {
        *record = (gtally_sample_record){.head = record->head,
                                         .event_count = 1,
                                         .command = SAMPLE_COMMAND,
                                         .pass = pass,
                                         .start_ns = span->start_ns,
                                         .end_ns = span->end_ns};
        memcpy(record->values, save->session->row + columns->first_column, row_bytes);
    }
    gtally_record_writer_count_events(writer, 1);
}

static gtally_status add_sample(saver *save, const gtally_saved_sample *sample, gtally_error *error)
{
    gtally_session *session = save->session;
    gtally_sample_span span = {.struct_size = sizeof span};
    const gtally_status status = gtally_get_result(
        session, sample->id, save->values, gtally_plan_counter_count(session->plan), &span, error);
    if (status == GTALLY_NOT_READY)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "sample %" PRIu64 " has not run yet; call gtally_session_wait first",
                           sample->id);
    for (uint32_t pass = 0; status == GTALLY_OK && pass < session->pass_count; pass++)
        write_sample(save, pass, sample, &span);
    return status;
}

static gtally_status write_repeat(void *user_data, uint32_t repeat, const char *folder,
                                  gtally_error *error)
{
    saver *save = user_data;
    const uint32_t pass_count = save->session->pass_count;
    gtally_status status = GTALLY_OK;
    for (uint32_t pass = 0; status == GTALLY_OK && pass < pass_count; pass++) {
        const gtally_records_header header = {.sampling = GTALLY_SAMPLE_LABELS, .pass = pass};
        status = gtally_record_writer_open(folder, &header, &save->passes[pass], error);
        if (status == GTALLY_OK)
            write_device(save->passes[pass], save->plan);
    }
    for (; status == GTALLY_OK && save->next < save->samples.count &&
           save->samples.items[save->next]->repeat == repeat;
         save->next++)
        status = add_sample(save, save->samples.items[save->next], error);
    for (uint32_t pass = 0; pass < pass_count; pass++) {
        gtally_record_writer_close(save->passes[pass]);
        save->passes[pass] = NULL;
    }
    return status;
}

static int by_repeat(const void *left, const void *right)
{
    const gtally_saved_sample *a = *(const gtally_saved_sample *const *)left;
    const gtally_saved_sample *b = *(const gtally_saved_sample *const *)right;
    return a->repeat != b->repeat ? (a->repeat > b->repeat) - (a->repeat < b->repeat)
                                  : (a > b) - (a < b);
}

static gtally_status list_samples(saver *save, gtally_save_params params, gtally_error *error)
{
    const uint64_t *ids;
    uint32_t id_count;
    const gtally_status status = gtally_get_ids(save->session, &ids, &id_count, error);
    if (status != GTALLY_OK)
        return status;
    if (!params.samples) {
        if (!(params.samples = save->unnamed = calloc(id_count + 1, sizeof *save->unnamed)))
            return GTALLY_FAIL_MEMORY(error);
        for (params.sample_count = 0; params.sample_count < id_count; params.sample_count++)
            save->unnamed[params.sample_count].id = ids[params.sample_count];
    }
    if (!params.sample_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "there are no samples to save");
    for (uint32_t i = 0; i < params.sample_count; i++) {
        if (!GTALLY_APPEND(&save->samples, &params.samples[i]))
            return GTALLY_FAIL_MEMORY(error);
    }
    qsort(save->samples.items, save->samples.count, sizeof(gtally_saved_sample *), by_repeat);
    return GTALLY_OK;
}

static gtally_status count_repeats(const saver *save, uint32_t *count, gtally_error *error)
{
    for (size_t i = 0; i < save->samples.count; i++) {
        const uint32_t repeat = save->samples.items[i]->repeat;
        if (repeat > *count)
            return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                               "repeat %u has no sample; number the repeats from 0", *count);
        *count = repeat + 1;
    }
    return GTALLY_OK;
}

/* It reads each sample's raw values from `row`, where gtally_get_result leaves them. */
static gtally_status save_session(gtally_session *session, const gtally_save_params *params,
                                  gtally_error *error)
{
    gtally_status status = GTALLY_CHECK_SIZED(params, error);
    if (status != GTALLY_OK)
        return status;
    if (!params->path)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "it needs a path for the run");
    saver save = {.session = session,
                  .values =
                      calloc(gtally_plan_counter_count(session->plan) + 1, sizeof(gtally_value)),
                  .passes = calloc(session->pass_count, sizeof(gtally_record_writer *))};
    uint32_t repeat_count = 0;
    status = save.values && save.passes ? list_samples(&save, *params, error)
                                        : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = count_repeats(&save, &repeat_count, error);
    if (status == GTALLY_OK)
        status = gtally_plan_to_json(session->plan, &save.plan, error);
    if (status == GTALLY_OK)
        status = gtally_save_records(params->path, session->plan, repeat_count, write_repeat, &save,
                                     error);
    free(save.samples.items);
    free(save.unnamed);
    free(save.values);
    free(save.plan);
    free(save.passes);
    return status;
}

/* Here and not in session.c, so that the drop-in, which never saves, links no SQLite. */
gtally_status gtally_session_save(gtally_session *session, const gtally_save_params *params,
                                  gtally_error *error)
{
    GTALLY_RETURN_LOCKED(save_session(session, params, &problem));
}
