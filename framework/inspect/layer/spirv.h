/* Stepping through SPIR-V, and what SPIRV-Cross says of an entry point. */
#ifndef GTALLY_INSPECT_LAYER_SPIRV_H
#define GTALLY_INSPECT_LAYER_SPIRV_H

#include "inspect/layer/tool.h"

#include <spirv/unified1/spirv.h>
#include <spirv_cross/spirv_cross_c.h>

enum { GTALLY_SPIRV_VERSION = 1, GTALLY_SPIRV_BOUND = 3, GTALLY_SPIRV_HEADER_WORDS = 5 };

static inline SpvOp gtally_opcode(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t gtally_word_count(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

/* For a shader that gtally_reflection_open has accepted. */
#define GTALLY_EACH_INSTRUCTION(at, shader) \
    for (const uint32_t *at = (shader)->words + GTALLY_SPIRV_HEADER_WORDS; \
         (at) < (shader)->words + (shader)->word_count; (at) += gtally_word_count(at))

typedef struct gtally_reflection {
    spvc_context context;
    spvc_compiler compiler;
    spvc_resources used; /* by the entry point's code */
    SpvExecutionModel model;
} gtally_reflection;

/* False if the shader has no SPIR-V that can be read. Close it either way. */
bool gtally_reflection_open(gtally_reflection *reflection, const gtally_passing_shader *shader);
void gtally_reflection_close(gtally_reflection *reflection);

size_t gtally_reflection_list(const gtally_reflection *reflection, spvc_resource_type type,
                              const spvc_reflected_resource **resources);

#endif
