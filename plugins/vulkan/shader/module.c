#include "module.h"

#include "stand_ins.h"

#include <gputally/abi/helpers.h>
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_WORDS = 5,
    BOUND_WORD = 3,
    MAX_BOUND = 1 << 22, /* SPIR-V's own limit */
    MAX_WORDS = 1 << 16  /* in one value, so that sums cannot overflow */
};

#define INVALID "invalid SPIR-V: SPIRV-Tools cannot parse it"

typedef struct module_reader {
    spirv_module *module;
    const gtally_shader_code *code;
    gtally_listing_sink *sink;
    const uint32_t *next; /* the words of the instruction being parsed */
    gtally_source_location location;
    /* The source that is being gathered from its pieces. */
    const char *source_name;
    FILE *source;
    char *source_text;
    size_t source_length;
} module_reader;

static const VkShaderStageFlags stages_by_model[] = {
    [SpvExecutionModelVertex] = VK_SHADER_STAGE_VERTEX_BIT,
    [SpvExecutionModelTessellationControl] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [SpvExecutionModelTessellationEvaluation] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [SpvExecutionModelGeometry] = VK_SHADER_STAGE_GEOMETRY_BIT,
    [SpvExecutionModelFragment] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [SpvExecutionModelGLCompute] = VK_SHADER_STAGE_COMPUTE_BIT};

static void end_source(module_reader *at)
{
    if (at->source && fclose(at->source) == 0) {
        /* For SPIR-V 1.0, glslang puts its options in front of the text. */
        static const char options[] = "// OpModuleProcessed";
        static const char first_line[] = "#line 1\n";
        const char *start = strncmp(at->source_text, options, strlen(options)) == 0
                                ? strstr(at->source_text, first_line)
                                : NULL;
        at->sink->source(at->sink, at->source_name,
                         start ? start + strlen(first_line) : at->source_text);
    }
    free(at->source_text);
    at->source = NULL;
    at->source_text = NULL;
}

static void continue_source(const module_reader *at, const char *text)
{
    if (at->source && text)
        fputs(text, at->source);
}

static void start_source(module_reader *at, const char *name, const char *text)
{
    end_source(at);
    at->source_name = name;
    at->source = name && text ? open_memstream(&at->source_text, &at->source_length) : NULL;
    continue_source(at, text);
}

static void read_debug_info(module_reader *at, const uint32_t *words, uint32_t count,
                            spirv_id *result)
{
    enum { NUMBER = 4, FIRST = 5 };
    const spirv_id *operands[4];
    for (uint32_t i = 0; i < 4; i++)
        operands[i] = spirv_id_at(at->module, FIRST + i < count ? words[FIRST + i] : 0);
    switch (words[NUMBER]) {
    case NonSemanticShaderDebugInfo100DebugSource:
        result->text = operands[0]->text;
        start_source(at, result->text, operands[1]->text);
        break;
    case NonSemanticShaderDebugInfo100DebugSourceContinued:
        continue_source(at, operands[0]->text);
        break;
    case NonSemanticShaderDebugInfo100DebugLine:
        at->location =
            (gtally_source_location){operands[0]->text, operands[1]->number, operands[3]->number};
        break;
    case NonSemanticShaderDebugInfo100DebugNoLine:
        at->location = (gtally_source_location){0};
        break;
    default:
        break;
    }
}

static void read_entry_point(const module_reader *at, const uint32_t *words)
{
    const bool classic = words[1] < GTALLY_COUNT_OF(stages_by_model);
    if (strcmp((const char *)&words[3], at->code->entry) == 0 &&
        (classic ? stages_by_model[words[1]] & at->code->stages : !at->module->entry))
        at->module->entry = words[2];
}

/* Names, sources and places in them. True if the instruction is no more than that. */
static bool read_debugging(module_reader *at, const spv_parsed_instruction_t *parsed,
                           spirv_id *result)
{
    const spirv_module *module = at->module;
    const uint32_t *words = at->next;
    switch (parsed->opcode) {
    case SpvOpString:
        result->text = (const char *)&words[2];
        return true;
    case SpvOpName:
        if (words[1] && words[1] < module->id_bound)
            module->ids[words[1]].text = (const char *)&words[2];
        return true;
    case SpvOpSource:
        if (parsed->num_words > 4)
            start_source(at, spirv_id_at(module, words[3])->text, (const char *)&words[4]);
        return true;
    case SpvOpSourceContinued:
        continue_source(at, (const char *)&words[1]);
        return true;
    case SpvOpLine:
        at->location =
            (gtally_source_location){spirv_id_at(module, words[1])->text, words[2], words[3]};
        return true;
    case SpvOpNoLine:
        at->location = (gtally_source_location){0};
        return true;
    case SpvOpExtInst:
        if (parsed->ext_inst_type == SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100)
            read_debug_info(at, words, parsed->num_words, result);
        return parsed->ext_inst_type >= SPV_EXT_INST_TYPE_DEBUGINFO;
    case SpvOpExtInstImport:
        result->is_debug_set =
            strncmp((const char *)&words[2], "NonSemantic.", strlen("NonSemantic.")) == 0;
        return false;
    default: /* a stand-in may be for newer debug information */
        return ((*words & SpvOpCodeMask) == SpvOpExtInst ||
                (*words & SpvOpCodeMask) == OP_EXT_INST_WITH_FORWARD_REFS) &&
               *words >> SpvWordCountShift > 3 && spirv_id_at(module, words[3])->is_debug_set;
    }
}

/* What a thread needs to hold a value of the type. Images, samplers and logical pointers take no
 * room: compilers resolve them. */
static uint64_t words_of_type(const spirv_module *module, const spv_parsed_instruction_t *parsed)
{
    const uint32_t *words = parsed->words;
    uint64_t sum = 0;
    switch (parsed->opcode) {
    case SpvOpTypeBool:
        return 1;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return words[2] > 32 ? 2 : 1;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return (uint64_t)spirv_id_at(module, words[2])->words * words[3];
    case SpvOpTypeArray:
        return (uint64_t)spirv_id_at(module, words[2])->words *
               spirv_id_at(module, words[3])->number;
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < parsed->num_words; i++)
            sum += spirv_id_at(module, words[i])->words;
        return sum;
    case SpvOpTypePointer:
        return words[2] == SpvStorageClassPhysicalStorageBuffer ? 2 : 0;
    default:
        return 0;
    }
}

static void define_global(const spirv_module *module, const spv_parsed_instruction_t *parsed,
                          spirv_id *result)
{
    const uint64_t words = words_of_type(module, parsed);
    result->words = words < MAX_WORDS ? words : MAX_WORDS;
    if (parsed->opcode == SpvOpTypePointer)
        result->pointee = spirv_id_at(module, parsed->words[3])->words;
    else if (parsed->opcode == SpvOpConstant || parsed->opcode == SpvOpSpecConstant)
        result->number = parsed->words[3];
}

static void define_local(const spirv_module *module, const spv_parsed_instruction_t *parsed,
                         spirv_id *result)
{
    const spirv_id *type = spirv_id_at(module, parsed->type_id);
    result->kind = ID_VALUE;
    result->words = type->words;
    switch (parsed->opcode) {
    case SpvOpFunction:
        result->kind = ID_FUNCTION;
        result->number = module->line_count;
        break;
    case SpvOpLabel:
        result->kind = ID_LABEL;
        break;
    case SpvOpVariable:
        result->kind = ID_VARIABLE;
        result->words = type->pointee;
        result->variable = parsed->result_id;
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
        result->variable = spirv_id_at(module, parsed->words[3])->variable;
        break;
    default:
        break;
    }
}

static void add_line(module_reader *at, const spv_parsed_instruction_t *parsed, bool is_debug)
{
    spirv_module *module = at->module;
    spirv_line line = {.words = at->next,
                       .opcode = (uint16_t)*at->next,
                       .word_count = *at->next >> SpvWordCountShift,
                       .has_stand_in = parsed->opcode != (uint16_t)*at->next,
                       .is_debug = is_debug,
                       .result = parsed->result_id,
                       .first_id = module->operand_count,
                       .location = at->location};
    for (uint32_t i = 0; i < parsed->num_operands; i++) {
        if (parsed->operands[i].type == SPV_OPERAND_TYPE_ID)
            module->operands[module->operand_count++] = parsed->words[parsed->operands[i].offset];
    }
    /* Which of its operands are ids is not known. */
    for (uint32_t i = parsed->num_words; line.has_stand_in && i < line.word_count; i++)
        module->operands[module->operand_count++] = at->next[i];
    line.id_count = module->operand_count - line.first_id;
    module->lines[module->line_count++] = line;
}

static spv_result_t read_instruction(void *user_data, const spv_parsed_instruction_t *parsed)
{
    module_reader *at = user_data;
    spirv_module *module = at->module;
    if (parsed->result_id >= module->id_bound)
        return SPV_ERROR_INVALID_ID;
    spirv_id nothing = {0};
    spirv_id *result = parsed->result_id ? &module->ids[parsed->result_id] : &nothing;
    const bool is_debug = read_debugging(at, parsed, result);
    if (module->line_count || parsed->opcode == SpvOpFunction) {
        if (!is_debug)
            define_local(module, parsed, result);
        add_line(at, parsed, is_debug);
    } else if (parsed->opcode == SpvOpEntryPoint) {
        read_entry_point(at, parsed->words);
    } else {
        define_global(module, parsed, result);
    }
    at->next += *at->next >> SpvWordCountShift;
    return SPV_SUCCESS;
}

/* From the end, since only the text before the functions has strings of several lines. */
static void share_out_text(const spirv_module *module)
{
    const char *start = module->text->str;
    const char *end = start + module->text->length;
    for (uint32_t i = module->line_count; i--;) {
        end -= end > start;
        const char *newline = memrchr(start, '\n', end - start);
        module->lines[i].text = newline ? newline + 1 : start;
        module->lines[i].text_length = end - module->lines[i].text;
        end = module->lines[i].text;
    }
}

static size_t count_instructions(const uint32_t *words, size_t word_count)
{
    size_t count = 0;
    for (size_t i = HEADER_WORDS; i < word_count && words[i] >> SpvWordCountShift; count++)
        i += words[i] >> SpvWordCountShift;
    return count;
}

static spv_result_t count_instruction(void *count, const spv_parsed_instruction_t *parsed)
{
    (void)parsed;
    ++*(size_t *)count;
    return SPV_SUCCESS;
}

static size_t try_parsing(const uint32_t *words, size_t word_count)
{
    size_t count = 0;
    spv_context tools = spvContextCreate(SPV_ENV_VULKAN_1_3);
    const spv_result_t result =
        spvBinaryParse(tools, &count, words, word_count, NULL, count_instruction, NULL);
    spvContextDestroy(tools);
    return result == SPV_SUCCESS ? SIZE_MAX : count;
}

gtally_status spirv_module_read(spirv_module *module, const gtally_shader_code *code,
                                gtally_listing_sink *sink, gtally_error *error)
{
    size_t word_count = code->spirv_bytes / sizeof *code->spirv;
    *module = (spirv_module){.id_bound = code->spirv[BOUND_WORD]};
    if (!module->id_bound || module->id_bound > MAX_BOUND)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "invalid SPIR-V: its bound on ids is out of range");
    module->ids = calloc(module->id_bound, sizeof *module->ids);
    module->lines = calloc(count_instructions(code->spirv, word_count) + 1, sizeof *module->lines);
    module->operands = calloc(word_count, sizeof *module->operands);
    if (!module->ids || !module->lines || !module->operands)
        return GTALLY_FAIL_MEMORY(error);
    uint32_t *words = spirv_copy_for_tools(code->spirv, &word_count, try_parsing);
    if (!words)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, INVALID);

    module_reader at = {
        .module = module, .code = code, .sink = sink, .next = code->spirv + HEADER_WORDS};
    spv_context tools = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_result_t result =
        spvBinaryParse(tools, &at, words, word_count, NULL, read_instruction, NULL);
    end_source(&at);
    if (result == SPV_SUCCESS)
        result = spvBinaryToText(tools, words, word_count,
                                 SPV_BINARY_TO_TEXT_OPTION_NO_HEADER |
                                     SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                                 &module->text, NULL);
    spvContextDestroy(tools);
    free(words);
    if (result != SPV_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, INVALID);
    share_out_text(module);
    if (spirv_id_at(module, module->entry)->kind != ID_FUNCTION)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "invalid SPIR-V: its entry point has no code");
    return GTALLY_OK;
}

void spirv_module_release(spirv_module *module)
{
    free(module->ids);
    free(module->lines);
    free(module->operands);
    spvTextDestroy(module->text);
}
