/* The zone file: what the frame profiler writes, beside the layer's record file of the same process
 * or alone. It has the header, the framing and the process record of format.h, and then these. */
#ifndef GTALLY_RECORDS_ZONES_H
#define GTALLY_RECORDS_ZONES_H

#include "records/format.h"

#define GTALLY_ZONES_SUFFIX ".zones"

enum {
    GTALLY_RECORD_ZONE_PLAN = 32,
    GTALLY_RECORD_ZONE_FRAME = 33,
    GTALLY_RECORD_ZONE_LANE = 34,
    GTALLY_RECORD_ZONE = 35,
    /* Heads alone, and only for a profiler's own run, which has no launch to tell how it ended. */
    GTALLY_RECORD_PROFILER_START = 36,
    GTALLY_RECORD_PROFILER_STOP = 37
};

/* The text is the plan of the GPU zones' counters, as JSON. */
typedef struct gtally_zone_plan_record {
    gtally_record head;
    char text[];
} gtally_zone_plan_record;

/* One side of one frame. Its lanes and zones follow. */
typedef struct gtally_zone_frame_record {
    gtally_record head;
    uint32_t side; /* gtally_side */
    uint32_t reserved;
    uint64_t frame;
    uint64_t begin_ns;
    uint64_t end_ns;
    uint64_t dropped_zones;
} gtally_zone_frame_record;

/* The thread or queue of the zones that follow. The text is its name. */
typedef struct gtally_zone_lane_record {
    gtally_record head;
    uint32_t lane;
    uint32_t reserved;
    char text[];
} gtally_zone_lane_record;

/* Its parent is the last zone before it that is one less deep. Its name follows the values. */
typedef struct gtally_zone_record {
    gtally_record head;
    uint32_t depth;
    uint32_t value_count; /* 0, or the plan's columns */
    uint32_t flags;       /* GTALLY_ZONE_... of profiler.h */
    uint16_t missing;     /* gtally_missing and gtally_quality, of its time */
    uint16_t quality;
    uint64_t start_ns;
    uint64_t time_ns;
    double values[];
} gtally_zone_record;

#endif
