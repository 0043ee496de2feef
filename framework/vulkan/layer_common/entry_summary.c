#include "vulkan/layer_common/entry_summary.h"

#include "records/pipeline_facts.h"
#include "util/array.h"
#include "util/utf8.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_BINDINGS = 256,
    MOST_ARRAY_LEVELS = 8,
    LEAST_NAME_LENGTH = 3,
    HELPER_SHARE = 12 /* a function with less than this part of `main`'s size is only a helper */
};

/* Newer than Debian 12's headers. */
enum {
    OP_COOPERATIVE_MATRIX_MUL_ADD = 4459,
    OP_VECTOR_MATRIX_MUL = 5289,
    OP_VECTOR_MUL_ADD = 5292
};

/* The most telling first. */
enum { MATRIX, RAYS, INT_DOT, REDUCE, SHARED, DOT, ATOMIC, EXP, RSQRT, TRIG, POW, DISCARD };
static const char *const operation_words[] = {GTALLY_MATRIX_OPERATION,
                                              "rays",
                                              "intdot",
                                              "reduce",
                                              "shared",
                                              "dot",
                                              "atomic",
                                              "exp",
                                              "rsqrt",
                                              "trig",
                                              "pow",
                                              "discard"};

enum { TEXTURE, IMAGE, BUFFER, RESOURCE_KINDS };
static const char *const resource_words[] = {"texture", "image", "buffer"};

typedef struct entry_walk {
    const gtally_module_index *module;
    gtally_entry_summary *summary;
    uint8_t number;
    GTALLY_ARRAY(uint32_t) functions; /* that it reaches, in the order of finding them */
    uint32_t operations;
    uint32_t resource_counts[RESOURCE_KINDS];
    uint32_t bindings[MOST_BINDINGS], binding_count;
} entry_walk;

static gtally_workgroup_side side_of(const gtally_module_index *module, uint32_t id)
{
    const uint32_t *at = gtally_definition_of(module, id);
    if (gtally_opcode(at) != SpvOpConstant && gtally_opcode(at) != SpvOpSpecConstant)
        return (gtally_workgroup_side){0};
    const gtally_id_info *info = gtally_info_of(module, id);
    return (gtally_workgroup_side){gtally_word_at(at, 3), info->is_specialized, info->binding};
}

/* A constant that is the built-in WorkgroupSize overrides the execution modes. */
static void find_workgroup(const gtally_module_index *module, uint32_t function,
                           gtally_workgroup_side *sides)
{
    const uint32_t *at = &gtally_no_instruction;
    for (uint32_t i = 0; i < module->size_count; i++) {
        if (gtally_word_at(module->words + module->sizes[i], 1) == function)
            at = module->words + module->sizes[i];
    }
    const uint32_t *constant = gtally_definition_of(module, module->workgroup_constant);
    if (gtally_opcode(constant) == SpvOpConstantComposite ||
        gtally_opcode(constant) == SpvOpSpecConstantComposite)
        at = constant;
    for (uint32_t i = 0; i < 3; i++)
        sides[i] = gtally_opcode(at) == SpvOpExecutionMode
                       ? (gtally_workgroup_side){.size = gtally_word_at(at, 3 + i)}
                       : side_of(module, gtally_word_at(at, 3 + i));
}

/* What a variable holds, or each of its elements. */
static uint32_t element_type_of(const gtally_module_index *module, const uint32_t *variable)
{
    uint32_t type = gtally_word_at(gtally_definition_of(module, gtally_word_at(variable, 1)), 3);
    for (int level = 0; level < MOST_ARRAY_LEVELS; level++) {
        const uint32_t *at = gtally_definition_of(module, type);
        if (gtally_opcode(at) == SpvOpTypeArray || gtally_opcode(at) == SpvOpTypeRuntimeArray)
            type = gtally_word_at(at, 2);
    }
    return type;
}

static int resource_kind_of(const gtally_module_index *module, uint32_t storage, uint32_t type)
{
    enum { SAMPLED = 7, FOR_STORAGE = 2 };
    const uint32_t *at = gtally_definition_of(module, type);
    if (storage == SpvStorageClassStorageBuffer || gtally_info_of(module, type)->is_buffer_block)
        return BUFFER;
    if (gtally_opcode(at) == SpvOpTypeImage && gtally_word_at(at, SAMPLED) == FOR_STORAGE)
        return IMAGE;
    return gtally_opcode(at) == SpvOpTypeImage || gtally_opcode(at) == SpvOpTypeSampledImage
               ? TEXTURE
               : RESOURCE_KINDS;
}

/* Shaders declare one binding several times, to read it as several types. */
static bool is_new_binding(entry_walk *entry, uint32_t binding)
{
    for (uint32_t i = 0; i < entry->binding_count; i++) {
        if (entry->bindings[i] == binding)
            return false;
    }
    if (entry->binding_count < MOST_BINDINGS)
        entry->bindings[entry->binding_count++] = binding;
    return true;
}

static bool is_first_reach(const entry_walk *entry, uint32_t id)
{
    gtally_id_info *info = gtally_info_of(entry->module, id);
    const bool is_first = info->definition && info->latest_entry != entry->number;
    info->latest_entry = entry->number;
    return is_first;
}

static void use_pointer(entry_walk *entry, uint32_t id)
{
    const gtally_module_index *module = entry->module;
    const uint32_t *at = gtally_definition_of(module, id);
    if (gtally_opcode(at) != SpvOpVariable || !is_first_reach(entry, id))
        return;
    const uint32_t storage = gtally_word_at(at, 3);
    if (storage == SpvStorageClassWorkgroup)
        entry->operations |= 1U << SHARED;
    if (storage != SpvStorageClassUniformConstant && storage != SpvStorageClassUniform &&
        storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassOutput)
        return;
    const uint32_t type = element_type_of(module, at);
    const int kind = resource_kind_of(module, storage, type);
    if (kind != RESOURCE_KINDS && is_new_binding(entry, gtally_info_of(module, id)->binding))
        entry->resource_counts[kind]++;
    else if (storage != SpvStorageClassOutput)
        return;
    const char *name = *gtally_name_of_id(module, id) ? gtally_name_of_id(module, id)
                                                      : gtally_name_of_id(module, type);
    if (strlen(name) >= LEAST_NAME_LENGTH && strncmp(name, "gl_", strlen("gl_")) != 0)
        gtally_append_word(entry->summary->variables, sizeof entry->summary->variables, name,
                           strlen(name));
}

static uint32_t standard_operation_of(uint32_t number)
{
    switch (number) {
    case GLSLstd450Exp:
    case GLSLstd450Exp2:
        return 1U << EXP;
    case GLSLstd450InverseSqrt:
        return 1U << RSQRT;
    case GLSLstd450Sin:
    case GLSLstd450Cos:
        return 1U << TRIG;
    case GLSLstd450Pow:
        return 1U << POW;
    default:
        return 0;
    }
}

static uint32_t operation_of(uint32_t op)
{
    static const struct {
        uint32_t first, last, operation;
    } ranges[] = {
        {SpvOpDot, SpvOpDot, DOT},
        {SpvOpAtomicExchange, SpvOpAtomicXor, ATOMIC},
        {SpvOpKill, SpvOpKill, DISCARD},
        {SpvOpGroupNonUniformShuffleXor, SpvOpGroupNonUniformLogicalXor, REDUCE},
        {SpvOpTerminateInvocation, SpvOpTerminateInvocation, DISCARD},
        {SpvOpTraceRayKHR, SpvOpTraceRayKHR, RAYS},
        {SpvOpSDotKHR, SpvOpSUDotAccSatKHR, INT_DOT},
        {OP_COOPERATIVE_MATRIX_MUL_ADD, OP_COOPERATIVE_MATRIX_MUL_ADD, MATRIX},
        {SpvOpRayQueryProceedKHR, SpvOpRayQueryProceedKHR, RAYS},
        {OP_VECTOR_MATRIX_MUL, OP_VECTOR_MATRIX_MUL, MATRIX},
        {OP_VECTOR_MUL_ADD, OP_VECTOR_MUL_ADD, MATRIX},
        {SpvOpCooperativeMatrixMulAddNV, SpvOpCooperativeMatrixMulAddNV, MATRIX},
        {SpvOpDemoteToHelperInvocationEXT, SpvOpDemoteToHelperInvocationEXT, DISCARD},
        {SpvOpAtomicFAddEXT, SpvOpAtomicFAddEXT, ATOMIC},
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(ranges) && op >= ranges[i].first; i++) {
        if (op <= ranges[i].last)
            return 1U << ranges[i].operation;
    }
    return 0;
}

static void reach_function(entry_walk *entry, uint32_t id)
{
    if (gtally_opcode(gtally_definition_of(entry->module, id)) == SpvOpFunction &&
        GTALLY_RESERVE(&entry->functions, 1) && is_first_reach(entry, id))
        entry->functions.items[entry->functions.count++] = id;
}

/* Gives whether it is an instruction that does something. */
static bool walk_instruction(entry_walk *entry, const uint32_t *at)
{
    switch (gtally_opcode(at)) {
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpLabel:
    case SpvOpVariable:
        return false;
    case SpvOpExtInst:
        if (gtally_word_at(at, 3) != entry->module->standard_set)
            return false;
        entry->operations |= standard_operation_of(gtally_word_at(at, 4));
        return true;
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
        use_pointer(entry, gtally_word_at(at, 3));
        return true;
    case SpvOpStore:
        use_pointer(entry, gtally_word_at(at, 1));
        return true;
    case SpvOpFunctionCall:
        reach_function(entry, gtally_word_at(at, 3));
        for (uint32_t i = 4; i < gtally_word_count(at); i++)
            use_pointer(entry, at[i]);
        return true;
    default:
        entry->operations |= operation_of(gtally_opcode(at));
        return true;
    }
}

/* Gives its number of instructions. */
static uint32_t walk_function(entry_walk *entry, uint32_t id)
{
    const uint32_t *end = entry->module->words + entry->module->word_count;
    const uint32_t *at = gtally_definition_of(entry->module, id);
    uint32_t count = 0;
    while ((at += gtally_word_count(at)) < end && gtally_opcode(at) != SpvOpFunctionEnd &&
           gtally_opcode(at) != SpvOpFunction)
        count += walk_instruction(entry, at);
    return count;
}

/* The function that says what the shader does is the largest that its `main` calls, unless that is
 * only a helper. Compilers wrap some `main`s in another. */
static void walk_functions(entry_walk *entry)
{
    gtally_entry_summary *summary = entry->summary;
    size_t called_by_main = 1;
    uint32_t largest = 0, in_main = 0;
    for (size_t i = 0; i < entry->functions.count; i++) {
        const char *name = gtally_name_of_id(entry->module, entry->functions.items[i]);
        const uint32_t count = walk_function(entry, entry->functions.items[i]);
        summary->instruction_count += count;
        if (i == 0 || (i < called_by_main && *name && !gtally_is_telling_entry(name))) {
            called_by_main = entry->functions.count;
            in_main += count;
        } else if (i < called_by_main && count > largest && *name) {
            largest = count;
            *summary->function = '\0';
            gtally_append_word(
                summary->function, sizeof summary->function, name,
                MIN(strcspn(name, "("), gtally_utf8_fit(name, sizeof summary->function - 1)));
        }
    }
    if (largest < in_main / HELPER_SHARE)
        *summary->function = '\0';
}

static void write_uses(const entry_walk *entry)
{
    gtally_entry_summary *summary = entry->summary;
    uint32_t operations = entry->operations;
    if (operations & (1U << MATRIX | 1U << REDUCE))
        operations &= ~(1U << SHARED);
    for (size_t i = 0; i < GTALLY_COUNT_OF(operation_words); i++) {
        if (operations & 1U << i)
            gtally_append_word(summary->operations, sizeof summary->operations, operation_words[i],
                               strlen(operation_words[i]));
    }
    for (int kind = 0; kind < RESOURCE_KINDS; kind++) {
        const uint32_t count = entry->resource_counts[kind];
        const size_t end = strlen(summary->resources);
        if (count)
            snprintf(summary->resources + end, sizeof summary->resources - end, "%s%u %s%s",
                     end ? ", " : "", count, resource_words[kind], count == 1 ? "" : "s");
    }
}

void gtally_summarize_entry(const gtally_module_index *module, uint32_t index,
                            gtally_entry_summary *summary)
{
    const uint32_t *at = module->words + module->entries[index];
    entry_walk entry = {.module = module, .summary = summary, .number = (uint8_t)(index + 1)};
    summary->model = gtally_word_at(at, 1);
    snprintf(summary->name, sizeof summary->name, "%s", gtally_text_operand(at, 3));
    find_workgroup(module, gtally_word_at(at, 2), summary->workgroup);
    reach_function(&entry, gtally_word_at(at, 2));
    walk_functions(&entry);
    write_uses(&entry);
    free(entry.functions.items);
}
