#include "spirv/module_index.h"

#include <stdlib.h>

bool gtally_is_file_name(const char *text)
{
    return strchr(text, '.') && !strpbrk(text, "\n%;<") &&
           (!strchr(text, ' ') || strpbrk(text, "/\\"));
}

static void index_decoration(gtally_module_index *module, const uint32_t *at)
{
    gtally_id_info *info = gtally_info_of(module, gtally_word_at(at, 1));
    const uint32_t decoration = gtally_word_at(at, 2), value = gtally_word_at(at, 3);
    if (decoration == SpvDecorationBinding || decoration == SpvDecorationSpecId)
        info->binding |= value;
    if (decoration == SpvDecorationDescriptorSet)
        info->binding |= value << 16;
    info->is_specialized |= decoration == SpvDecorationSpecId;
    info->is_buffer_block |= decoration == SpvDecorationBufferBlock;
    if (decoration == SpvDecorationSpecId && module->constant_count < GTALLY_MOST_CONSTANTS)
        module->constants[module->constant_count++] = gtally_word_at(at, 1);
    if (decoration == SpvDecorationBuiltIn && value == SpvBuiltInWorkgroupSize)
        module->workgroup_constant = gtally_word_at(at, 1);
}

static void index_instruction(gtally_module_index *module, uint32_t place)
{
    const uint32_t *at = module->words + place;
    const SpvOp op = gtally_opcode(at);
    if (op == SpvOpString || (op >= SpvOpTypeVoid && op <= SpvOpTypePointer))
        gtally_info_of(module, gtally_word_at(at, 1))->definition = place;
    else if ((op >= SpvOpConstantTrue && op <= SpvOpFunction) || op == SpvOpVariable)
        gtally_info_of(module, gtally_word_at(at, 2))->definition = place;
    else if (op == SpvOpName)
        gtally_info_of(module, gtally_word_at(at, 1))->name = place;
    else if (op == SpvOpDecorate)
        index_decoration(module, at);
    else if (op == SpvOpEntryPoint && module->entry_count < GTALLY_MOST_ENTRIES)
        module->entries[module->entry_count++] = place;
    else if (op == SpvOpExtInstImport && strcmp(gtally_text_operand(at, 2), "GLSL.std.450") == 0)
        module->standard_set = gtally_word_at(at, 1);
    else if (op == SpvOpSource && !module->source)
        module->source = gtally_word_at(at, 3);
    else if (((op == SpvOpExecutionMode && gtally_word_at(at, 2) == SpvExecutionModeLocalSize) ||
              (op == SpvOpExecutionModeId &&
               gtally_word_at(at, 2) == SpvExecutionModeLocalSizeId)) &&
             module->size_count < GTALLY_MOST_ENTRIES)
        module->sizes[module->size_count++] = place;
    if (op == SpvOpString && !module->first_file && gtally_is_file_name(gtally_text_operand(at, 2)))
        module->first_file = gtally_word_at(at, 1);
}

static void index_instructions(gtally_module_index *module)
{
    uint32_t place = GTALLY_SPIRV_HEADER_WORDS;
    while (place < module->word_count) {
        const uint32_t count = gtally_word_count(module->words + place);
        if (!count || count > module->word_count - place)
            break;
        index_instruction(module, place);
        place += count;
    }
    module->word_count = place;
}

gtally_module_index gtally_index_module(const void *code, size_t bytes)
{
    gtally_module_index module = {.words = code,
                                  .word_count = (uint32_t)(bytes / sizeof(uint32_t))};
    if (module.word_count > GTALLY_SPIRV_HEADER_WORDS && module.words[0] == SpvMagicNumber)
        module.bound = MIN(module.words[GTALLY_SPIRV_BOUND], GTALLY_MOST_IDS);
    module.ids = calloc(module.bound + 1, sizeof *module.ids);
    if (module.ids && module.bound)
        index_instructions(&module);
    return module;
}
