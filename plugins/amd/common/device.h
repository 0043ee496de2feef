/* What is known of one GPU or target, and whether it is of this plugin's generation. */
#ifndef GTALLY_AMD_DEVICE_H
#define GTALLY_AMD_DEVICE_H

#include "common/generation.h"
#include "common/gpa/extension.h"

#include <gputally/abi/adapters.h>

enum { AMD_VENDOR_ID = 0x1002, AMD_MAX_DRIVER_BLOCKS = 96, AMD_MAX_FAMILIES = 16 };

/* The driver's figures where it gives them, and otherwise the tables'. */
typedef struct amd_device {
    const amd_chip_row *chip; /* NULL for one that the tables lack */
    char compiler_target[16]; /* "gfx1100" */
    uint32_t revision;        /* PCI, or AMD_ANY_REVISION if unknown */
    uint32_t shader_engines;
    uint32_t arrays_per_engine;
    uint32_t compute_units_per_array; /* before any were fused off */
    uint32_t compute_units;           /* 0: unknown */
    uint32_t simds_per_compute_unit;
    uint32_t waves_per_simd;
    float tick_ns;

    /* All that follows is zero without a Vulkan driver. */
    uint32_t family_count;
    VkQueueFamilyProperties families[AMD_MAX_FAMILIES];
    bool has_performance_query;
    bool has_calibration;
    uint32_t render_minor; /* of /dev/dri/renderDN; 0: unknown */
    bool has_gpa;
    gpa_features gpa_features;
    VkDeviceSize max_thread_trace_bytes; /* for each shader engine */
    uint32_t gpa_block_count;
    gpa_block_properties gpa_blocks[AMD_MAX_DRIVER_BLOCKS];
} amd_device;

/* Both give GTALLY_ERROR_NOT_FOUND for what is not of this generation. `vulkan` may be NULL. */
gtally_status amd_device_from_adapter(const gtally_adapter_info *adapter,
                                      const gtally_vulkan_adapter *vulkan, amd_device *device,
                                      gtally_error *error);
/* `name` is the generation, a chip, or "ID" or "ID:REVISION" in hexadecimal with 0x. */
gtally_status amd_device_from_target(const char *name, gtally_adapter_info *adapter,
                                     amd_device *device);

/* NULL if VK_AMD_gpa_interface does not list the block. */
const gpa_block_properties *amd_device_gpa_block(const amd_device *device, uint32_t vk_block);

/* Whether `word` is among `words`, which are separated by spaces, in any letter case. */
bool amd_has_word(const char *words, const char *word);

#endif
