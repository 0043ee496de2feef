/* What SPIRV-Tools and SPIRV-Cross say of a SPIR-V module. */
#ifndef GTALLY_SHADER_COMPILER_MODULE_H
#define GTALLY_SHADER_COMPILER_MODULE_H

#include "shader/child/message.h"
#include "shader/stages.h"
#include "util/array.h"

#include <vulkan/vulkan_core.h>

enum { MAX_LOCATIONS = 64 };

typedef enum number_kind { NO_NUMBER, FLOAT_NUMBER, INT_NUMBER, UINT_NUMBER } number_kind;

/* One location of a stage's inputs or outputs. */
typedef struct location_slot {
    number_kind kind;
    uint32_t components; /* a bit each */
    bool is_64_bit;
} location_slot;

typedef struct resource_binding {
    uint32_t set;
    uint32_t binding;
    uint32_t type; /* VkDescriptorType */
    uint32_t count;
    uint32_t stages;
} resource_binding;

typedef GTALLY_ARRAY(resource_binding) binding_array;

typedef struct shader_stage {
    const gtally_stage_info *info;
    const char *entry;
    gtally_part code;
    const json_t *constants; /* rows of id, bytes, low word, high word */
    uint32_t subgroup_size;
    bool made_up;

    /* From reflection. */
    location_slot inputs[MAX_LOCATIONS];
    location_slot outputs[MAX_LOCATIONS];
    binding_array bindings;
    uint32_t push_constant_bytes;
    uint32_t workgroup_size;      /* 0 for a stage without */
    VkPrimitiveTopology topology; /* that suits a geometry shader */
} shader_stage;

/* Both fail with the first fault that SPIRV-Tools finds. `entries` gets each "name" and "stage". */
gtally_status module_list_entries(gtally_part code, json_t *entries, gtally_error *error);
gtally_status module_validate(gtally_part code, gtally_error *error);

/* The caller frees the code, which is NULL after a failure. */
gtally_part module_assemble(const char *text, size_t length);

/* The caller frees `stage->bindings`, even after a failure. */
gtally_status module_reflect(shader_stage *stage, gtally_error *error);

/* A vertex shader that feeds the inputs of `neighbour`, or a fragment shader that uses its outputs.
 * The caller frees the code. */
gtally_status module_make_up(VkShaderStageFlagBits kind, const shader_stage *neighbour,
                             shader_stage *made, gtally_error *error);

#endif
