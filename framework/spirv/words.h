/* The layout of SPIR-V's words. */
#ifndef GTALLY_SPIRV_WORDS_H
#define GTALLY_SPIRV_WORDS_H

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { GTALLY_SPIRV_VERSION = 1, GTALLY_SPIRV_BOUND = 3, GTALLY_SPIRV_HEADER_WORDS = 5 };

static inline SpvOp gtally_opcode(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t gtally_word_count(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

/* Newer than Debian 12's headers. */
enum {
    GTALLY_OP_TYPE_UNTYPED_POINTER = 4417,
    GTALLY_OP_UNTYPED_VARIABLE = 4418,
    GTALLY_OP_UNTYPED_ACCESS_CHAIN = 4419,
    GTALLY_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN = 4420,
    GTALLY_OP_UNTYPED_PTR_ACCESS_CHAIN = 4423,
    GTALLY_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN = 4424,
    GTALLY_OP_UNTYPED_ARRAY_LENGTH = 4425,
    GTALLY_OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    GTALLY_OP_TYPE_COOPERATIVE_MATRIX = 4456,
    GTALLY_OP_MATRIX_LOAD = 4457,
    GTALLY_OP_MATRIX_STORE = 4458,
    GTALLY_OP_MATRIX_MUL_ADD = 4459,
    GTALLY_BUILT_IN_RESOURCE_HEAP = 5123
};

static inline bool gtally_is_op(const uint32_t *at, uint32_t opcode)
{
    return (uint32_t)gtally_opcode(at) == opcode;
}

/* The ids that an OpEntryPoint lists after its name, up to its end. */
static inline const uint32_t *gtally_interface_of(const uint32_t *entry_point)
{
    const uint32_t *name = entry_point + 3;
    const size_t room = gtally_word_count(entry_point) - 3;
    const size_t taken = strnlen((const char *)name, room * sizeof *name) / sizeof *name + 1;
    return name + (taken < room ? taken : room);
}

/* For anything with `words` and a `word_count` whose instructions are whole. */
#define GTALLY_EACH_INSTRUCTION(at, shader) \
    for (const uint32_t *(at) = (shader)->words + GTALLY_SPIRV_HEADER_WORDS; \
         (at) < (shader)->words + (shader)->word_count; (at) += gtally_word_count(at))

/* For a VkShaderStageFlagBits. SpvExecutionModelMax if we do not know the stage. */
static inline SpvExecutionModel gtally_execution_model_of(uint32_t stage)
{
    static const SpvExecutionModel models[] = {
        SpvExecutionModelVertex,
        SpvExecutionModelTessellationControl,
        SpvExecutionModelTessellationEvaluation,
        SpvExecutionModelGeometry,
        SpvExecutionModelFragment,
        SpvExecutionModelGLCompute,
        SpvExecutionModelTaskEXT,
        SpvExecutionModelMeshEXT,
        SpvExecutionModelRayGenerationKHR,
        SpvExecutionModelAnyHitKHR,
        SpvExecutionModelClosestHitKHR,
        SpvExecutionModelMissKHR,
        SpvExecutionModelIntersectionKHR,
        SpvExecutionModelCallableKHR,
    };
    const unsigned place = stage ? (unsigned)__builtin_ctz(stage) : UINT32_MAX;
    return place < sizeof models / sizeof *models ? models[place] : SpvExecutionModelMax;
}

/* The VkShaderStageFlagBits of an OpEntryPoint, or 0. NVIDIA's mesh shaders have the stages of the
 * others, and execution models of their own. */
static inline uint32_t gtally_stage_of_entry(const uint32_t *entry_point)
{
    const uint32_t given = gtally_word_count(entry_point) > 3 ? entry_point[1] : UINT32_MAX;
    const uint32_t model = given == SpvExecutionModelTaskNV   ? SpvExecutionModelTaskEXT
                           : given == SpvExecutionModelMeshNV ? SpvExecutionModelMeshEXT
                                                              : given;
    for (uint32_t stage = 1; gtally_execution_model_of(stage) != SpvExecutionModelMax;
         stage <<= 1) {
        if ((uint32_t)gtally_execution_model_of(stage) == model)
            return stage;
    }
    return 0;
}

#endif
