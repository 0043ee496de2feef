/* Follows a card's clients from one look to the next. One thread at a time. */
#ifndef AMD_TELEMETRY_PROBES_TRACKER_H
#define AMD_TELEMETRY_PROBES_TRACKER_H

#include "probes/clients.h"

/* What to say of the problem GTALLY_MISSING_UNSUPPORTED, with the card's address. */
#define TRACKER_UNSUPPORTED \
    "the kernel does not say what each process uses of %s; use Linux 5.19 or later, with /proc " \
    "mounted"

typedef struct tracked_client {
    client last;
    uint64_t added_ns[CLIENT_ENGINE_COUNT]; /* since the look before */
    bool is_watched;
    bool is_open;
} tracked_client;

/* Callers only read it. */
typedef struct client_tracker {
    const amd_card *card;
    pid_t root;
    tracked_client *clients;
    size_t count;
    /* Why the clients are not all there, or GTALLY_PRESENT. */
    gtally_missing problem;

    DIR *proc;
    size_t capacity;
    uint64_t next_scan_ns;
} client_tracker;

/* Takes the first look. It watches `root` and its descendants, or with 0 every process. */
void tracker_open(client_tracker *tracker, const amd_card *card, pid_t root);
void tracker_look(client_tracker *tracker);

/* It accepts a zeroed tracker. */
void tracker_close(client_tracker *tracker);

#endif
