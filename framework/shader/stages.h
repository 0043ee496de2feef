/* The shader stages, as Vulkan, SPIR-V, GLSL and HLSL name them. */
#ifndef GTALLY_SHADER_STAGES_H
#define GTALLY_SHADER_STAGES_H

#include <stdint.h>

typedef struct gtally_stage_info {
    uint32_t stage; /* VkShaderStageFlagBits */
    uint32_t execution_model;
    const char *name;
    const char *suffix;       /* of a source file */
    const char *hlsl_name;    /* as in [shader("pixel")] */
    const char *hlsl_profile; /* "ps" of ps_6_0 */
} gtally_stage_info;

/* In the order in which they run; NULL past the last. */
const gtally_stage_info *gtally_stage_at(uint32_t index);

/* Both give NULL for an unknown one. A name may be a suffix too. */
const gtally_stage_info *gtally_stage_of(uint32_t stage);
const gtally_stage_info *gtally_stage_named(const char *name);

/* Those of vertex and mesh pipelines. */
#define GTALLY_GRAPHICS_STAGES 0xdfU
#define GTALLY_RAY_STAGES 0x3f00U

#endif
