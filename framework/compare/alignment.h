/* Whether two runs cover the same stretch of a program, and which frames they have in common. */
#ifndef GTALLY_COMPARE_ALIGNMENT_H
#define GTALLY_COMPARE_ALIGNMENT_H

#include "run/frame_range.h"

/* Indexes for whatever each of the two runs has. */
enum { GTALLY_BASE, GTALLY_NEW, GTALLY_SIDES };

typedef enum gtally_overlap {
    GTALLY_OVERLAP_WHOLE,
    GTALLY_OVERLAP_TIMED, /* a clock ends both runs, so their repeats differ by a few frames */
    GTALLY_OVERLAP_PART,  /* the common frames can be compared, but the others go unseen */
    GTALLY_OVERLAP_NONE   /* nothing says which work of one stands for which of the other */
} gtally_overlap;

/* The frames of a repeat that are compared. */
typedef struct gtally_frame_choice {
    gtally_frame_range frames;
    bool from_first; /* they count from its own first frame, at which a trigger opened the window */
    gtally_zone_frames zones;
} gtally_frame_choice;

typedef struct gtally_run_alignment {
    gtally_overlap overlap;
    gtally_frame_choice choice;
    bool has_frames;
    bool cuts_zones;    /* some of those in the chosen frames are in frames that a repeat lacks */
    bool stopped_early; /* with the same window, the new run has under half of the frames */
    gtally_error mismatch; /* how they differ, with the remedy; empty if the overlap is whole */
} gtally_run_alignment;

/* `wanted` is the frames that the user chose, or NULL. */
gtally_status gtally_align_runs(gtally_run *const runs[GTALLY_SIDES],
                                const gtally_frame_range *wanted, gtally_run_alignment *alignment,
                                gtally_error *error);

gtally_status gtally_chosen_frames(const gtally_run *run, uint32_t repeat,
                                   gtally_frame_choice choice, gtally_frame_range *frames,
                                   gtally_error *error);

#endif
