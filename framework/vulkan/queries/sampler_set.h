/* The range samplers of one pass, opened on one VkDevice, and what each can do on each queue
 * family. The profiler layer, sessions and the frame profiler all sample through it, so none of
 * them looks for plugins or checks their needs.
 *
 * It never changes once open. Any thread. */
#ifndef GTALLY_VULKAN_QUERIES_SAMPLER_SET_H
#define GTALLY_VULKAN_QUERIES_SAMPLER_SET_H

#include "core/context/binding.h"

#include <gputally/abi/range.h>
#include <gputally/plan.h>
#include <stdbool.h>

enum { GTALLY_MAX_PASS_SAMPLERS = 8 };

/* A bit for each sampler, by its position in the pass. */
typedef uint8_t gtally_sampler_mask;

#define GTALLY_EACH_SAMPLER(i, mask) \
    for (unsigned rest_ = (mask), i; rest_ && ((i) = __builtin_ctz(rest_), true); \
         rest_ &= rest_ - 1)

typedef struct gtally_open_sampler {
    const gtally_pass_sampler *planned;
    const gtally_ext_range *range;
    const gtally_ext_range_begin *begin; /* may be NULL */
    const gtally_range_info *info;
    gtally_range_sampler *open; /* NULL if streamed or if it failed to open */
    gtally_missing closed_reason;
} gtally_open_sampler;

/* What the sampler set can do on one queue family. */
typedef struct gtally_family_samplers {
    uint32_t index;
    gtally_queue_support support[GTALLY_MAX_PASS_SAMPLERS];
    gtally_sampler_mask usable;          /* they measure some kind of work there */
    gtally_sampler_mask chained;         /* GTALLY_RANGE_CHAINED */
    gtally_sampler_mask crossing;        /* that, or GTALLY_RANGE_CROSSES_PASSES */
    gtally_sampler_mask reset_apart;     /* GTALLY_RANGE_RESET_APART */
    gtally_sampler_mask primary_only;    /* GTALLY_RANGE_PRIMARY_ONLY */
    gtally_sampler_mask host_reset;      /* GTALLY_QUEUE_HOST_RESET */
    gtally_sampler_mask host_read;       /* GTALLY_QUEUE_HOST_READ, or GTALLY_DELIVERY_HOST_READ */
    gtally_sampler_mask host_optional;   /* GTALLY_QUEUE_HOST_OPTIONAL */
    gtally_sampler_mask awaited;         /* GTALLY_QUEUE_AWAIT_END */
    gtally_sampler_mask loses_constants; /* GTALLY_QUEUE_LOSES_CONSTANTS */
    gtally_sampler_mask mesh_apart;      /* GTALLY_QUEUE_MESH_APART */
    gtally_sampler_mask needs_emits;     /* GTALLY_QUEUE_NEEDS_EMITS */
    int clock_sampler;                   /* the one that gives spans, or -1 */
} gtally_family_samplers;

typedef struct gtally_sampler_set {
    uint32_t pass;
    uint32_t first_column; /* of the pass, in the plan */
    uint32_t column_count;
    uint32_t sampler_count;
    gtally_open_sampler samplers[GTALLY_MAX_PASS_SAMPLERS];
    /* Vulkan lets a primary command buffer and its secondaries use only one pool of theirs. */
    gtally_sampler_mask single_pool;
    uint32_t family_count;
    gtally_family_samplers *families;
} gtally_sampler_set;

typedef struct gtally_sampler_set_params {
    gtally_adapter *adapter; /* it and the plan must outlive the sampler set */
    const gtally_plan *plan;
    uint32_t pass; /* one that the plan lacks gives a sampler set with no samplers */
    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    const VkDeviceCreateInfo *enabled; /* what the device was made with */
    const VkDeviceCreateInfo *program; /* in the layer, what the program asked for; else NULL */
} gtally_sampler_set_params;

/* A sampler that cannot open is no failure: the reason is logged as a warning, and its values are
 * missing. */
gtally_status gtally_sampler_set_open(const gtally_sampler_set_params *params,
                                      gtally_sampler_set **set, gtally_error *error);
void gtally_sampler_set_close(gtally_sampler_set *set);

/* What is wrong with a sampler's answer for a queue family, for its author; or NULL. */
const char *gtally_support_fault(const gtally_ext_range *range, gtally_delivery delivery,
                                 const gtally_queue_support *support);

/* The samplers that measure this class of work on the family. */
gtally_sampler_mask gtally_sampler_set_measuring(const gtally_sampler_set *set, uint32_t family,
                                                 gtally_work work);

/* The samplers that cannot run while a query of this type is active. */
gtally_sampler_mask gtally_sampler_set_using_query(const gtally_sampler_set *set, VkQueryType type);

/* Why a sampler that does not measure this work has no value for it; else GTALLY_PRESENT. */
gtally_missing gtally_sampler_set_absence(const gtally_sampler_set *set, uint32_t family,
                                          uint32_t sampler, gtally_work work);

/* Both write one sampler's columns of `values`, which has a place for each column of the pass. */
void gtally_sampler_set_decode(const gtally_sampler_set *set, uint32_t sampler,
                               const gtally_sample_bytes *bytes, double *values, gtally_span *span);
void gtally_sampler_set_fill_missing(const gtally_sampler_set *set, uint32_t sampler,
                                     gtally_missing reason, double *values);

void gtally_sampler_set_cmd_prepare(const gtally_sampler_set *set, uint32_t family,
                                    VkCommandBuffer commands);
void gtally_sampler_set_before_submit(const gtally_sampler_set *set, VkQueue queue);
void gtally_sampler_set_after_submit(const gtally_sampler_set *set, VkQueue queue);

/* Reads the device's clock and CLOCK_MONOTONIC together. False if no sampler can. */
bool gtally_sampler_set_calibrate(const gtally_sampler_set *set, uint64_t *device_ticks,
                                  uint64_t *host_ns);

#endif
