#include "vulkan/profiler_layer/collect/collector.h"

#include "in_program/locks.h"
#include "util/error.h"
#include "vulkan/profiler_layer/collect/results.h"
#include "vulkan/profiler_layer/submit/frames.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <utlist.h>

/* Fences are polled, since drivers spin while they wait for any of several. */
static const uint64_t busy_pause_ns = 2 * GTALLY_NS_PER_MS;
/* Each round takes something from the program. Only a clock that cannot be calibrated needs to know
 * closely when work finished. */
static const uint64_t calibrated_pause_ns = 16 * GTALLY_NS_PER_MS;
static const uint64_t idle_pause_ns = 100 * GTALLY_NS_PER_MS;
/* How long results that are not ready, and work that is running at exit, are waited for. */
static const uint64_t patience_ns = GTALLY_NS_PER_S;

/* A load is what a submission holds in memory, counted in events. */
enum { SUBMISSION_LOAD = 256, MAX_FINISHED_LOAD = 128 << 10 };

static uint64_t load_of(const gtally_submission *submission)
{
    return SUBMISSION_LOAD + submission->event_count;
}

/* With `lock` held. */
static void notice_finished(gtally_measured_device *device)
{
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        gtally_measured_queue *queue = &device->queues[i];
        for (gtally_submission *submission; (submission = queue->oldest_pending);) {
            VkResult result =
                submission->state == GTALLY_SUBMISSION_LOST ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
            if (result == VK_SUCCESS && submission->fence)
                result =
                    device->base.beneath.GetFenceStatus(device->base.handle, submission->fence);
            if (result != VK_SUCCESS && result != VK_ERROR_DEVICE_LOST)
                break;
            submission->state =
                result == VK_SUCCESS ? GTALLY_SUBMISSION_FINISHED : GTALLY_SUBMISSION_LOST;
            submission->finished_ns = gtally_monotonic_ns();
            gtally_submission_spare_fence(submission);
            device->collector.finished_load += load_of(submission);
            queue->oldest_pending = submission->next;
        }
    }
}

/* With `lock` held. */
static bool read_results(gtally_submission *submission)
{
    const bool overdue = gtally_monotonic_ns() > submission->finished_ns + patience_ns;
    bool complete = true;
    for (size_t i = 0; i < submission->executions.count; i++) {
        gtally_execution *execution = &submission->executions.items[i];
        if (submission->state == GTALLY_SUBMISSION_FINISHED && !submission->is_written)
            gtally_execution_read(execution);
        if (overdue || submission->state == GTALLY_SUBMISSION_LOST || submission->is_written)
            gtally_execution_lose(execution, execution->unread, GTALLY_MISSING_DRIVER);
        complete &= !execution->unread;
    }
    return complete;
}

static gtally_submission *take_finished(gtally_measured_queue *queue)
{
    gtally_collector *collector = &queue->device->collector;
    pthread_mutex_lock(&collector->lock);
    gtally_submission *submission = queue->submissions;
    if (submission && submission != queue->oldest_pending && read_results(submission)) {
        DL_DELETE(queue->submissions, submission);
        collector->submission_count--;
        collector->finished_load -= load_of(submission);
        collector->measured_submissions -= submission->is_measured;
    } else {
        submission = NULL;
    }
    pthread_mutex_unlock(&collector->lock);
    return submission;
}

static void write_finished(gtally_submission *submission)
{
    gtally_measured_device *device = submission->queue->device;
    const bool lost = submission->state == GTALLY_SUBMISSION_LOST;
    if (lost && !device->collector.noted_loss)
        gtally_process_note(device->process, GTALLY_NOTE_FAILURE,
                            "the device was lost by frame %llu, so the run is incomplete; run the "
                            "program alone to see whether it loses the device too",
                            (unsigned long long)submission->frame);
    device->collector.noted_loss |= lost;
    if (!submission->is_written)
        gtally_submission_write(submission, lost ? GTALLY_MISSING_DEVICE_LOST : GTALLY_PRESENT);
}

static void publish(gtally_measured_device *device, bool is_open, bool is_over)
{
    gtally_process *process = device->process;
    pthread_mutex_lock(&process->writer_lock);
    gtally_progress_write(&device->progress);
    gtally_call_log_write(&gtally_layer_part_of(process)->calls, process->writer);
    gtally_process_publish(process, &device->collector.is_counted_open, is_open, is_over);
    pthread_mutex_unlock(&process->writer_lock);
}

void gtally_collect(gtally_measured_device *device)
{
    gtally_collector *collector = &device->collector;
    gtally_window *window = &device->process->window;
    pthread_mutex_lock(&collector->round_lock);
    const bool was_over = gtally_window_is_over(window, device->progress.frame) ||
                          gtally_device_is_past_submits(device, gtally_monotonic_ns());
    pthread_mutex_lock(&collector->lock);
    notice_finished(device);
    /* No more than these, so that a round ends however fast the program submits. */
    const size_t most = collector->submission_count;
    pthread_mutex_unlock(&collector->lock);

    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        gtally_submission *submission;
        for (size_t n = 0; n < most && (submission = take_finished(&device->queues[i])); n++) {
            write_finished(submission);
            gtally_submission_retire(submission);
        }
    }
    pthread_mutex_lock(&collector->lock);
    const bool is_open = collector->measured_submissions || (collector->has_measured && !was_over);
    pthread_mutex_unlock(&collector->lock);
    publish(device, is_open, was_over);
    pthread_mutex_unlock(&collector->round_lock);
}

void gtally_collector_keep_up(gtally_measured_device *device)
{
    gtally_collector *collector = &device->collector;
    pthread_mutex_lock(&collector->lock);
    notice_finished(device);
    const bool behind = collector->finished_load > MAX_FINISHED_LOAD;
    pthread_mutex_unlock(&collector->lock);
    if (behind)
        gtally_collect(device);
}

void gtally_collector_add(gtally_submission *submission, bool is_lost)
{
    gtally_measured_queue *queue = submission->queue;
    gtally_collector *collector = &queue->device->collector;
    if (submission->is_measured)
        gtally_record_writer_count_events(queue->device->process->writer,
                                          (int64_t)submission->event_count);
    pthread_mutex_lock(&collector->lock);
    if (is_lost)
        submission->state = GTALLY_SUBMISSION_LOST;
    DL_APPEND(queue->submissions, submission);
    if (!queue->oldest_pending)
        queue->oldest_pending = submission;
    collector->submission_count++;
    collector->has_new_submissions = true;
    collector->measured_submissions += submission->is_measured;
    collector->has_measured |= submission->is_measured;
    if (collector->is_idle)
        pthread_cond_signal(&collector->wake);
    pthread_mutex_unlock(&collector->lock);
}

/* With `lock` held. */
static void pause_for(gtally_collector *collector, uint64_t pause_ns)
{
    const uint64_t end_ns = gtally_monotonic_ns() + pause_ns;
    const struct timespec end = {(time_t)(end_ns / GTALLY_NS_PER_S),
                                 (long)(end_ns % GTALLY_NS_PER_S)};
    pthread_cond_timedwait(&collector->wake, &collector->lock, &end);
}

static bool is_calibrated(gtally_measured_device *device)
{
    bool any = false;
    pthread_mutex_lock(&device->collector.round_lock);
    for (uint32_t i = 0; i < device->base.queue_count; i++)
        any |= device->queues[i].clock.alignment == GTALLY_ALIGNED;
    pthread_mutex_unlock(&device->collector.round_lock);
    return any;
}

/* Waking an idle collector costs a submit a system call, so it stays up while submits keep coming.
 */
static bool await_next_round(gtally_measured_device *device)
{
    gtally_collector *collector = &device->collector;
    const uint64_t pause_ns = is_calibrated(device) ? calibrated_pause_ns : busy_pause_ns;
    pthread_mutex_lock(&collector->lock);
    collector->is_idle = !collector->submission_count && !collector->has_new_submissions;
    if (collector->is_idle && !collector->must_end)
        pause_for(collector, idle_pause_ns);
    collector->is_idle = false;
    const bool is_busy = collector->submission_count || collector->has_new_submissions;
    collector->has_new_submissions = false;
    if (is_busy && !collector->must_end)
        pause_for(collector, pause_ns);
    const bool goes_on = !collector->must_end;
    pthread_mutex_unlock(&collector->lock);
    return goes_on;
}

static void *run(void *address)
{
    gtally_measured_device *device = address;
    pthread_setname_np(pthread_self(), "gputally");
    while (await_next_round(device)) {
        gtally_window_poll(&device->process->window, gtally_monotonic_ns());
        gtally_collect(device);
    }
    return NULL;
}

gtally_status gtally_collector_start(gtally_measured_device *device, gtally_error *error)
{
    gtally_collector *collector = &device->collector;
    collector->values = calloc(gtally_plan_column_count(device->plan) + 1, sizeof(double));
    if (!collector->values)
        return GTALLY_FAIL_MEMORY(error);
    gtally_brief_lock_init(&collector->lock);
    pthread_mutex_init(&collector->round_lock, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&collector->wake, &monotonic);
    pthread_condattr_destroy(&monotonic);

    const gtally_status status = gtally_start_own_thread(&collector->thread, run, device, error);
    if (status != GTALLY_OK)
        free(collector->values);
    return status;
}

static void write_unfinished(gtally_measured_device *device)
{
    pthread_mutex_lock(&device->collector.round_lock);
    pthread_mutex_lock(&device->collector.lock);
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        gtally_submission *submission;
        DL_FOREACH (device->queues[i].submissions, submission) {
            if (!submission->is_written)
                gtally_submission_write(submission, GTALLY_MISSING_UNFINISHED);
        }
    }
    pthread_mutex_unlock(&device->collector.lock);
    pthread_mutex_unlock(&device->collector.round_lock);
}

void gtally_collector_settle(gtally_measured_device *device)
{
    gtally_collector *collector = &device->collector;
    pthread_mutex_lock(&collector->lock);
    const bool is_first = !collector->must_end;
    const bool may_wait = is_first || collector->has_new_submissions;
    collector->must_end = true;
    pthread_cond_signal(&collector->wake);
    pthread_mutex_unlock(&collector->lock);
    if (is_first) {
        pthread_join(collector->thread, NULL);
        gtally_progress_note_absent_label(&device->progress);
    }

    const uint64_t give_up_ns = gtally_monotonic_ns() + (may_wait ? patience_ns : 0);
    for (bool waits = true; waits;) {
        gtally_collect(device);
        pthread_mutex_lock(&collector->lock);
        collector->has_new_submissions = false;
        waits = collector->measured_submissions && gtally_monotonic_ns() < give_up_ns;
        if (waits)
            pause_for(collector, busy_pause_ns);
        pthread_mutex_unlock(&collector->lock);
    }
}

void gtally_collector_finish(gtally_measured_device *device)
{
    gtally_collector_settle(device);
    write_unfinished(device);
    gtally_collect(device);
}

void gtally_collector_stop(gtally_measured_device *device)
{
    gtally_collector *collector = &device->collector;
    /* The program's work has finished, but it may have learnt that from a semaphore, before our
     * fence was signalled. */
    pthread_mutex_lock(&collector->lock);
    notice_finished(device);
    bool is_pending = false;
    for (uint32_t i = 0; i < device->base.queue_count; i++)
        is_pending |= device->queues[i].oldest_pending != NULL;
    pthread_mutex_unlock(&collector->lock);
    if (is_pending)
        device->base.beneath.DeviceWaitIdle(device->base.handle);
    gtally_collector_finish(device);
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        gtally_measured_queue *queue = &device->queues[i];
        for (gtally_submission *submission; (submission = queue->submissions);) {
            DL_DELETE(queue->submissions, submission);
            gtally_submission_retire(submission);
        }
        gtally_submissions_destroy(queue);
    }
    publish(device, false, false);
    free(collector->values);
    pthread_cond_destroy(&collector->wake);
}
