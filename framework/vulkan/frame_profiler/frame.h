/* The tree of a finished frame's CPU zones or GPU zones, in the one form that programs, statistics
 * and zone files all read. A zeroed frame is empty, and one that is started again keeps its memory.
 * One thread at a time. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_FRAME_H
#define GTALLY_VULKAN_FRAME_PROFILER_FRAME_H

#include "util/array.h"

#include <gputally/profiler.h>

enum { GTALLY_MAX_ZONE_DEPTH = 64, GTALLY_ZONE_NAME_BYTES = 128 /* with the NUL */ };

struct gtally_frame {
    gtally_frame_info info;
    uint32_t column_count;
    GTALLY_ARRAY(gtally_zone_info) zones;
    GTALLY_ARRAY(char) text;
    GTALLY_ARRAY(gtally_value) values;
    GTALLY_ARRAY(double) rows;     /* each zone's raw values; not in a program's copy */
    const gtally_quality *quality; /* of those columns, or NULL */
    uint32_t lane;
    size_t lane_name; /* in `text` */
};

/* Of `info` it takes all but the total and the count of zones. */
void gtally_frame_start(gtally_frame *frame, const gtally_frame_info *info, uint32_t column_count);

/* For the zones that follow. This and the next give false and NULL when memory runs out. */
bool gtally_frame_set_lane(gtally_frame *frame, uint32_t lane, const char *name);

/* The caller sets its flags and times, and its row. It moves at the next call. */
gtally_zone_info *gtally_frame_add_zone(gtally_frame *frame, const char *name, uint32_t parent);

static inline double *gtally_frame_row(const gtally_frame *frame, size_t zone)
{
    return frame->rows.items + zone * frame->column_count;
}

/* Works out the total and, with an evaluator, the values. Names are readable only after this.
 * `quality` is as for gtally_evaluate, and is kept. */
void gtally_frame_finish(gtally_frame *frame, gtally_evaluator *evaluator,
                         const gtally_quality *quality);

/* False, with `copy` unchanged, when memory runs out. */
bool gtally_frame_copy(gtally_frame *copy, const gtally_frame *frame);
void gtally_frame_fini(gtally_frame *frame);

/* How much of a name is kept: never part of a character. */
size_t gtally_zone_name_length(const char *name);

/* Gives the length of the copy. */
static inline size_t gtally_copy_zone_name(char copy[GTALLY_ZONE_NAME_BYTES], const char *name)
{
    const size_t length = gtally_zone_name_length(name);
    memcpy(copy, name, length);
    copy[length] = '\0';
    return length;
}

#endif
