/* The plugin's state for one adapter: its capabilities, and the table that its samplers fill in. */
#ifndef GTALLY_VULKAN_SOURCE_H
#define GTALLY_VULKAN_SOURCE_H

#include "capabilities.h"

#include <gputally/abi/range.h>
#include <stddef.h>

#define FEATURE(type, structure_type, member) \
    ((gtally_feature){(structure_type), sizeof(type), offsetof(type, member)})
#define CORE_FEATURE(member) \
    FEATURE(VkPhysicalDeviceFeatures2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, \
            features.member)

enum { MAX_SAMPLERS = 8, MAX_NEEDS = 5 };

typedef struct sampler_kind sampler_kind;
typedef struct performance_catalog performance_catalog;

/* A sampler's blocks have one instance each. */
typedef struct sampler_entry {
    const sampler_kind *kind;
    gtally_sampler_info *info;
    gtally_block_info *block; /* the latest */
    gtally_range_info range;
    gtally_need needs[MAX_NEEDS];
    /* Bits of met_needs, or 0: host reset, and the optional need of this kind of sampler. */
    uint64_t host_reset_need;
    uint64_t optional_need;
    uint64_t mesh_needs; /* any of them is met where the device can draw meshes */
} sampler_entry;

struct gtally_source {
    const gtally_vulkan_adapter *vulkan; /* NULL for the target */
    capabilities adapter;
    gtally_source_info info;
    gtally_counter_table table;
    sampler_entry entries[MAX_SAMPLERS];
    gtally_sampler_info samplers[MAX_SAMPLERS];
    gtally_block_info blocks[MAX_SAMPLERS];
    performance_catalog *performance;
};

/* One event of a block, and the counter that shows it. */
typedef struct counter_row {
    const char *counter; /* NULL: it is only a raw event */
    const char *event;
    uint32_t id;
    enum { NEVER_REPEATS, ALWAYS_REPEATS, REPEATS_ON_CPU } repeats;
    const char *unit;
    const char *description;
    gtally_combine combine;
} counter_row;

/* `vulkan` must outlive the source. */
gtally_status source_create(const gtally_vulkan_adapter *vulkan, const capabilities *adapter,
                            gtally_source **source);
void source_destroy(gtally_source *source);

/* Starts a sampler and its block. It asks for host reset where the adapter has that. The strings
 * must outlive the source. */
sampler_entry *source_add_sampler(gtally_source *source, const sampler_kind *kind, const char *name,
                                  const char *block, VkQueryType query_type);

/* Starts a further block. Its events' ids differ from the others' of the sampler. */
void source_add_block(gtally_source *source, sampler_entry *entry, const char *name);

/* Gives the need's bit in met_needs. */
uint64_t source_add_need(sampler_entry *entry, gtally_need need);

/* Once for each block. The rows' strings must outlive the source. False if memory ran out. */
bool source_add_counters(gtally_source *source, sampler_entry *entry, const char *group,
                         const counter_row *rows, size_t count);

#endif
