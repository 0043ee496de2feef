#include "commands.h"

#include "kernels.h"

#include <sys/param.h>

#define COMMAND_ROW(function, kind) {#function, kind},

static const struct {
    const char *name;
    const char *kind;
} commands[] = {COMMANDS(COMMAND_ROW)};

static _Atomic uint32_t host_ids[COMMAND_COUNT];

static uint32_t host_id_of(command_id command)
{
    if (!host_ids[command])
        host_ids[command] =
            sink->add_command(layer_producer(), commands[command].name, commands[command].kind);
    return host_ids[command];
}

enqueue enqueue_begin(command_id command, cl_command_queue queue, cl_kernel kernel, cl_event *event)
{
    enqueue call = {.event = event, .queue = queue_to_measure(queue)};
    if (!call.queue)
        return call;
    gtally_reported_event report = {.struct_size = sizeof report,
                                    .queue = call.queue->id,
                                    .command = host_id_of(command),
                                    .pipeline = kernel ? kernel_pipeline(kernel) : 0};
    if (!sink->begin_submit(call.queue->device->host, 0, report.pipeline, &report.submit))
        return call;
    if (!(call.command = malloc(sizeof *call.command))) {
        layer_note_no_memory();
        return call;
    }
    *call.command = (pending_command){.device = call.queue->device, .report = report};
    for (int i = 0; i < RAW_COUNT; i++)
        call.command->raws[i] = gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE);
    if (!event)
        call.event = &call.command->event;
    call.command->times.called_ns = gtally_monotonic_ns();
    return call;
}

bool enqueue_succeeded(enqueue *call, cl_int result)
{
    call->result = result;
    if (call->command)
        call->command->times.returned_ns = gtally_monotonic_ns();
    return call->command && result == CL_SUCCESS;
}

void enqueue_count_bytes(enqueue *call, size_t bytes)
{
    const bool is_known = bytes != UNKNOWN_BYTES;
    call->command->raws[RAW_BYTES] =
        is_known ? (double)bytes : gtally_raw_missing(GTALLY_MISSING_DRIVER);
    call->command->report.size[0] = is_known ? (uint32_t)MIN(bytes, UINT32_MAX) : 0;
}

cl_int enqueue_end(enqueue *call)
{
    pending_command *command = call->command;
    /* A driver may make no event for a command that has nothing to do. */
    if (command && call->result == CL_SUCCESS && *call->event) {
        if (call->event != &command->event)
            next.clRetainEvent(command->event = *call->event);
        pending_add(&call->queue->pending, command);
    } else {
        free(command);
    }
    if (call->queue)
        pending_harvest(&call->queue->pending,
                        call->blocks ? HARVEST_AFTER_WAIT : HARVEST_AFTER_ENQUEUE);
    return call->result;
}

void commands_after_fork(void)
{
    for (int i = 0; i < COMMAND_COUNT; i++)
        host_ids[i] = 0;
}
