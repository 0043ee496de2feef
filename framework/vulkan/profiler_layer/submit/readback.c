#include "vulkan/profiler_layer/submit/readback.h"

#include "vulkan/profiler_layer/objects/queue.h"

enum { MEGABYTE = 1 << 20, MAX_MEGABYTES = 32, MAX_FAMILIES = 64 };

void gtally_device_init_readback(gtally_measured_device *device)
{
    gtally_readback_params params = {.allocator = &device->base.allocator,
                                     .block_bytes = MEGABYTE,
                                     .limit_bytes = (size_t)MAX_MEGABYTES * MEGABYTE};
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        if (device->queues[i].base.family < MAX_FAMILIES)
            params.families |= UINT64_C(1) << device->queues[i].base.family;
    }
    gtally_readback_init(&device->readback, &params);
}

bool gtally_device_take_readback(gtally_measured_device *device, size_t bytes,
                                 gtally_readback_region *region)
{
    const bool has_room = gtally_readback_take(&device->readback, bytes, region) == VK_SUCCESS;
    if (!has_room && GTALLY_FIRST_TIME(device->noted_readback))
        gtally_process_note(device->process, GTALLY_NOTE_WARNING,
                            "some events have no values: the results of unfinished work got no "
                            "room within %d MB; sample by label or submit",
                            MAX_MEGABYTES);
    return has_room;
}
