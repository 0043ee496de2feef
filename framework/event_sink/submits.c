/* Submits, which are on the program's launch path, and the events that come of them. */
#include "event_sink/calls.h"
#include "event_sink/rounds.h"
#include "in_program/exit.h"

/* The frame of a submit that is not measured. */
#define NO_FRAME UINT64_MAX

void gtally_sink_end_frame(gtally_event_device *device)
{
    if (gtally_event_device_is_live(device))
        gtally_progress_present(&device->progress, 1);
}

/* Looking for a file is a system call, which a loop of launches pays only once a millisecond. A
 * program that makes the file itself has paused for that. */
static void poll_trigger_files(gtally_event_device *device, uint64_t now_ns)
{
    enum { SHORTEST_PAUSE_NS = 10000 };
    gtally_window *window = &device->producer->process->window;
    const gtally_layer_settings *settings = window->settings;
    if ((window->started ? settings->stop : settings->start).type != GTALLY_TRIGGER_FILE)
        return;
    const uint64_t last_ns = atomic_exchange(&device->last_submit_ns, now_ns);
    if (now_ns - last_ns >= SHORTEST_PAUSE_NS ||
        now_ns / GTALLY_NS_PER_MS != last_ns / GTALLY_NS_PER_MS)
        gtally_window_poll(window, now_ns);
}

static bool is_chosen(const gtally_process *process, uint32_t pipeline)
{
    return !process->settings.pipeline || (pipeline && !(pipeline & GTALLY_PIPELINE_LEFT_OUT));
}

bool gtally_sink_begin_submit(gtally_event_device *device, gtally_event_label label,
                              uint32_t pipeline, gtally_event_submit *submit)
{
    if (!gtally_event_device_is_live(device) || !submit)
        return false;
    gtally_process *process = device->producer->process;
    gtally_progress *progress = &device->progress;
    *submit = (gtally_event_submit){
        .number = progress->submit_count, .label = label, .thread = gtally_thread_id(process)};
    /* So that, among threads too, a later number never has an earlier time or frame. */
    do {
        submit->time_ns = gtally_monotonic_ns();
        submit->frame = progress->frame;
    } while (!atomic_compare_exchange_weak(&progress->submit_count, &submit->number,
                                           submit->number + 1));

    gtally_progress_before_submit(progress, submit->number, 0);
    poll_trigger_files(device, submit->time_ns);
    const bool is_measured = (!pipeline || is_chosen(process, pipeline)) &&
                             gtally_window_has_submit(&process->window, submit->number) &&
                             gtally_window_admits(&process->window, submit->frame, submit->time_ns);
    if (is_measured) {
        atomic_store_explicit(&device->has_measured, true, memory_order_release);
        gtally_rounds_await_submit(device->producer);
    } else {
        submit->frame = NO_FRAME;
    }
    gtally_progress_after_submit(progress, submit->number + 1, 0);
    gtally_exit_follow_submit(submit->number + 1);
    return is_measured;
}

static const char *fault_of(const gtally_event_device *device, const gtally_reported_event *event)
{
    const gtally_process *process = device->producer->process;
    if (!event || event->struct_size < sizeof *event)
        return "reported an event with the wrong struct_size";
    if (event->queue - 1 >= device->queue_count)
        return "reported an event on a queue that its device lacks";
    if (event->command - GTALLY_FIRST_REPORTED_COMMAND >=
        gtally_sink_part_of(process)->command_count)
        return "reported an event of a command that it never added";
    if ((event->pipeline & ~GTALLY_PIPELINE_LEFT_OUT) > process->pipeline_count)
        return "reported an event of a pipeline that it never added";
    if (!event->submit.time_ns || event->submit.number >= device->progress.submit_count)
        return "reported an event of a submit that it never began on that device";
    if (event->end_ns < event->start_ns || (event->end_ns && !event->start_ns))
        return "reported an event that ends before it starts, or has only one of its times";
    return device->request.value_count && !event->values ? "reported an event with no values"
                                                         : NULL;
}

static void fill_record(gtally_reported_record *record, const gtally_event_device *device,
                        const gtally_reported_event *event)
{
    *record = (gtally_reported_record){.head = record->head,
                                       .device = device->progress.device,
                                       .queue = event->queue - 1,
                                       .submit = event->submit.number,
                                       .frame = event->submit.frame,
                                       .submit_ns = event->submit.time_ns,
                                       .label = event->submit.label,
                                       .thread = event->submit.thread,
                                       .pipeline = event->pipeline,
                                       .command = (uint16_t)event->command,
                                       .quality = (uint16_t)event->quality,
                                       .grid = {event->size[0], event->size[1], event->size[2]},
                                       .start_ns = event->start_ns,
                                       .end_ns = event->end_ns};
    for (uint32_t i = 0; i < device->column_count; i++)
        record->values[i] = gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
    for (uint32_t i = 0; i < device->request.value_count; i++)
        record->values[device->columns[i]] = event->values[i];
}

void gtally_sink_report(gtally_event_device *device, const gtally_reported_event *event)
{
    if (!gtally_event_device_is_live(device))
        return;
    gtally_process *process = device->producer->process;
    const char *fault = fault_of(device, event);
    if (fault)
        gtally_producer_blame(device->producer, fault);
    if (fault || event->submit.frame == NO_FRAME || !is_chosen(process, event->pipeline))
        return;
    pthread_mutex_lock(&process->writer_lock);
    gtally_reported_record *record =
        gtally_record_writer_add_event(process->writer, device->column_count);
    if (record)
        fill_record(record, device, event);
    pthread_mutex_unlock(&process->writer_lock);
}
