/* Making a capture: running a program under GFXReconstruct's layer. */
#ifndef GTALLY_LAUNCH_CAPTURE_CAPTURING_H
#define GTALLY_LAUNCH_CAPTURE_CAPTURING_H

#include "launch/workload.h"

#include <limits.h>

typedef struct gtally_capturing {
    char *const *arguments; /* the program and its arguments, NULL-terminated */
    const char *path;
    uint64_t first_frame; /* from 0, ends included; 0 and UINT64_MAX for the whole program */
    uint64_t last_frame;
    bool exit_after_window; /* end the program after `last_frame` */
    gtally_launcher *launcher;
} gtally_capturing;

typedef struct gtally_captured {
    gtally_outcome outcome; /* `saw_work` says whether a capture was kept */
    char path[PATH_MAX];    /* where: after a failure, not over a file that was there */
    uint64_t bytes;
    uint64_t submits;
    uint64_t frames;
    uint32_t left_out; /* captures that other processes or instances made, all smaller */
} gtally_captured;

/* What is kept always ends at a whole call. No temporary file is left. */
void gtally_capture(const gtally_capturing *request, gtally_captured *result);

#endif
