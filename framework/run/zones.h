/* The frame profiler's zones in a run. They are apart from its events, labels and plans, and share
 * only the clock with them. A run may hold zones and nothing else. */
#ifndef GTALLY_RUN_ZONES_H
#define GTALLY_RUN_ZONES_H

#include "run/run.h"
#include "run/sums.h"

typedef struct gtally_run_zone {
    uint32_t source; /* one for each time that a program started its profiler */
    uint32_t pid;
    uint32_t process; /* as in gtally_work; UINT32_MAX if the layer saw no such process */
    bool gpu;
    uint32_t lane; /* the thread's id, or the queue's family * 65536 + its index */
    const char *lane_name;
    uint64_t frame;       /* as the profiler counts them */
    uint32_t path;        /* from 1; equal for zones with equal names and parents' names */
    uint32_t parent_path; /* 0: none */
    const char *name;
    uint32_t depth;    /* from 0 */
    uint32_t flags;    /* GTALLY_ZONE_... of gputally/profiler.h */
    uint64_t start_ns; /* both 0 when `time_ns` is missing */
    uint64_t end_ns;
    gtally_value time_ns;
    /* All NULL for a zone with no counters. */
    const gtally_plan *plan;
    const gtally_value *values;
    const gtally_sum *sums;
} gtally_run_zone;

/* `zone` lasts only for the call. A failure ends the scan, which returns it. */
typedef gtally_status (*gtally_zone_visitor)(void *user_data, const gtally_run_zone *zone,
                                             gtally_error *error);

/* By source, then as the frames finished, then lane by lane with parents first. */
gtally_status gtally_run_zones(gtally_run *run, uint32_t repeat, gtally_zone_visitor visit,
                               void *user_data, gtally_error *error);

bool gtally_run_has_zones(const gtally_run *run);

/* A zone's time is the first, or on the GPU gpu.time. The second is `report`'s name for either. */
#define GTALLY_CPU_ZONE_TIME "cpu.time"
#define GTALLY_ZONE_TIME_COUNTER "zone.time"

/* The plan of a source's counters, or NULL. Release the calculator even if this fails. */
gtally_status gtally_run_zone_calculator(gtally_run *run, uint32_t source,
                                         gtally_calculator *calculator, gtally_error *error);

#endif
