#include "vulkan/profiler_layer/calls/log.h"

/* Waits that follow each other this closely are a loop, which could make millions of records. */
enum { LOOP_GAP_NS = 2000 };

static void absorb(gtally_call_record *sum, const gtally_call_record *call, uint64_t end_ns)
{
    sum->end_ns = end_ns;
    sum->count += call->count;
    sum->layer_ns += call->layer_ns;
    sum->ran_ns += call->ran_ns;
}

static bool continues(const gtally_call_record *last, const gtally_call_record *call)
{
    return gtally_calls[call->type].kind == GTALLY_CALLS_WAITING && last->type == call->type &&
           last->thread == call->thread && call->start_ns - last->end_ns < LOOP_GAP_NS;
}

void gtally_call_log_add(gtally_call_log *log, const gtally_call_record *call)
{
    pthread_mutex_lock(&log->lock);
    gtally_call_page *page = &log->pages[log->filling];
    gtally_call_record *surplus = &page->surplus[call->type];
    if (page->count && continues(&page->records[page->count - 1], call)) {
        absorb(&page->records[page->count - 1], call, call->end_ns);
    } else if (page->count < GTALLY_CALLS_IN_PAGE) {
        page->records[page->count++] = *call;
    } else if (surplus->count) {
        absorb(surplus, call, surplus->end_ns + (call->end_ns - call->start_ns));
    } else {
        *surplus = *call;
        surplus->thread = GTALLY_NO_THREAD;
    }
    pthread_mutex_unlock(&log->lock);
}

static void write_call(const gtally_call_record *call, gtally_record_writer *writer)
{
    gtally_call_record *record =
        gtally_record_writer_add(writer, GTALLY_RECORD_CALL, sizeof *record);
    if (record)
        *record = *call;
}

void gtally_call_log_write(gtally_call_log *log, gtally_record_writer *writer)
{
    pthread_mutex_lock(&log->lock);
    gtally_call_page *page = &log->pages[log->filling];
    log->filling = !log->filling;
    pthread_mutex_unlock(&log->lock);

    for (size_t i = 0; i < page->count; i++)
        write_call(&page->records[i], writer);
    page->count = 0;
    for (size_t i = 0; i < GTALLY_CALL_TYPE_COUNT; i++) {
        if (page->surplus[i].count)
            write_call(&page->surplus[i], writer);
        page->surplus[i].count = 0;
    }
}
