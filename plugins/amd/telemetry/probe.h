/* A probe is one of the kernel's ways of reporting on a card. Each becomes a sampler with one
 * block, and each of its readings an event and a counter. An open probe is used by one thread at a
 * time. */
#ifndef AMD_TELEMETRY_PROBE_H
#define AMD_TELEMETRY_PROBE_H

#include "card.h"

#include <gputally/abi/counters.h>
#include <gputally/abi/helpers.h>

enum { MAX_READINGS = 32 };

typedef struct probe_reading {
    const char *name; /* the counter's */
    const char *unit;
    const char *description;
    gtally_quality quality;
} probe_reading;

/* Outlives the open probe. */
typedef struct probe_config {
    const gtally_host *host;
    const amd_card *card;
    uint32_t wanted;   /* bit i: reading i */
    pid_t process;     /* whose use to count, with its descendants; 0 for everyone's */
    bool watch_others; /* warn if another process uses the card */
} probe_config;

typedef struct probe {
    const char *sampler;
    const char *block;
    const char *group;
    uint32_t reading_count;
    const probe_reading *(*reading)(uint32_t index);
    uint32_t sums;      /* bit i: reading i adds up over time; the others are levels */
    size_t state_bytes; /* zeroed before `open` */
    uint64_t poll_ns;

    /* Optional: whether it can work on this card, without waking it. */
    gtally_status (*check)(const amd_card *card, gtally_error *error);
    /* Optional. `begin` starts the first interval. `poll` is called every `poll_ns`. */
    void (*begin)(void *state, const probe_config *config);
    void (*poll)(void *state, const probe_config *config);
    /* Ends an interval, and writes at least the wanted readings as raw values. */
    void (*read)(void *state, const probe_config *config, double values[MAX_READINGS]);
    /* Optional. */
    void (*close)(void *state);
} probe;

enum { PROBE_COUNT = 4 };
extern const probe *const probes[PROBE_COUNT];
extern const probe sensor_probe, metrics_probe, busy_probe, process_probe;

static inline gtally_missing missing_from_status(gtally_status failure)
{
    if (failure == GTALLY_ERROR_PERMISSION)
        return GTALLY_MISSING_PERMISSION;
    return failure == GTALLY_ERROR_UNSUPPORTED ? GTALLY_MISSING_UNSUPPORTED : GTALLY_MISSING_DRIVER;
}

static inline void probe_all_missing(double values[MAX_READINGS], gtally_missing reason)
{
    for (uint32_t i = 0; i < MAX_READINGS; i++)
        values[i] = gtally_raw_missing(reason);
}

#endif
