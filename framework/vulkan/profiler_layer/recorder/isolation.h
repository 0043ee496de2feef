/* The isolating mode: idle time between samples, so that each row of a device-wide sampler holds
 * the work of only one, and none of our own resets and copies.
 *
 * Vulkan has no command that waits for a time. A run of timestamps does: each takes the queue a
 * fraction of a microsecond, runs no shader, and is allowed inside a render pass. Whether a pause
 * was long enough is judged afterwards, from the samples' times.
 *
 * Inside a render pass nothing holds the next draw back: on an H100 its first 600 warps or so run
 * during the pause. The run therefore takes work in a render pass for an estimate. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_ISOLATION_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_ISOLATION_H

#include "vulkan/profiler_layer/recorder/recorder.h"

/* Records a pause that ends with the start of a chain. The recorder is isolating, and has no open
 * sample. It does nothing where nothing may be recorded. */
void gtally_recorder_isolate(gtally_recorder *recorder);

#endif
