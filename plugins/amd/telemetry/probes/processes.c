/* Engine time and memory of the watched processes. */
#include "probe.h"
#include "probes/tracker.h"

#include <gputally/abi/helpers.h>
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
    [CLIENT_VIDEO_NS] = ENGINE("video", "the video decoders and encoders together"),
    [CLIENT_VRAM_BYTES] = {"process.memory", "bytes",
                           "Video memory that the watched processes hold.", 0},
    [CLIENT_GTT_BYTES] = {"process.system_memory", "bytes",
                          "System memory that the watched processes have mapped for the GPU.", 0},
};

typedef struct process_state {
    client_tracker tracker;
    bool has_one_video_ring;
    bool has_warned_of_other;
    bool has_warned_of_kfd;
    bool has_warned_of_kernel;
} process_state;

static const probe_reading *reading_at(uint32_t index)
{
    return &readings[index];
}

static void begin(void *opaque, const probe_config *config)
{
    process_state *state = opaque;
    state->has_one_video_ring = card_has_one_video_ring(config->card);
    if (state->has_one_video_ring &&
        (config->wanted & (1U << CLIENT_DECODE_NS | 1U << CLIENT_ENCODE_NS)))
        gtally_host_log(
            config->host, GTALLY_LOG_WARNING,
            "the kernel cannot tell decoding from encoding on %s; use process.video_time",
            config->card->pci_address);
    tracker_open(&state->tracker, config->card, config->process);
}

static bool has_run(const tracked_client *tracked)
{
    for (uint32_t i = 0; i < CLIENT_ENGINE_COUNT; i++)
        if (tracked->added_ns[i])
            return true;
    return false;
}

static void warn_of_other(process_state *state, const probe_config *config,
                          const tracked_client *other)
{
    if (state->has_warned_of_other || !(has_run(other) || other->last.uses_kfd))
        return;
    gtally_host_log(config->host, GTALLY_LOG_WARNING,
                    "process %d %s %s, and values for the whole device include its work",
                    other->last.process, has_run(other) ? "also ran on" : "may be running ROCm on",
                    config->card->pci_address);
    state->has_warned_of_other = true;
}

static void withhold_kfd_engines(process_state *state, const probe_config *config, pid_t process,
                                 double values[MAX_READINGS])
{
    values[CLIENT_COMPUTE_NS] = values[CLIENT_DMA_NS] =
        gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    if (state->has_warned_of_kfd ||
        !(config->wanted & (1U << CLIENT_COMPUTE_NS | 1U << CLIENT_DMA_NS)))
        return;
    gtally_host_log(config->host, GTALLY_LOG_WARNING,
                    "process %d uses ROCm, whose compute and copy time the kernel does not count; "
                    "device.busy includes it",
                    process);
    state->has_warned_of_kfd = true;
}

static void read_processes(void *opaque, const probe_config *config, double values[MAX_READINGS])
{
    process_state *state = opaque;
    const client_tracker *tracker = &state->tracker;
    tracker_look(&state->tracker);
    if (tracker->problem == GTALLY_MISSING_UNSUPPORTED && !state->has_warned_of_kernel) {
        gtally_host_log(config->host, GTALLY_LOG_WARNING, TRACKER_UNSUPPORTED,
                        config->card->pci_address);
        state->has_warned_of_kernel = true;
    }
    bool saw_any = false;
    pid_t kfd_user = 0;
    memset(values, 0, CLIENT_FIGURE_COUNT * sizeof *values);
    for (size_t c = 0; c < tracker->count; c++) {
        const tracked_client *it = &tracker->clients[c];
        if (it->is_open && !it->is_watched && config->watch_others)
            warn_of_other(state, config, it);
        if (!it->is_open || !it->is_watched)
            continue;
        /* The host's own hold on the card says nothing of whether the others can be seen. */
        saw_any |= it->last.process != getpid() || has_run(it);
        kfd_user = it->last.uses_kfd ? it->last.process : kfd_user;
        for (uint32_t i = 0; i < CLIENT_FIGURE_COUNT; i++)
            values[i] += (double)(i < CLIENT_ENGINE_COUNT ? it->added_ns[i] : it->last.figures[i]);
    }
    if (tracker->problem || !saw_any)
        probe_all_missing(values, tracker->problem ? tracker->problem : GTALLY_MISSING_NOT_SAMPLED);
    if (kfd_user)
        withhold_kfd_engines(state, config, kfd_user, values);
    if (state->has_one_video_ring)
        values[CLIENT_DECODE_NS] = values[CLIENT_ENCODE_NS] =
            gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
}

static void close_processes(void *opaque)
{
    tracker_close(&((process_state *)opaque)->tracker);
}

const probe process_probe = {
    .sampler = "processes",
    .block = "FDINFO",
    .group = "Processes",
    .reading_count = CLIENT_FIGURE_COUNT,
    .reading = reading_at,
    .sums = (1U << CLIENT_ENGINE_COUNT) - 1,
    .state_bytes = sizeof(process_state),
    .begin = begin,
    .read = read_processes,
    .close = close_processes,
};
