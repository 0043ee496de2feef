#include "vulkan/profiler_layer/calls/timer.h"

#include "vulkan/profiler_layer/submit/frames.h"

#include <gputally/abi/helpers.h>
#include <sys/param.h>

enum {
    /* A thread's CPU time costs a system call, so it is read no more often than this. */
    READING_INTERVAL_NS = 500000,
    /* Polls that are fewer, or further apart, are a program looking in between other work. */
    FEWEST_POLLS = 4,
    LONGEST_POLL_GAP_NS = 250000
};

typedef struct thread_state {
    const gtally_process *process; /* the child of a fork has another, and starts afresh */
    uint32_t id;
    uint64_t read_ns; /* when `cpu_ns` was read, or 0 */
    uint64_t cpu_ns;
    gtally_call_timer spin; /* its count is 0 while there is none */
    bool has_read_in_spin;
} thread_state;

static thread_state *this_thread(const gtally_process *process)
{
    static _Thread_local thread_state state;
    if (state.process != process)
        state = (thread_state){.process = process, .id = gtally_thread_id(process)};
    return &state;
}

/* The thread's CPU time since the last reading. */
static uint64_t read_cpu_time(thread_state *thread, uint64_t now_ns)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    const uint64_t cpu_ns = (uint64_t)time.tv_sec * GTALLY_NS_PER_S + (uint64_t)time.tv_nsec;
    const uint64_t ran_ns = thread->read_ns ? cpu_ns - thread->cpu_ns : 0;
    thread->read_ns = now_ns;
    thread->cpu_ns = cpu_ns;
    return ran_ns;
}

static uint64_t read_cpu_time_if_due(thread_state *thread, uint64_t now_ns)
{
    return now_ns - thread->read_ns > READING_INTERVAL_NS ? read_cpu_time(thread, now_ns) : 0;
}

static gtally_call_timer make_timer(const gtally_measured_device *device,
                                    const thread_state *thread, gtally_call_type type,
                                    uint64_t now_ns)
{
    return (gtally_call_timer){.process = device->process,
                               .is_in_window = gtally_progress_is_in_window(&device->progress),
                               .record = {.head = {sizeof(gtally_call_record), GTALLY_RECORD_CALL},
                                          .type = type,
                                          .thread = thread->id,
                                          .start_ns = now_ns,
                                          .end_ns = now_ns,
                                          .count = 1}};
}

/* A driver may spin in a wait, so what a long call used is kept apart from the program's own. */
static void finish(thread_state *thread, gtally_call_timer *timer)
{
    gtally_call_record *record = &timer->record;
    if (record->end_ns - record->start_ns > READING_INTERVAL_NS) {
        const uint64_t unread_ns = record->start_ns - MIN(thread->read_ns, record->start_ns);
        const uint64_t ran_ns = read_cpu_time(thread, record->end_ns);
        record->ran_ns += MIN(ran_ns, unread_ns);
    }
    if (timer->is_in_window)
        gtally_call_log_add(&gtally_layer_part_of(timer->process)->calls, record);
}

static bool is_wait(const gtally_call_record *spin)
{
    return spin->count >= FEWEST_POLLS ||
           (spin->count && spin->end_ns - spin->start_ns > spin->count * LONGEST_POLL_GAP_NS);
}

static void end_spin(thread_state *thread)
{
    if (is_wait(&thread->spin.record))
        finish(thread, &thread->spin);
    thread->spin.record.count = 0;
    thread->has_read_in_spin = false;
}

gtally_call_timer gtally_call_begin(const gtally_measured_device *device, gtally_call_type type)
{
    if (!device->process)
        return (gtally_call_timer){0};
    thread_state *thread = this_thread(device->process);
    end_spin(thread);
    const uint64_t now_ns = gtally_monotonic_ns();
    gtally_call_timer timer = make_timer(device, thread, type, now_ns);
    timer.record.ran_ns = read_cpu_time_if_due(thread, now_ns);
    return timer;
}

void gtally_call_end(gtally_call_timer *timer)
{
    if (!timer->process)
        return;
    timer->record.end_ns = gtally_monotonic_ns();
    finish(this_thread(timer->process), timer);
}

void gtally_call_polled(const gtally_measured_device *device, gtally_call_type type,
                        uint64_t start_ns, bool is_finished)
{
    if (!device->process)
        return;
    thread_state *thread = this_thread(device->process);
    gtally_call_record *spin = &thread->spin.record;
    const uint64_t now_ns = gtally_monotonic_ns();
    if (start_ns - spin->end_ns > LONGEST_POLL_GAP_NS)
        end_spin(thread);
    if (!spin->count)
        thread->spin = make_timer(device, thread, type, start_ns);
    else
        spin->count++;
    spin->end_ns = now_ns;
    if (is_wait(spin) && !thread->has_read_in_spin) {
        spin->ran_ns = read_cpu_time_if_due(thread, now_ns);
        thread->has_read_in_spin = true;
    }
    if (is_finished)
        end_spin(thread);
}
