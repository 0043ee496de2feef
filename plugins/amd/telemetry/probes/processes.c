/* Engine time and memory of the watched processes. */
#include "probe.h"
#include "probes/clients.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <unistd.h>

/* A process takes its figures with it when it exits, so its last moments go uncounted. */
#define ENGINE(name, what) \
    { \
        "process." name "_time", "ns", "The time that the watched processes ran on " what ".", \
            GTALLY_ESTIMATED \
    }

static const probe_reading readings[CLIENT_FIGURE_COUNT] = {
    [CLIENT_GFX_NS] = ENGINE("gfx", "the graphics queues"),
    [CLIENT_COMPUTE_NS] = ENGINE("compute", "the compute queues"),
    [CLIENT_DMA_NS] = ENGINE("copy", "the copy engines"),
    [CLIENT_DECODE_NS] = ENGINE("decode", "the video decoders"),
    [CLIENT_ENCODE_NS] = ENGINE("encode", "the video encoders"),
    [CLIENT_JPEG_NS] = ENGINE("jpeg", "the JPEG engines"),
    [CLIENT_VPE_NS] = ENGINE("video_processing", "the video processing engine"),
    [CLIENT_VRAM_BYTES] = {"process.memory", "bytes",
                           "Video memory that the watched processes hold.", 0},
    [CLIENT_GTT_BYTES] = {"process.system_memory", "bytes",
                          "System memory that the watched processes have mapped for the GPU.", 0},
};

/* Looking through every process's descriptors is slow, so it gets at most this share of the time,
 * and only the clients that it found are read in between. */
enum { SCAN_PAUSE_FACTOR = 20 };

typedef struct tracked_client {
    client last;
    bool is_watched;
    bool is_open;
} tracked_client;

typedef struct tracker {
    const probe_config *config;
    DIR *proc;
    tracked_client *clients;
    size_t count;
    size_t capacity;
    uint64_t next_scan_ns;
    uint64_t engine_ns[CLIENT_ENGINE_COUNT]; /* in this interval */
    bool has_begun;
    bool has_warned;
    bool lost_client;
} tracker;

static const probe_reading *reading_at(uint32_t index)
{
    return &readings[index];
}

static void warn_of_other(tracker *state, const client *other)
{
    if (!state->config->watch_others || state->has_warned)
        return;
    gtally_host_log(state->config->host, GTALLY_LOG_WARNING,
                    "process %d also ran on %s, and values for the whole device include its work",
                    other->process, state->config->card->pci_address);
    state->has_warned = true;
}

static void update(tracker *state, tracked_client *tracked, const client *now)
{
    client next = *now;
    for (uint32_t i = 0; i < CLIENT_ENGINE_COUNT; i++) {
        const uint64_t before = tracked->last.figures[i];
        if (now->figures[i] <= before) /* the kernel lets a time step back for a while */
            next.figures[i] = before;
        else if (tracked->is_watched)
            state->engine_ns[i] += now->figures[i] - before;
        else if (state->has_begun)
            warn_of_other(state, now);
    }
    tracked->last = next;
    tracked->is_open = true;
}

static tracked_client *add_client(tracker *state, const client *found)
{
    if (state->count == state->capacity) {
        const size_t capacity = state->capacity * 2 + 16;
        tracked_client *grown = reallocarray(state->clients, capacity, sizeof *grown);
        if (!grown)
            return NULL;
        state->clients = grown;
        state->capacity = capacity;
    }
    const pid_t root = state->config->process;
    state->clients[state->count] = (tracked_client){
        .is_watched = !root || process_descends_from(state->proc, found->process, root)};
    return &state->clients[state->count++];
}

static void visit_client(void *user_data, const client *found)
{
    tracker *state = user_data;
    tracked_client *tracked = NULL;
    for (size_t i = 0; i < state->count && !tracked; i++)
        if (state->clients[i].last.id == found->id)
            tracked = &state->clients[i];
    if (!tracked)
        tracked = add_client(state, found);
    if (tracked)
        update(state, tracked, found);
    else
        state->lost_client = true;
}

/* A client that has closed is forgotten only here: another descriptor may still lead to it. */
static void scan(tracker *state)
{
    const uint64_t start_ns = gtally_monotonic_ns();
    state->lost_client = false;
    clients_scan(state->proc, state->config->card, visit_client, state);
    size_t kept = 0;
    for (size_t i = 0; i < state->count; i++)
        if (state->clients[i].is_open)
            state->clients[kept++] = state->clients[i];
    state->count = kept;
    state->next_scan_ns = start_ns + (gtally_monotonic_ns() - start_ns) * SCAN_PAUSE_FACTOR;
}

static void refresh(tracker *state)
{
    for (size_t i = 0; i < state->count; i++)
        state->clients[i].is_open = false;
    if (gtally_monotonic_ns() >= state->next_scan_ns) {
        scan(state);
        return;
    }
    for (size_t i = 0; i < state->count; i++) {
        tracked_client *tracked = &state->clients[i];
        client now = tracked->last;
        if (client_read(state->proc, state->config->card, &now) && now.id == tracked->last.id)
            update(state, tracked, &now);
    }
}

static void begin(void *opaque, const probe_config *config)
{
    tracker *state = opaque;
    state->config = config;
    state->proc = opendir("/proc");
    if (state->proc)
        scan(state);
    memset(state->engine_ns, 0, sizeof state->engine_ns);
    state->has_begun = true;
}

static void read_processes(void *opaque, const probe_config *config, double values[MAX_READINGS])
{
    (void)config;
    tracker *state = opaque;
    if (!state->proc) {
        probe_all_missing(values, GTALLY_MISSING_UNSUPPORTED);
        return;
    }
    refresh(state);
    bool saw_any = false;
    uint64_t totals[CLIENT_FIGURE_COUNT] = {0};
    memcpy(totals, state->engine_ns, sizeof state->engine_ns);
    memset(state->engine_ns, 0, sizeof state->engine_ns);
    for (const tracked_client *it = state->clients; it < state->clients + state->count; it++) {
        if (!it->is_open || !it->is_watched)
            continue;
        /* The host's own hold on the card says nothing of whether the others can be seen. */
        saw_any |= it->last.process != getpid();
        for (uint32_t i = CLIENT_ENGINE_COUNT; i < CLIENT_FIGURE_COUNT; i++)
            totals[i] += it->last.figures[i];
    }
    for (uint32_t i = 0; i < CLIENT_FIGURE_COUNT; i++) {
        saw_any |= i < CLIENT_ENGINE_COUNT && totals[i] > 0;
        values[i] = (double)totals[i];
    }
    if (!saw_any || state->lost_client)
        probe_all_missing(values, saw_any ? GTALLY_MISSING_OVERFLOW : GTALLY_MISSING_NOT_SAMPLED);
}

static void close_processes(void *opaque)
{
    tracker *state = opaque;
    if (state->proc)
        closedir(state->proc);
    free(state->clients);
}

const probe process_probe = {
    .sampler = "processes",
    .block = "FDINFO",
    .group = "Processes",
    .reading_count = CLIENT_FIGURE_COUNT,
    .reading = reading_at,
    .sums = (1U << CLIENT_ENGINE_COUNT) - 1,
    .state_bytes = sizeof(tracker),
    .begin = begin,
    .read = read_processes,
    .close = close_processes,
};
