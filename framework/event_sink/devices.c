/* Devices and their queues, and what a plugin is asked to collect on them. */
#include "core/plan/plan_json.h"
#include "core/plan/planned.h"
#include "event_sink/calls.h"
#include "event_sink/rounds.h"
#include "in_program/planning.h"
#include "records/claims.h"
#include "util/error.h"

/* What is held while a device is being opened. */
typedef struct opening {
    gtally_event_device *device;
    gtally_sampler_pass *passes;
    gtally_claim claim;
    bool cannot_isolate;
} opening;

static bool has_isolating_sampler(const gtally_counter_table *table)
{
    for (uint32_t i = 0; i < table->sampler_count; i++) {
        if (table->samplers[i].flags & GTALLY_SAMPLER_ISOLATES)
            return true;
    }
    return false;
}

static gtally_status add_sampler(opening *self, const gtally_pass *pass,
                                 const gtally_pass_sampler *planned, gtally_error *error)
{
    gtally_planned_sampler found;
    gtally_raw *raws = NULL;
    gtally_status status = gtally_planned_find(self->device->adapter, planned, &found, error);
    if (status == GTALLY_OK)
        status = gtally_planned_raws(self->device->plan, planned, found.table, &raws, error);
    if (status != GTALLY_OK)
        return status;
    self->cannot_isolate = !has_isolating_sampler(found.table);
    gtally_event_request *request = &self->device->request;
    self->passes[request->pass_count++] = (gtally_sampler_pass){
        sizeof *self->passes, found.index, planned->mode, planned->column_count, raws};
    for (uint32_t i = 0; i < planned->column_count; i++)
        self->device->columns[request->value_count++] =
            planned->first_column - pass->first_column + i;
    return GTALLY_OK;
}

/* Another API's plan may have more passes than this one. */
static gtally_status make_request(opening *self, const gtally_layer_settings *settings,
                                  gtally_error *error)
{
    static const gtally_pass none = {0};
    const gtally_pass *pass = gtally_plan_pass(self->device->plan, settings->pass);
    pass = pass ? pass : &none;
    gtally_event_device *device = self->device;
    device->column_count = pass->column_count;
    device->columns = calloc(pass->column_count + 1, sizeof *device->columns);
    self->passes = calloc(pass->sampler_count + 1, sizeof *self->passes);
    if (!device->columns || !self->passes)
        return GTALLY_FAIL_MEMORY(error);
    device->request = (gtally_event_request){
        .struct_size = sizeof device->request,
        .flags = settings->sampling == GTALLY_SAMPLE_SUBMITS ? GTALLY_EVENTS_WHOLE_SUBMITS : 0,
        .passes = self->passes};
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < pass->sampler_count; i++) {
        if (pass->samplers[i].delivery == GTALLY_DELIVERY_EVENTS)
            status = add_sampler(self, pass, &pass->samplers[i], error);
    }
    return status;
}

static void give_up(opening *self)
{
    gtally_event_device *device = self->device;
    for (uint32_t i = 0; self->passes && i < device->request.pass_count; i++)
        free((void *)self->passes[i].raws);
    free(self->passes);
    free(device->columns);
    gtally_plan_destroy(device->plan);
    gtally_adapter_close(device->adapter);
    free(device);
}

/* A plugin may open a device only at its first work, after labels have already ended frames. */
static void join_producer(gtally_event_device *device, gtally_event_producer *producer,
                          uint32_t number)
{
    gtally_progress_init(&device->progress, producer->process, number);
    gtally_progress_catch_up(&device->progress, &producer->start);
    device->producer = producer;
    device->next = producer->devices;
    producer->devices = device;
}

/* With `setup_lock` held. GTALLY_ERROR_STATE, with no message, if the user chose another adapter.
 */
static gtally_status open_planned(opening *self, gtally_event_producer *producer,
                                  const gtally_adapter_info *adapter, gtally_error *error)
{
    gtally_process *process = producer->process;
    gtally_status status =
        gtally_process_plan_events(process, producer->info.plugin, adapter, &self->device->adapter,
                                   &self->device->plan, error);
    if (status != GTALLY_OK || !self->device->plan)
        return status != GTALLY_OK ? status : GTALLY_ERROR_STATE;
    self->claim =
        gtally_claim_of(process->settings.plans, self->device->plan, producer->info.plugin);
    gtally_plan_take_adapter(self->device->plan, gtally_adapter_describe(self->device->adapter));
    uint32_t number;
    status = make_request(self, &process->settings, error);
    if (status == GTALLY_OK)
        status = gtally_process_add_device(process, self->device->plan, &number, error);
    if (status == GTALLY_OK)
        join_producer(self->device, producer, number);
    return status;
}

gtally_status gtally_sink_open_device(gtally_event_producer *producer,
                                      const gtally_adapter_info *adapter,
                                      gtally_event_device **device,
                                      const gtally_event_request **request)
{
    if (!gtally_producer_is_live(producer))
        return GTALLY_ERROR_STATE;
    if (!adapter || adapter->struct_size < sizeof *adapter || !device || !request) {
        gtally_producer_blame(producer, "opened a device with a NULL, or the wrong struct_size");
        return GTALLY_ERROR_ARGUMENT;
    }
    gtally_process *process = producer->process;
    opening self = {.device = calloc(1, sizeof *self.device)};
    gtally_error error = {""};
    pthread_mutex_lock(&process->setup_lock);
    const gtally_status status =
        self.device ? open_planned(&self, producer, adapter, &error) : GTALLY_FAIL_MEMORY(&error);
    if (status != GTALLY_OK && self.device)
        give_up(&self);
    pthread_mutex_unlock(&process->setup_lock);
    *device = status == GTALLY_OK ? self.device : NULL;
    *request = status == GTALLY_OK ? &self.device->request : NULL;
    if (status != GTALLY_OK && *error.message)
        gtally_process_note(process, GTALLY_NOTE_FAILURE, "a device was not measured: %s",
                            error.message);
    if (status != GTALLY_OK)
        return status;

    if (process->settings.rotating && gtally_plan_pass_count(self.device->plan) > 1)
        gtally_process_note(process, GTALLY_NOTE_WARNING,
                            "%s's work cannot rotate passes, so it has only the counters of the "
                            "first: leave --rotate out",
                            gtally_plan_api(self.device->plan));
    if (process->settings.pause_ns && self.cannot_isolate)
        gtally_process_note(
            process, GTALLY_NOTE_WARNING,
            "--isolate cannot keep %s's events apart, so they ran as they do without it",
            gtally_plan_api(self.device->plan));
    if (!gtally_claim_make(&self.claim))
        gtally_process_note(process, GTALLY_NOTE_WARNING,
                            "gputally did not switch its device-wide samplers over to %s in time, "
                            "so some counters may have no value",
                            gtally_plan_api(self.device->plan));
    gtally_rounds_guard_exits();
    return GTALLY_OK;
}

uint32_t gtally_sink_add_queue(gtally_event_device *device)
{
    if (!gtally_event_device_is_live(device))
        return 0;
    gtally_process *process = device->producer->process;
    pthread_mutex_lock(&process->writer_lock);
    const uint32_t number = device->queue_count++;
    gtally_queue_record *record =
        gtally_record_writer_add(process->writer, GTALLY_RECORD_QUEUE, sizeof *record);
    if (record)
        *record = (gtally_queue_record){record->head, .device = device->progress.device,
                                        .queue = number, .index = number};
    pthread_mutex_unlock(&process->writer_lock);
    return number + 1;
}
