/* The isolating mode: idle time between samples, so that each row of a device-wide sampler holds
 * the work of only one, and none of our own resets and copies.
 *
 * Vulkan has no command that waits for a time. A run of timestamps does: each takes the queue a
 * fraction of a microsecond, and runs no shader. Whether a pause was long enough is judged
 * afterwards, from the samples' times.
 *
 * A render pass is kept apart as a whole. It allows no barrier, so nothing would hold a draw back:
 * on an H100 a small one runs wholly during the pause before it, and loses its time and counts. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_ISOLATION_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_ISOLATION_H

#include "vulkan/profiler_layer/recorder/recorder.h"

/* Records a pause that ends with the start of a chain. The recorder is isolating, and has no open
 * sample. It does nothing in a render pass, past the range of submits, or where nothing may be
 * recorded. */
void gtally_recorder_isolate(gtally_recorder *recorder);

#endif
