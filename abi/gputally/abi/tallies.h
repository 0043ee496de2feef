/* Counting the SPIR-V that shaders execute. The inspector layer rewrites the shaders, and offers
 * these calls to samplers above it as a device function. Where it is not loaded there is none. */
#ifndef GPUTALLY_ABI_TALLIES_H
#define GPUTALLY_ABI_TALLIES_H

#include <gputally/abi/status.h>
#include <vulkan/vulkan_core.h>

GTALLY_BEGIN_DECLS

#define GTALLY_TALLIES_FUNCTION "vkGetTalliesGPUTALLY"

/* A plan with a sampler of this name has the command load the layer, for that pass alone. */
#define GTALLY_TALLIES_SAMPLER "tallies"

/* One slot's results. */
typedef struct gtally_tally {
    uint64_t blocks;
    uint64_t instructions;
    uint64_t is_incomplete; /* a shader ran that could not be rewritten */
} gtally_tally;

typedef struct gtally_tally_pool gtally_tally_pool;

/* Each is used as its namesake in range.h. */
typedef struct gtally_tallies {
    uint32_t struct_size;
    gtally_tally_pool *(*create_pool)(VkDevice device, uint32_t slot_count); /* NULL: no memory */
    void (*destroy_pool)(gtally_tally_pool *pool);
    void (*cmd_begin)(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot);
    void (*cmd_end)(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot);
    void (*cmd_reset)(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot_count);
    void (*cmd_copy)(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot_count,
                     VkBuffer buffer, VkDeviceSize offset);
    void (*read)(gtally_tally_pool *pool, uint32_t slot_count, void *bytes);
} gtally_tallies;

/* NULL if the device cannot count; `why` then has the cause. */
typedef const gtally_tallies *(VKAPI_PTR *gtally_get_tallies)(VkDevice device, gtally_error *why);

/* Another device function, for after `cmd_end`: why that slot is incomplete, if it is and that
 * reason has not been given before; else NULL. The text is static. */
#define GTALLY_EXPLAIN_TALLY_FUNCTION "vkExplainTallyGPUTALLY"
typedef const char *(VKAPI_PTR *gtally_explain_tally)(VkCommandBuffer commands);

GTALLY_END_DECLS

#endif
