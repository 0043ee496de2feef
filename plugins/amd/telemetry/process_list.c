/* Each process's use of a card: the sum of its clients'. */
#include "probes/tracker.h"
#include "source.h"

#include <stdlib.h>
#include <sys/param.h>

struct gtally_process_list {
    client_tracker tracker;
    uint64_t look_ns;
};

static gtally_status open_list(gtally_source *source, uint32_t root_id, gtally_process_list **list,
                               gtally_error *error)
{
    if (source->is_target)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "a target has no processes; choose a GPU");
    *list = calloc(1, sizeof **list);
    if (!*list)
        return GTALLY_FAIL_MEMORY(error);
    tracker_open(&(*list)->tracker, &source->card, (pid_t)root_id);
    (*list)->look_ns = gtally_monotonic_ns();
    return GTALLY_OK;
}

static void close_list(gtally_process_list *list)
{
    tracker_close(&list->tracker);
    free(list);
}

static bool is_of(const tracked_client *tracked, pid_t process)
{
    return tracked->is_open && tracked->is_watched && tracked->last.process == process;
}

/* Queues that run side by side each count the time. */
static double percent_of(uint64_t busy_ns, uint64_t all_ns)
{
    return MIN(100 * (double)busy_ns / (double)all_ns, 100);
}

static gtally_process_use use_of(const client_tracker *tracker, pid_t process, uint64_t all_ns)
{
    gtally_process_use use = {.struct_size = sizeof use, .process_id = (uint32_t)process};
    uint64_t busy_ns = 0;
    uint64_t video_ns = 0;
    bool uses_kfd = false;
    for (const tracked_client *it = tracker->clients; it < tracker->clients + tracker->count;
         it++) {
        if (!is_of(it, process))
            continue;
        busy_ns += it->added_ns[CLIENT_GFX_NS] + it->added_ns[CLIENT_COMPUTE_NS];
        video_ns += it->added_ns[CLIENT_VIDEO_NS];
        use.memory_bytes += (double)it->last.figures[CLIENT_VRAM_BYTES];
        use.system_memory_bytes += (double)it->last.figures[CLIENT_GTT_BYTES];
        uses_kfd |= it->last.uses_kfd;
    }
    use.busy_percent =
        uses_kfd ? gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED) : percent_of(busy_ns, all_ns);
    use.video_busy_percent = percent_of(video_ns, all_ns);
    return use;
}

static gtally_status read_list(gtally_process_list *list, gtally_process_visitor visit,
                               void *user_data, gtally_error *error)
{
    client_tracker *tracker = &list->tracker;
    const uint64_t before_ns = list->look_ns;
    tracker_look(tracker);
    list->look_ns = MAX(gtally_monotonic_ns(), before_ns + 1);
    if (tracker->problem == GTALLY_MISSING_OVERFLOW)
        return GTALLY_FAIL_MEMORY(error);
    if (tracker->problem)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, TRACKER_UNSUPPORTED,
                           tracker->card->pci_address);
    for (size_t i = 0; i < tracker->count; i++) {
        const pid_t process = tracker->clients[i].last.process;
        size_t first = 0;
        while (first <= i && !is_of(&tracker->clients[first], process))
            first++;
        if (first != i)
            continue;
        const gtally_process_use use = use_of(tracker, process, list->look_ns - before_ns);
        visit(user_data, &use);
    }
    return GTALLY_OK;
}

const gtally_ext_processes processes_extension = {
    .struct_size = sizeof processes_extension,
    .open = open_list,
    .close = close_list,
    .read = read_list,
};
