/* The plugin's state for one GPU or target, and the counter table that routes fill in for it. */
#ifndef GTALLY_AMD_SOURCE_H
#define GTALLY_AMD_SOURCE_H

#include "common/device.h"

#include <gputally/abi/range.h>
#include <gputally/abi/stream.h>

enum {
    AMD_MAX_SAMPLERS = 20,
    AMD_MAX_BLOCKS = 192,
    AMD_MAX_CONSTANTS = 12,
    /* Blocks start out with this sampler, and are missing unless a route takes them. */
    AMD_NO_SAMPLER = 0,
    /* Modes are stage masks: see amd_mode_stage_mask(). */
    AMD_MODE_ALL_STAGES = 0
};

/* How a sampler works. All members are optional. sampling.h says what its objects start with. */
typedef struct amd_sampler_kind {
    const gtally_ext_range *range;
    const gtally_ext_stream *stream;
    const gtally_ext_stream_frame *stream_frame;
    bool (*fits)(gtally_source *source, const gtally_sampler_pass *pass);
    void (*source_destroyed)(gtally_source *source);
} amd_sampler_kind;

/* What a block of the table is to the hardware. All zeros for one that is not hardware. */
typedef struct amd_block_origin {
    const amd_block_row *row; /* NULL for a block that only the driver knows */
    uint32_t vk_block;
    bool is_hardware;
    bool counts_one_stage; /* as SQ_PS does */
    bool is_maximum;       /* of the hardware's instances, as in capture/route.h */
} amd_block_origin;

struct gtally_source {
    const gtally_host *host;
    const gtally_adapter_info *adapter;  /* NULL for a target */
    const gtally_vulkan_adapter *vulkan; /* NULL for a target, or with no Vulkan driver */
    amd_device device;

    gtally_source_info info;
    char route[160];
    char advice[512];
    char problem[768]; /* of AMD_NO_SAMPLER */

    gtally_counter_table table; /* zeros until it is asked for */
    bool table_is_whole;
    gtally_sampler_info samplers[AMD_MAX_SAMPLERS];
    const amd_sampler_kind *sampler_kinds[AMD_MAX_SAMPLERS];
    gtally_block_info blocks[AMD_MAX_BLOCKS];
    amd_block_origin block_origins[AMD_MAX_BLOCKS];
    gtally_constant constants[AMD_MAX_CONSTANTS];
    gtally_counter_info *counters;
    struct amd_allocation *allocations;

    /* The routes' own, from amd_source_allocate(). */
    struct gpa_route *gpa;
    struct query_route *query;
    struct direct_route *direct;
};

/* NULL if memory ran out. */
gtally_source *amd_source_create(const gtally_host *host, const amd_device *device,
                                 const gtally_adapter_info *adapter,
                                 const gtally_vulkan_adapter *vulkan);
void amd_source_destroy(gtally_source *source);

/* Zeroed, and freed with the source. NULL if memory ran out. */
void *amd_source_allocate(gtally_source *source, size_t bytes);
char *amd_source_format(gtally_source *source, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* `info` needs no struct_size. These give the sampler's index, and the table's copy of the block.
 */
uint32_t amd_source_add_sampler(gtally_source *source, gtally_sampler_info info,
                                const amd_sampler_kind *kind);
gtally_block_info *amd_source_add_block(gtally_source *source, gtally_block_info info,
                                        amd_block_origin origin);

/* A sampler for blocks that have no values here. Both texts must outlive the source. */
uint32_t amd_source_add_refusal(gtally_source *source, const char *name, const char *problem);

/* NULL if there is none. */
gtally_block_info *amd_source_find_block(gtally_source *source, const char *name, size_t length);

#endif
