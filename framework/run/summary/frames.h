/* How long frames took on the CPU, from one's end to the next, and what made the worst one slow. */
#ifndef GTALLY_RUN_SUMMARY_FRAMES_H
#define GTALLY_RUN_SUMMARY_FRAMES_H

#include "run/summary/activity.h"

/* Sets the summary's worst frame and its figures of frames, for the device that has the most. */
gtally_status gtally_summarize_frames(const gtally_activity *activity, gtally_run_summary *summary,
                                      gtally_error *error);

#endif
