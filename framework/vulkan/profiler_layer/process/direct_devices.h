/* Noticing a device that the program makes without the loader, on a driver that it also uses
 * through it. Chromium does so with SwiftShader: ANGLE goes through the loader, and WebGPU does
 * not. From outside the two look alike. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_PROCESS_DIRECT_DEVICES_H
#define GTALLY_VULKAN_PROFILER_LAYER_PROCESS_DIRECT_DEVICES_H

#include "vulkan/profiler_layer/objects/device.h"

/* Creates a device as gtally_device_create does. From then on, one that is made in any other way
 * fails the run. Any thread, with no lock held. */
VkResult gtally_device_create_watching(gtally_device *device, gtally_device_creation *creation);

#endif
