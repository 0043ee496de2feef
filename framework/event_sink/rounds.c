#include "event_sink/rounds.h"

#include "in_program/exit.h"

#include <poll.h>

static const uint64_t round_pause_ns = 100 * GTALLY_NS_PER_MS;
/* How long work that is running at the end is waited for. */
static const uint64_t patience_ns = GTALLY_NS_PER_S;
/* And how long a sudden exit waits for our thread, which may need a lock that it holds. */
static const uint64_t drain_patience_ns = 5 * GTALLY_NS_PER_S;

/* With `left_lock` held. How many events a submit has is not known until they come, so the header
 * counts one for all that is left. */
static void set_left(gtally_event_producer *producer, bool has_work_left)
{
    if (has_work_left != producer->is_counted_left)
        gtally_record_writer_count_events(producer->process->writer, has_work_left ? 1 : -1);
    producer->is_counted_left = has_work_left;
    producer->has_work_left = has_work_left;
}

void gtally_rounds_await_submit(gtally_event_producer *producer)
{
    producer->admitted_submits++;
    if (producer->has_work_left)
        return;
    pthread_mutex_lock(&producer->left_lock);
    set_left(producer, true);
    pthread_mutex_unlock(&producer->left_lock);
}

/* Once all that was reported is in the file. */
static void update_left(gtally_event_producer *producer, uint64_t admitted_before, bool is_done)
{
    pthread_mutex_lock(&producer->left_lock);
    /* A submit from here on either is counted below, or sees this and waits for the lock. */
    producer->has_work_left = false;
    const uint64_t admitted = producer->admitted_submits;
    set_left(producer, admitted != admitted_before || (admitted && !is_done));
    pthread_mutex_unlock(&producer->left_lock);
}

static bool collect(gtally_event_producer *producer, gtally_collect_flags flags)
{
    gtally_process *process = producer->process;
    for (gtally_event_device *device = producer->devices; device; device = device->next)
        device->was_over = gtally_window_is_over(&process->window, device->progress.frame) ||
                           device->progress.submit_count > process->settings.last_submit;
    const uint64_t admitted = producer->admitted_submits;
    const bool is_done = producer->info.collect(producer->info.user_data, flags);

    pthread_mutex_lock(&process->writer_lock);
    for (gtally_event_device *device = producer->devices; device; device = device->next)
        gtally_progress_write(&device->progress);
    gtally_record_writer_flush(process->writer);
    update_left(producer, admitted, is_done);
    for (gtally_event_device *device = producer->devices; device; device = device->next)
        gtally_process_publish(process, &device->is_counted_open,
                               device->has_measured &&
                                   (!device->was_over || producer->has_work_left),
                               device->was_over);
    pthread_mutex_unlock(&process->writer_lock);
    return is_done;
}

/* Later exit handlers may have shut the API down, so it is called again only for new work. Work
 * that is still running may yet be waited for by one of them, unless this `is_final`. */
static void conclude(gtally_event_producer *producer, bool is_final)
{
    const uint64_t admitted = producer->admitted_submits;
    bool is_done = false;
    if (producer->awaited_submits != admitted) {
        const uint64_t give_up_ns = gtally_monotonic_ns() + patience_ns;
        while (!(is_done = collect(producer, 0)) && gtally_monotonic_ns() < give_up_ns)
            poll(NULL, 0, 1);
        producer->awaited_submits = admitted;
    }
    if (producer->concluded_submits == admitted || (!is_done && !is_final))
        return;
    for (gtally_event_device *device = producer->devices; device; device = device->next)
        gtally_progress_note_absent_label(&device->progress);
    collect(producer, GTALLY_COLLECT_LAST);
    producer->concluded_submits = admitted;
}

static void conclude_at_exit(gtally_process *process, bool is_final)
{
    gtally_sink_part *part = gtally_sink_part_of(process);
    pthread_mutex_lock(&part->round_lock);
    part->is_exiting = true;
    for (gtally_event_producer *each = part->producers; each; each = each->next)
        conclude(each, is_final);
    pthread_mutex_unlock(&part->round_lock);
}

static void settle(gtally_process *process)
{
    conclude_at_exit(process, false);
}

/* As a destructor too, for the work of exit handlers that the program added before it came here. */
__attribute__((destructor)) static void finish(void)
{
    gtally_process *process = gtally_process_peek();
    if (process && gtally_sink_part_of(process))
        conclude_at_exit(process, true);
}

void gtally_rounds_guard_exits(void)
{
    atexit(finish);
    gtally_exit_follow_start();
    gtally_process_guard_exits();
}

/* The producers are called on our thread, since this may be a signal handler. */
static void drain(gtally_process *process)
{
    gtally_sink_part *part = gtally_sink_part_of(process);
    const unsigned asked = ++part->drains_asked;
    const uint64_t give_up_ns = gtally_monotonic_ns() + drain_patience_ns;
    sem_post(&part->wake);
    while (part->drains_done < asked && gtally_monotonic_ns() < give_up_ns)
        poll(NULL, 0, 1);
}

static bool has_work_left(const gtally_sink_part *part)
{
    const gtally_event_producer *each = part->producers;
    while (each && !each->is_counted_left)
        each = each->next;
    return each;
}

/* The round that is under way may have passed the last work by. */
void gtally_rounds_catch_up(gtally_process *process)
{
    gtally_sink_part *part = gtally_sink_part_of(process);
    const uint64_t wanted = part->rounds_begun + 1;
    const uint64_t give_up_ns = gtally_monotonic_ns() + patience_ns;
    sem_post(&part->wake);
    while (has_work_left(part) && part->rounds_ended < wanted && gtally_monotonic_ns() < give_up_ns)
        poll(NULL, 0, 1);
}

static void run_round(gtally_sink_part *part)
{
    part->rounds_begun++;
    const unsigned asked = part->drains_asked;
    pthread_mutex_lock(&part->round_lock);
    for (gtally_event_producer *each = part->producers; each; each = each->next) {
        gtally_window_poll(&each->process->window, gtally_monotonic_ns());
        if (!part->is_exiting)
            collect(each, 0);
        if (asked != part->drains_done)
            conclude(each, true);
    }
    pthread_mutex_unlock(&part->round_lock);
    part->drains_done = asked;
    part->rounds_ended++;
}

static void *run(void *address)
{
    gtally_sink_part *part = address;
    pthread_setname_np(pthread_self(), "gputally");
    for (;;) {
        const uint64_t end_ns = gtally_monotonic_ns() + round_pause_ns;
        const struct timespec end = {(time_t)(end_ns / GTALLY_NS_PER_S),
                                     (long)(end_ns % GTALLY_NS_PER_S)};
        sem_clockwait(&part->wake, CLOCK_MONOTONIC, &end);
        run_round(part);
    }
    return NULL;
}

gtally_status gtally_rounds_start(gtally_process *process, gtally_sink_part *part,
                                  gtally_error *error)
{
    part->base = (gtally_process_part){settle, drain};
    pthread_mutex_init(&part->round_lock, NULL);
    sem_init(&part->wake, 0, 0);
    pthread_t thread;
    const gtally_status status = gtally_start_own_thread(&thread, run, part, error);
    if (status != GTALLY_OK)
        return status;
    pthread_detach(thread);
    process->parts[GTALLY_SINK_PART] = &part->base;
    return GTALLY_OK;
}
