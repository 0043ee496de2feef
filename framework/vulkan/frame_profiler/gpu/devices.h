/* The profiler's devices, as a list. One that has been detached stays in it, released, until its
 * last frame is finished. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_DEVICES_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_DEVICES_H

#include "vulkan/frame_profiler/gpu/gpu_device.h"

/* Zeroed, it is empty. */
typedef struct gtally_devices {
    gtally_gpu_device *first;
} gtally_devices;

gtally_status gtally_devices_add(gtally_devices *devices, const gtally_gpu_device_params *params,
                                 gtally_gpu_device **added, gtally_error *error);

/* These give only attached devices, or NULL. `handle` is a device or a command buffer. */
gtally_gpu_device *gtally_devices_owner_of(const gtally_devices *devices, const void *handle);
gtally_gpu_device *gtally_devices_find(const gtally_devices *devices, VkDevice handle);
gtally_gpu_device *gtally_devices_any(const gtally_devices *devices);

/* Destroys the released ones that have no part in this frame or a later one. */
void gtally_devices_sweep(gtally_devices *devices, uint64_t oldest_frame);
void gtally_devices_close(gtally_devices *devices);

#endif
