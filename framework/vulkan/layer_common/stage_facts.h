/* The hash and the facts of one shader stage, as the program has specialized it. Any thread. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_STAGE_FACTS_H
#define GTALLY_VULKAN_LAYER_COMMON_STAGE_FACTS_H

#include "records/pipeline_names.h"
#include "vulkan/layer_common/device.h"
#include "vulkan/layer_common/module_summary.h"

enum { GTALLY_FACT_BYTES = 384 };

/* What is known of the code of a stage, or of all a pipeline's. Hashes and counts add up. */
typedef struct gtally_code_facts {
    uint32_t instruction_count;
    /* The hash that it has where a program makes it from its cache, with no SPIR-V. See cached.h.
     */
    uint64_t cached_hash;
    bool lacks_spirv;
} gtally_code_facts;

/* Its traits point into it, into the stage and into the module's summary. */
typedef struct gtally_stage_facts {
    gtally_pipeline_traits traits;
    gtally_code_facts code;
    gtally_module_summary *own_summary; /* of a stage without a module; the caller frees it */
    char workgroup[40], vertex[32], constants[GTALLY_FACT_BYTES];
} gtally_stage_facts;

/* False if memory ran out. */
bool gtally_find_stage_facts(gtally_device *device, const VkPipelineShaderStageCreateInfo *stage,
                             gtally_stage_facts *facts);

/* Of a stage's SPIR-V, wherever the program gave that; or else of its module's identifier. */
uint64_t gtally_code_hash_of(gtally_device *device, const VkPipelineShaderStageCreateInfo *stage);

/* One word for a stage that feeds the fragment shader, into an empty `word`. */
void gtally_write_vertex_fact(char *word, size_t bytes, const gtally_pipeline_traits *part);

/* The higher, the better a stage speaks for its pipeline. */
static inline int gtally_stage_rank(VkShaderStageFlags stages)
{
    return stages & (VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_RAYGEN_BIT_KHR) ? 3
           : stages & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)   ? 2
                                                                                    : 1;
}

#endif
