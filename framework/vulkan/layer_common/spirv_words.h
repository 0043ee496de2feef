/* The layout of SPIR-V's words. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_SPIRV_WORDS_H
#define GTALLY_VULKAN_LAYER_COMMON_SPIRV_WORDS_H

#include <spirv/unified1/spirv.h>
#include <stdint.h>

enum { GTALLY_SPIRV_VERSION = 1, GTALLY_SPIRV_BOUND = 3, GTALLY_SPIRV_HEADER_WORDS = 5 };

static inline SpvOp gtally_opcode(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t gtally_word_count(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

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

#endif
