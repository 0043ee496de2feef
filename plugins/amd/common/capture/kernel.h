/* What the kernel knows of a card and Vulkan does not tell. Each call opens the card's render node
 * for itself. Any thread. */
#ifndef GTALLY_AMD_CAPTURE_KERNEL_H
#define GTALLY_AMD_CAPTURE_KERNEL_H

#include "common/device.h"

/* Whether no fused-off shader engine comes before a working one. False if it cannot be told. */
bool capture_engines_are_contiguous(const amd_device *device);

/* "RADV_PROFILE_PSTATE=..." for the stable pstate that somebody holds now. NULL if there is none.
 */
const char *capture_held_clocks_setting(const amd_device *device);

#endif
