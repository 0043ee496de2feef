#include "common/direct/device.h"

#include "common/direct/sample.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

static void destroy(direct_device *device)
{
    if (device->shared.handle)
        direct_buffer_destroy(&device->runner, &device->shared);
    direct_runner_close(&device->runner);
    free(device);
}

static gtally_status create(const gtally_source *source, const gtally_range_config *config,
                            direct_device **device, gtally_error *error)
{
    direct_device *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = direct_runner_open(&made->runner, source->vulkan, config, error);
    if (status == GTALLY_OK &&
        direct_buffer_create(&made->runner, sizeof(direct_shared), &made->shared) != VK_SUCCESS)
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = direct_clocks_hold(&made->clocks, source, error);
    if (status != GTALLY_OK) {
        destroy(made);
        return status;
    }
    LIST_INSERT_HEAD(&source->direct->devices, made, link);
    *device = made;
    return GTALLY_OK;
}

gtally_status direct_device_acquire(const gtally_source *source, const gtally_range_config *config,
                                    direct_device **device, gtally_error *error)
{
    direct_route *route = source->direct;
    pthread_mutex_lock(&route->lock);
    direct_device *found = LIST_FIRST(&route->devices);
    while (found && found->runner.device != config->device)
        found = LIST_NEXT(found, link);
    const gtally_status status = found ? GTALLY_OK : create(source, config, &found, error);
    if (found)
        found->users++;
    pthread_mutex_unlock(&route->lock);
    *device = found;
    return status;
}

void direct_device_release(direct_route *route, direct_device *device)
{
    pthread_mutex_lock(&route->lock);
    if (--device->users == 0) {
        LIST_REMOVE(device, link);
        direct_clocks_release(&device->clocks);
        destroy(device);
    }
    pthread_mutex_unlock(&route->lock);
}
