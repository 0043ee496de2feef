#include "probes/tracker.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

/* Looking through every process's descriptors is slow, so it gets at most this share of the time,
 * and only the clients that it found are read in between. */
enum { SCAN_PAUSE_FACTOR = 20 };

static void update(tracked_client *tracked, const client *now)
{
    client next = *now;
    for (uint32_t i = 0; i < CLIENT_ENGINE_COUNT; i++) {
        const uint64_t before = tracked->last.figures[i];
        if (now->figures[i] <= before) /* the kernel lets a time step back for a while */
            next.figures[i] = before;
        else
            tracked->added_ns[i] += now->figures[i] - before;
    }
    /* An inherited descriptor stays with the first process that has it. */
    if (tracked->is_open) {
        next.process = tracked->last.process;
        next.descriptor = tracked->last.descriptor;
        next.uses_kfd |= tracked->last.uses_kfd;
    }
    tracked->last = next;
    tracked->is_open = true;
}

static tracked_client *add_client(client_tracker *tracker, const client *found)
{
    if (tracker->count == tracker->capacity) {
        const size_t capacity = tracker->capacity * 2 + 16;
        tracked_client *grown = reallocarray(tracker->clients, capacity, sizeof *grown);
        if (!grown)
            return NULL;
        tracker->clients = grown;
        tracker->capacity = capacity;
    }
    tracker->clients[tracker->count] = (tracked_client){
        .is_watched =
            !tracker->root || process_descends_from(tracker->proc, found->process, tracker->root)};
    return &tracker->clients[tracker->count++];
}

static void visit_client(void *user_data, const client *found)
{
    client_tracker *tracker = user_data;
    tracked_client *tracked = NULL;
    for (size_t i = 0; i < tracker->count && !tracked; i++)
        if (tracker->clients[i].last.id == found->id)
            tracked = &tracker->clients[i];
    if (!tracked)
        tracked = add_client(tracker, found);
    if (tracked)
        update(tracked, found);
    else
        tracker->problem = GTALLY_MISSING_OVERFLOW;
}

/* A client that has closed is forgotten only here: another descriptor may still lead to it. */
static void scan(client_tracker *tracker)
{
    const uint64_t start_ns = gtally_monotonic_ns();
    tracker->problem = GTALLY_PRESENT;
    if (!clients_scan(tracker->proc, tracker->card, visit_client, tracker))
        tracker->problem = GTALLY_MISSING_UNSUPPORTED;
    size_t kept = 0;
    for (size_t i = 0; i < tracker->count; i++)
        if (tracker->clients[i].is_open)
            tracker->clients[kept++] = tracker->clients[i];
    tracker->count = kept;
    tracker->next_scan_ns = start_ns + (gtally_monotonic_ns() - start_ns) * SCAN_PAUSE_FACTOR;
}

void tracker_look(client_tracker *tracker)
{
    for (size_t i = 0; i < tracker->count; i++) {
        tracker->clients[i].is_open = false;
        memset(tracker->clients[i].added_ns, 0, sizeof tracker->clients[i].added_ns);
    }
    if (tracker->proc && gtally_monotonic_ns() >= tracker->next_scan_ns) {
        scan(tracker);
        return;
    }
    for (size_t i = 0; i < tracker->count; i++) {
        tracked_client *tracked = &tracker->clients[i];
        client now = tracked->last;
        if (client_read(tracker->proc, tracker->card, &now) == CLIENT_OF_CARD &&
            now.id == tracked->last.id)
            update(tracked, &now);
    }
}

void tracker_open(client_tracker *tracker, const amd_card *card, pid_t root)
{
    *tracker = (client_tracker){.card = card,
                                .root = root,
                                .problem = GTALLY_MISSING_UNSUPPORTED,
                                .proc = opendir("/proc")};
    tracker_look(tracker);
}

void tracker_close(client_tracker *tracker)
{
    if (tracker->proc)
        closedir(tracker->proc);
    free(tracker->clients);
}
