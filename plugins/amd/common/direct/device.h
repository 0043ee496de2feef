/* What the direct route's samplers on one VkDevice share. The first to open makes it, and the last
 * to close ends it. Any thread. */
#ifndef GTALLY_AMD_DIRECT_DEVICE_H
#define GTALLY_AMD_DIRECT_DEVICE_H

#include "common/direct/clocks.h"
#include "common/direct/route.h"
#include "common/direct/runner.h"

typedef struct direct_device {
    direct_runner runner;
    direct_clocks clocks;
    direct_buffer shared; /* a direct_shared */

    /* The route's lock guards these. */
    uint32_t users;
    LIST_ENTRY(direct_device) link;
} direct_device;

gtally_status direct_device_acquire(const gtally_source *source, const gtally_range_config *config,
                                    direct_device **device, gtally_error *error);
void direct_device_release(direct_route *route, direct_device *device);

#endif
