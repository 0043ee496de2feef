/* Starting and stopping the measurement of a device. A failure becomes a note of the run, and
 * leaves the device to work unmeasured. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_PROCESS_MEASURING_H
#define GTALLY_VULKAN_PROFILER_LAYER_PROCESS_MEASURING_H

#include "vulkan/profiler_layer/objects/device.h"

#include <gputally/requirements.h>

typedef struct gtally_preparation {
    const VkDeviceCreateInfo *program;
    const VkDeviceCreateInfo *enabled; /* the program's, with what the plan needs */
    gtally_process *process;           /* NULL if there is nothing to measure */
    gtally_requirements *requirements;
} gtally_preparation;

/* Before the device is made: plans, and sets `enabled`. */
void gtally_measuring_prepare(gtally_device *device, gtally_preparation *preparation);

/* After the attempt to make it, even one that failed. It ends the preparation. */
void gtally_measuring_start(gtally_device *device, gtally_preparation *preparation);

/* Before the device is destroyed: writes its last results, and frees all that measuring took. */
void gtally_measuring_stop(gtally_device *device);

#endif
