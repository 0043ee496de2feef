/* Starting and stopping the measurement of a device. A failure becomes a note of the run, and
 * leaves the device to work unmeasured. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_PROCESS_MEASURING_H
#define GTALLY_VULKAN_PROFILER_LAYER_PROCESS_MEASURING_H

#include "vulkan/profiler_layer/objects/device.h"

/* Plans, creates the device with what the plan needs, and starts its collector. */
VkResult gtally_measuring_start(gtally_device *base, gtally_device_creation *creation);

/* Before the device is destroyed: writes its last results, and frees all that measuring took. */
void gtally_measuring_stop(gtally_device *base);

#endif
