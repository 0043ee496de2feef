/* Pushes the program's constants again after a sampler that makes the driver forget them
 * (GTALLY_QUEUE_LOSES_CONSTANTS), so that the program's shaders still read what it pushed. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_PUSH_CONSTANTS_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_PUSH_CONSTANTS_H

#include "vulkan/profiler_layer/recorder/recorder.h"

void gtally_recorder_push_again(const gtally_recorder *recorder);

#endif
