/* Faults of particular drivers, which the samplers work around. */
#ifndef GTALLY_VULKAN_QUIRKS_H
#define GTALLY_VULKAN_QUIRKS_H

#include <gputally/abi/adapters.h>

enum {
    /* Once a submit has begun rendering, a timestamp is taken only when the next one is reached,
     * so each event's time would go to the event before it. A second one straight after cures it.
     * It is then taken by another thread, which a dispatch or a copy can overtake. */
    QUIRK_LATE_TIMESTAMPS = 1 << 0,
    /* Performance counters named "... ratio" are percentages, though their unit says bytes. */
    QUIRK_RATIOS_IN_BYTES = 1 << 1,
    /* vkGetQueryPoolResults waits until the whole device is idle. */
    QUIRK_READS_WAIT = 1 << 2,
    /* Beginning a query crashes if constants were pushed to a stage that has no pipeline bound. */
    QUIRK_QUERIES_NEED_PIPELINES = 1 << 3,
    /* Beginning a query drops the constants that were pushed to a stage whose present shader takes
     * none, so the next one does not get them. */
    QUIRK_QUERIES_LOSE_CONSTANTS = 1 << 4,
    /* A tile-based GPU. Inside a render pass a timestamp gives the time of the last tile, or that
     * of the pass's end, or splits the pass. */
    QUIRK_TILED_PASSES = 1 << 5,
    /* All of a device's occlusion queries come from one table of 32,768. */
    QUIRK_FEW_OCCLUSION_QUERIES = 1 << 6,
    /* A draw reads uninitialised memory if the compiler has left its geometry shader with no
     * instruction that emits. With any query before it, that is apt to crash. */
    QUIRK_DRAWS_NEED_EMITS = 1 << 7
};

uint32_t quirks_of(const gtally_adapter_info *adapter);

#endif
