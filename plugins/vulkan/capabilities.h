/* What an adapter's Vulkan driver offers for measuring. */
#ifndef GTALLY_VULKAN_CAPABILITIES_H
#define GTALLY_VULKAN_CAPABILITIES_H

#include <gputally/abi/adapters.h>
#include <gputally/abi/helpers.h>
#include <stdbool.h>

enum { MAX_QUEUE_FAMILIES = 32 };

typedef struct capabilities {
    uint32_t driver_id; /* VkDriverId, or 0 */
    uint32_t quirks;
    bool runs_on_cpu;
    double tick_ns;
    uint32_t family_count;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    bool statistics;
    bool mesh_shaders, nv_mesh_shaders;
    bool mesh_statistics;
    bool precise_occlusion;
    bool calibration;
    bool host_reset;
    bool host_reset_is_core;
    bool performance_queries;
    bool several_performance_pools;
} capabilities;

gtally_status capabilities_probe(const gtally_adapter_info *adapter,
                                 const gtally_vulkan_adapter *vulkan, capabilities *found);

/* Those of a typical GPU, for the target "vulkan". */
capabilities capabilities_typical(void);

/* No flags and no timestamps for a family that is not known. */
VkQueueFamilyProperties capabilities_family(const capabilities *adapter, uint32_t family);

#endif
