/* The layer's use of a device's readback memory: shared by all its queues, and bounded. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_READBACK_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_READBACK_H

#include "vulkan/profiler_layer/objects/device.h"

void gtally_device_init_readback(gtally_measured_device *device);

/* False, with a note for the user, when there is no room. Any thread. */
bool gtally_device_take_readback(gtally_measured_device *device, size_t bytes,
                                 gtally_readback_region *region);

#endif
