#include "vulkan/frame_profiler/gpu/devices.h"

#include "util/error.h"

#include <utlist.h>

enum { MAX_DEVICES = 64 };

/* The loader keeps a device's dispatch table in the first word of it and of its command buffers. */
static const void *dispatch_key(const void *handle)
{
    return *(const void *const *)handle;
}

gtally_gpu_device *gtally_devices_owner_of(const gtally_devices *devices, const void *handle)
{
    gtally_gpu_device *device = devices->first;
    while (device && (device->released || device->dispatch_key != dispatch_key(handle)))
        device = device->next;
    return device;
}

gtally_gpu_device *gtally_devices_find(const gtally_devices *devices, VkDevice handle)
{
    gtally_gpu_device *device = devices->first;
    while (device && (device->released || device->host.handle != handle))
        device = device->next;
    return device;
}

gtally_gpu_device *gtally_devices_any(const gtally_devices *devices)
{
    gtally_gpu_device *device = devices->first;
    while (device && device->released)
        device = device->next;
    return device;
}

static gtally_status choose_number(const gtally_devices *devices, VkDevice handle, uint32_t *number,
                                   gtally_error *error)
{
    if (gtally_devices_find(devices, handle))
        return GTALLY_FAIL(error, GTALLY_ERROR_BUSY,
                           "the device is attached already; detach each one before destroying it");
    if (gtally_devices_owner_of(devices, handle))
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "this device's command buffers cannot be told from another's; make "
            "devices through the Vulkan loader, and detach each before destroying it");
    uint64_t taken = 0;
    for (const gtally_gpu_device *device = devices->first; device; device = device->next)
        taken |= (uint64_t)!device->released << device->number;
    if (taken == UINT64_MAX)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "%d devices are attached already; detach one",
                           MAX_DEVICES);
    *number = (uint32_t)__builtin_ctzll(~taken);
    return GTALLY_OK;
}

gtally_status gtally_devices_add(gtally_devices *devices, const gtally_gpu_device_params *params,
                                 gtally_gpu_device **added, gtally_error *error)
{
    uint32_t number = 0;
    gtally_status status = choose_number(devices, params->handle, &number, error);
    if (status == GTALLY_OK)
        status = gtally_gpu_device_create(params, added, error);
    if (status != GTALLY_OK)
        return status;
    (*added)->number = number;
    (*added)->dispatch_key = dispatch_key(params->handle);
    LL_APPEND(devices->first, *added);
    return GTALLY_OK;
}

void gtally_devices_sweep(gtally_devices *devices, uint64_t oldest_frame)
{
    for (gtally_gpu_device **link = &devices->first; *link;) {
        gtally_gpu_device *device = *link;
        if (device->released && device->last_frame < oldest_frame) {
            *link = device->next;
            gtally_gpu_device_destroy(device);
        } else {
            link = &device->next;
        }
    }
}

void gtally_devices_close(gtally_devices *devices)
{
    for (gtally_gpu_device *device; (device = devices->first);) {
        devices->first = device->next;
        gtally_gpu_device_destroy(device);
    }
}
