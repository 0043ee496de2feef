/* Gives each event its place in a recorder's samples. Each call needs a recorder that is following.
 */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_EVENTS_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_EVENTS_H

#include "vulkan/profiler_layer/recorder/recorder.h"

/* Before a command that is one event. It joins the open sample if it can. */
void gtally_recorder_begin_event(gtally_recorder *recorder, gtally_command command);

/* In its place, for an event that is not to be measured. */
void gtally_recorder_leave_out_event(gtally_recorder *recorder);

/* Around a load or a store that gets a sample of its own, and leads to `after`. */
void gtally_recorder_begin_crossing(gtally_recorder *recorder, gtally_command command,
                                    gtally_place after);
void gtally_recorder_end_crossing(gtally_recorder *recorder);

/* After the store of a render pass that is timed whole, if one sample spans it. */
void gtally_recorder_end_spanned_pass(gtally_recorder *recorder);

#endif
