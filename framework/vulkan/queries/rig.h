/* A rig: the range samplers of one pass, open on one device. The layer and sessions both sample
 * through it, so neither talks to a plugin.
 *
 * A chunk is a run of slots with one pool for each sampler, used by one command buffer at a time.
 * Sets of samplers are masks, by their position in the pass. A chunk is for one thread at a time;
 * the rig itself never changes once open, and any thread may use it. */
#ifndef GTALLY_VULKAN_QUERIES_RIG_H
#define GTALLY_VULKAN_QUERIES_RIG_H

#include "core/context/binding.h"

#include <gputally/abi/range.h>
#include <gputally/plan.h>
#include <stdbool.h>

enum { GTALLY_MAX_RIG_SAMPLERS = 8 };

typedef uint8_t gtally_sampler_mask;

typedef struct gtally_rig_sampler {
    const gtally_pass_sampler *planned;
    const gtally_ext_range *range;
    const gtally_range_info *info;
    gtally_range_sampler *open; /* NULL if streamed or if it failed to open */
    gtally_missing closed_reason;
} gtally_rig_sampler;

/* What the rig can do on one queue family. */
typedef struct gtally_rig_family {
    uint32_t index;
    gtally_queue_support support[GTALLY_MAX_RIG_SAMPLERS];
    gtally_sampler_mask usable;
    gtally_sampler_mask chained;
    gtally_sampler_mask crossing; /* chained ones too */
    gtally_sampler_mask host_reset;
    gtally_sampler_mask host_read;
    gtally_sampler_mask host_optional;
    gtally_sampler_mask reset_apart;
    gtally_sampler_mask awaited;
    int clock_sampler; /* the one that gives spans, or -1 */
} gtally_rig_family;

typedef struct gtally_rig {
    uint32_t pass;
    uint32_t first_column; /* of the pass, in the plan */
    uint32_t column_count;
    uint32_t sampler_count;
    gtally_rig_sampler samplers[GTALLY_MAX_RIG_SAMPLERS];
    uint32_t family_count;
    gtally_rig_family *families;
} gtally_rig;

typedef struct gtally_rig_params {
    gtally_adapter *adapter; /* it and the plan must outlive the rig */
    const gtally_plan *plan;
    uint32_t pass; /* one that the plan lacks gives a rig with no samplers */
    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    const VkDeviceCreateInfo *enabled; /* what the device was made with */
    const VkDeviceCreateInfo *program; /* in the layer, what the program asked for; else NULL */
} gtally_rig_params;

/* A sampler that cannot open is no failure: the reason is logged as a warning, and its values are
 * missing. */
gtally_status gtally_rig_open(const gtally_rig_params *params, gtally_rig **rig,
                              gtally_error *error);
void gtally_rig_close(gtally_rig *rig);

/* The samplers that measure this class of work on the family. */
gtally_sampler_mask gtally_rig_measuring(const gtally_rig *rig, uint32_t family, gtally_work work);

/* The samplers that cannot run while a query of this type is active. */
gtally_sampler_mask gtally_rig_using_query(const gtally_rig *rig, VkQueryType type);

/* Why a sampler that does not measure this work has no value for it; else GTALLY_PRESENT. */
gtally_missing gtally_rig_absence(const gtally_rig *rig, uint32_t family, uint32_t sampler,
                                  gtally_work work);

/* Both write one sampler's columns of `values`, which has a place for each column of the pass. */
void gtally_rig_decode(const gtally_rig *rig, uint32_t sampler, const gtally_sample_bytes *bytes,
                       double *values, gtally_span *span);
void gtally_rig_fill_missing(const gtally_rig *rig, uint32_t sampler, gtally_missing reason,
                             double *values);

void gtally_rig_cmd_prepare(const gtally_rig *rig, uint32_t family, VkCommandBuffer commands);
void gtally_rig_before_submit(const gtally_rig *rig, VkQueue queue);
void gtally_rig_after_submit(const gtally_rig *rig, VkQueue queue);

/* Reads the device's clock and CLOCK_MONOTONIC together. False if no sampler can. */
bool gtally_rig_calibrate(const gtally_rig *rig, uint64_t *device_ticks, uint64_t *host_ns);

#endif
