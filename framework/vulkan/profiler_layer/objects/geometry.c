#include "vulkan/profiler_layer/objects/geometry.h"

#include "spirv/module_index.h"
#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/pipeline_parts.h"

typedef struct geometry_scan {
    uint32_t entries[GTALLY_MOST_ENTRIES], entry_count; /* the functions of geometry shaders */
    uint32_t return_count;
    bool emits, has_streams, may_have_dead_code;
} geometry_scan;

static bool is_needed(const gtally_measured_device *device)
{
    for (uint32_t set = 0; device->process && set < device->set_count; set++) {
        for (uint32_t family = 0; family < device->sets[set]->family_count; family++) {
            if (device->sets[set]->families[family].needs_emits)
                return true;
        }
    }
    return false;
}

static void scan_instruction(geometry_scan *scan, const uint32_t *at)
{
    const SpvOp op = gtally_opcode(at);
    if (op == SpvOpEntryPoint && gtally_word_at(at, 1) == SpvExecutionModelGeometry &&
        scan->entry_count < GTALLY_MOST_ENTRIES)
        scan->entries[scan->entry_count++] = gtally_word_at(at, 2);
    scan->return_count += op == SpvOpReturn;
    scan->emits |= op == SpvOpEmitVertex || op == SpvOpEndPrimitive;
    scan->has_streams |= op == SpvOpEmitStreamVertex || op == SpvOpEndStreamPrimitive;
    scan->may_have_dead_code |=
        op == SpvOpConstantFalse || (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant);
}

/* False if it needs no change, allows none, or is not whole. */
static bool scan_module(const uint32_t *words, size_t count, geometry_scan *scan)
{
    if (count <= GTALLY_SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber)
        return false;
    for (size_t at = GTALLY_SPIRV_HEADER_WORDS; at < count; at += gtally_word_count(words + at)) {
        if (!gtally_word_count(words + at) || gtally_word_count(words + at) > count - at)
            return false;
        scan_instruction(scan, words + at);
    }
    return scan->entry_count && !scan->has_streams &&
           (!scan->emits || scan->may_have_dead_code || scan->entry_count > 1);
}

static bool is_entry(const geometry_scan *scan, uint32_t function)
{
    for (uint32_t i = 0; i < scan->entry_count; i++) {
        if (scan->entries[i] == function)
            return true;
    }
    return false;
}

/* Gives the new code and sets its size, or gives the old. */
static const uint32_t *end_primitives(const uint32_t *words, size_t *bytes, gtally_arena *arena)
{
    const size_t count = *bytes / sizeof *words;
    geometry_scan scan = {0};
    uint32_t *copy = scan_module(words, count, &scan)
                         ? GTALLY_ARENA_NEW(arena, uint32_t, count + scan.return_count)
                         : NULL;
    if (!copy)
        return words;
    uint32_t *end = mempcpy(copy, words, GTALLY_SPIRV_HEADER_WORDS * sizeof *words);
    bool is_in_entry = false;
    for (const uint32_t *at = words + GTALLY_SPIRV_HEADER_WORDS; at < words + count;
         at += gtally_word_count(at)) {
        if (gtally_opcode(at) == SpvOpFunction)
            is_in_entry = is_entry(&scan, gtally_word_at(at, 2));
        if (is_in_entry && gtally_opcode(at) == SpvOpReturn)
            *end++ = 1 << SpvWordCountShift | SpvOpEndPrimitive;
        end = mempcpy(end, at, gtally_word_count(at) * sizeof *at);
    }
    *bytes = (size_t)(end - copy) * sizeof *end;
    return copy;
}

const VkShaderModuleCreateInfo *gtally_end_module_primitives(const gtally_measured_device *device,
                                                             const VkShaderModuleCreateInfo *info,
                                                             gtally_arena *arena)
{
    VkShaderModuleCreateInfo *copy =
        is_needed(device) ? gtally_arena_copy(arena, info, 1, sizeof *info) : NULL;
    if (copy)
        copy->pCode = end_primitives(copy->pCode, &copy->codeSize, arena);
    return copy ? copy : info;
}

static void change_stages(VkGraphicsPipelineCreateInfo *info, gtally_arena *arena)
{
    const uint32_t count = gtally_stage_count_of(info);
    VkPipelineShaderStageCreateInfo *stages =
        count ? gtally_arena_copy(arena, info->pStages, count, sizeof *stages) : NULL;
    for (uint32_t i = 0; stages && i < count; i++) {
        VkShaderModuleCreateInfo *code =
            stages[i].stage == VK_SHADER_STAGE_GEOMETRY_BIT && !stages[i].module
                ? gtally_chain_own(arena, &stages[i].pNext,
                                   VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)
                : NULL;
        if (code) {
            code->pCode = end_primitives(code->pCode, &code->codeSize, arena);
            info->pStages = stages;
        }
    }
}

const VkGraphicsPipelineCreateInfo *
gtally_end_pipeline_primitives(const gtally_measured_device *device,
                               const VkGraphicsPipelineCreateInfo *infos, uint32_t count,
                               gtally_arena *arena)
{
    VkGraphicsPipelineCreateInfo *copies =
        is_needed(device) ? gtally_arena_copy(arena, infos, count, sizeof *infos) : NULL;
    for (uint32_t i = 0; copies && i < count; i++)
        change_stages(&copies[i], arena);
    return copies ? copies : infos;
}

const VkShaderCreateInfoEXT *gtally_end_object_primitives(const gtally_measured_device *device,
                                                          const VkShaderCreateInfoEXT *infos,
                                                          uint32_t count, gtally_arena *arena)
{
    VkShaderCreateInfoEXT *copies =
        is_needed(device) ? gtally_arena_copy(arena, infos, count, sizeof *infos) : NULL;
    for (uint32_t i = 0; copies && i < count; i++) {
        if (copies[i].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
            copies[i].pCode = end_primitives(copies[i].pCode, &copies[i].codeSize, arena);
    }
    return copies ? copies : infos;
}
