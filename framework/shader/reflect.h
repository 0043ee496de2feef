/* What a stage takes and gives: its inputs, outputs, descriptors and workgroup. It takes any words,
 * however new or damaged. Any thread. */
#ifndef GTALLY_SHADER_REFLECT_H
#define GTALLY_SHADER_REFLECT_H

#include "shader/child/message.h"
#include "shader/stages.h"
#include "util/array.h"

#include <vulkan/vulkan_core.h>

enum { MAX_LOCATIONS = 64, MAX_MATRICES = 16 };

typedef enum number_kind { NO_NUMBER, FLOAT_NUMBER, INT_NUMBER, UINT_NUMBER } number_kind;

/* One location of a stage's inputs or outputs. */
typedef struct location_slot {
    number_kind kind;
    uint32_t components; /* a bit each */
    bool is_64_bit, is_per_patch;
} location_slot;

typedef struct resource_binding {
    uint32_t set;
    uint32_t binding;
    uint32_t type; /* VkDescriptorType */
    uint32_t count;
    uint32_t stages;
} resource_binding;

typedef GTALLY_ARRAY(resource_binding) binding_array;

/* By set and binding, for qsort. */
int gtally_compare_bindings(const void *left, const void *right);

/* Of a cooperative matrix, as it is specialized. */
typedef struct matrix_shape {
    uint32_t scope, rows, columns;
    uint32_t use; /* 0 for A, 1 for B, 2 for the accumulator */
} matrix_shape;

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
    binding_array bindings;              /* in the order of gtally_compare_bindings */
    uint32_t push_constant_bytes;        /* UINT32_MAX if the module does not tell */
    uint32_t workgroup_size;             /* 0 for a stage without, or if it is not known */
    VkPrimitiveTopology topology;        /* that suits a geometry shader */
    uint32_t modes;                      /* a bit for each of the first 32 execution modes */
    uint32_t output_vertices;            /* 0 if it does not say */
    matrix_shape matrices[MAX_MATRICES]; /* the first of its module's types */
    uint32_t matrix_count;
} shader_stage;

/* The caller frees `stage->bindings`, even after a failure. */
gtally_status gtally_reflect_stage(shader_stage *stage, gtally_error *error);

/* Whether `to` reads only what `from`, the stage before it, writes. */
gtally_status gtally_check_interface(const shader_stage *from, const shader_stage *to,
                                     gtally_error *error);

/* Whether two stages of a pipeline agree on what each binding holds. */
gtally_status gtally_check_bindings(const shader_stage *one, const shader_stage *other,
                                    gtally_error *error);

/* Whether one descriptor can be of both types. */
static inline bool gtally_can_share_binding(uint32_t type, uint32_t other)
{
    return type == other ||
           (type <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE && other <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
}

#endif
