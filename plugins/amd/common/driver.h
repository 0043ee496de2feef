/* Asking a Vulkan driver about its GPU. */
#ifndef GTALLY_AMD_DRIVER_H
#define GTALLY_AMD_DRIVER_H

#include "common/device.h"

/* Fills in what the driver tells, and leaves the rest of `device` as it is. */
gtally_status amd_driver_describe(const gtally_vulkan_adapter *vulkan, amd_device *device,
                                  gtally_error *error);

#endif
