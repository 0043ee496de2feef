#include "vulkan/layer_common/module_summary.h"

#include "records/pipeline_facts.h"
#include "util/array.h"
#include "util/names.h"
#include "util/utf8.h"
#include "vulkan/layer_common/spirv_words.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    MOST_IDS = 1 << 22, /* SPIR-V's own limit */
    MOST_ENTRIES = 64,
    MOST_CONSTANTS = 256,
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

/* Places are counted in words from the module's start; 0 is none. */
typedef struct id_info {
    uint32_t definition, name;
    uint32_t binding;     /* with the set in its upper half; or a specialization constant's id */
    uint8_t latest_entry; /* that reached it, from 1 */
    bool is_specialized, is_buffer_block;
} id_info;

typedef struct module_walk {
    const uint32_t *words;
    uint32_t word_count; /* as far as the instructions are whole */
    uint32_t bound;
    id_info *ids; /* with one more, which stands for every id that is out of range */
    uint32_t entries[MOST_ENTRIES], entry_count;
    uint32_t sizes[MOST_ENTRIES], size_count; /* the execution modes that give a workgroup's */
    uint32_t constants[MOST_CONSTANTS], constant_count;
    uint32_t standard_set, workgroup_constant, source, first_file;
} module_walk;

typedef struct entry_walk {
    const module_walk *module;
    gtally_entry_summary *summary;
    uint8_t number;
    GTALLY_ARRAY(uint32_t) functions; /* that it reaches, in the order of finding them */
    uint32_t operations;
    uint32_t resource_counts[RESOURCE_KINDS];
    uint32_t bindings[MOST_BINDINGS], binding_count;
} entry_walk;

static const uint32_t no_instruction = 1 << SpvWordCountShift;

/* 0 past the instruction's end. */
static uint32_t word_of(const uint32_t *at, uint32_t place)
{
    return place < gtally_word_count(at) ? at[place] : 0;
}

static const char *text_of(const uint32_t *at, uint32_t place)
{
    const uint32_t count = gtally_word_count(at);
    return place < count && memchr(at + place, 0, (count - place) * sizeof *at)
               ? (const char *)(at + place)
               : "";
}

static id_info *info_of(const module_walk *module, uint32_t id)
{
    return &module->ids[MIN(id, module->bound)];
}

static const uint32_t *definition_of(const module_walk *module, uint32_t id)
{
    const uint32_t place = info_of(module, id)->definition;
    return place ? module->words + place : &no_instruction;
}

static const char *name_of(const module_walk *module, uint32_t id)
{
    const uint32_t place = info_of(module, id)->name;
    return place ? text_of(module->words + place, 2) : "";
}

void gtally_append_word(char *list, size_t list_bytes, const char *word, size_t length)
{
    size_t end = strlen(list);
    if (!length || end + (end > 0) + length >= list_bytes)
        return;
    if (end)
        list[end++] = ' ';
    for (size_t i = 0; i < length; i++)
        list[end++] = strchr(" ()", word[i]) ? '_' : word[i];
    list[end] = '\0';
}

bool gtally_is_telling_entry(const char *name)
{
    static const char *const usual[] = {
        "",     "vs",     "fs",   "ps",       "cs",      "ms",    "vert", "frag",
        "comp", "vertex", "mesh", "fragment", "compute", "pixel", "src",  "dawnentrypoint"};
    char rest[32];
    size_t length = 0;
    for (; *name && *name != '(' && length < sizeof rest - 1; name++) {
        if (strncasecmp(name, "main", strlen("main")) == 0)
            name += strlen("main") - 1;
        else if (!strchr("_.@0123456789", *name))
            rest[length++] = *name;
    }
    rest[length] = '\0';
    for (size_t i = 0; i < GTALLY_COUNT_OF(usual); i++) {
        if (gtally_same_name(usual[i], rest))
            return false;
    }
    return true;
}

/* Strings also hold source text, the names of types and printf's formats. */
static bool is_file_name(const char *text)
{
    return strchr(text, '.') && !strpbrk(text, "\n%;<") &&
           (!strchr(text, ' ') || strpbrk(text, "/\\"));
}

static void index_decoration(module_walk *module, const uint32_t *at)
{
    id_info *info = info_of(module, word_of(at, 1));
    const uint32_t decoration = word_of(at, 2), value = word_of(at, 3);
    if (decoration == SpvDecorationBinding || decoration == SpvDecorationSpecId)
        info->binding |= value;
    if (decoration == SpvDecorationDescriptorSet)
        info->binding |= value << 16;
    info->is_specialized |= decoration == SpvDecorationSpecId;
    info->is_buffer_block |= decoration == SpvDecorationBufferBlock;
    if (decoration == SpvDecorationSpecId && module->constant_count < MOST_CONSTANTS)
        module->constants[module->constant_count++] = word_of(at, 1);
    if (decoration == SpvDecorationBuiltIn && value == SpvBuiltInWorkgroupSize)
        module->workgroup_constant = word_of(at, 1);
}

static void index_instruction(module_walk *module, uint32_t place)
{
    const uint32_t *at = module->words + place;
    const SpvOp op = gtally_opcode(at);
    if (op == SpvOpString || (op >= SpvOpTypeVoid && op <= SpvOpTypePointer))
        info_of(module, word_of(at, 1))->definition = place;
    else if ((op >= SpvOpConstantTrue && op <= SpvOpFunction) || op == SpvOpVariable)
        info_of(module, word_of(at, 2))->definition = place;
    else if (op == SpvOpName)
        info_of(module, word_of(at, 1))->name = place;
    else if (op == SpvOpDecorate)
        index_decoration(module, at);
    else if (op == SpvOpEntryPoint && module->entry_count < MOST_ENTRIES)
        module->entries[module->entry_count++] = place;
    else if (op == SpvOpExtInstImport && strcmp(text_of(at, 2), "GLSL.std.450") == 0)
        module->standard_set = word_of(at, 1);
    else if (op == SpvOpSource && !module->source)
        module->source = word_of(at, 3);
    else if (((op == SpvOpExecutionMode && word_of(at, 2) == SpvExecutionModeLocalSize) ||
              (op == SpvOpExecutionModeId && word_of(at, 2) == SpvExecutionModeLocalSizeId)) &&
             module->size_count < MOST_ENTRIES)
        module->sizes[module->size_count++] = place;
    if (op == SpvOpString && !module->first_file && is_file_name(text_of(at, 2)))
        module->first_file = word_of(at, 1);
}

static void index_module(module_walk *module)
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

static gtally_workgroup_side side_of(const module_walk *module, uint32_t id)
{
    const uint32_t *at = definition_of(module, id);
    if (gtally_opcode(at) != SpvOpConstant && gtally_opcode(at) != SpvOpSpecConstant)
        return (gtally_workgroup_side){0};
    const id_info *info = info_of(module, id);
    return (gtally_workgroup_side){word_of(at, 3), info->is_specialized, info->binding};
}

/* A constant that is the built-in WorkgroupSize overrides the execution modes. */
static void find_workgroup(const module_walk *module, uint32_t function,
                           gtally_workgroup_side *sides)
{
    const uint32_t *at = &no_instruction;
    for (uint32_t i = 0; i < module->size_count; i++) {
        if (word_of(module->words + module->sizes[i], 1) == function)
            at = module->words + module->sizes[i];
    }
    const uint32_t *constant = definition_of(module, module->workgroup_constant);
    if (gtally_opcode(constant) == SpvOpConstantComposite ||
        gtally_opcode(constant) == SpvOpSpecConstantComposite)
        at = constant;
    for (uint32_t i = 0; i < 3; i++)
        sides[i] = gtally_opcode(at) == SpvOpExecutionMode
                       ? (gtally_workgroup_side){.size = word_of(at, 3 + i)}
                       : side_of(module, word_of(at, 3 + i));
}

/* What a variable holds, or each of its elements. */
static uint32_t element_type_of(const module_walk *module, const uint32_t *variable)
{
    uint32_t type = word_of(definition_of(module, word_of(variable, 1)), 3);
    for (int level = 0; level < MOST_ARRAY_LEVELS; level++) {
        const uint32_t *at = definition_of(module, type);
        if (gtally_opcode(at) == SpvOpTypeArray || gtally_opcode(at) == SpvOpTypeRuntimeArray)
            type = word_of(at, 2);
    }
    return type;
}

static int resource_kind_of(const module_walk *module, uint32_t storage, uint32_t type)
{
    enum { SAMPLED = 7, FOR_STORAGE = 2 };
    const uint32_t *at = definition_of(module, type);
    if (storage == SpvStorageClassStorageBuffer || info_of(module, type)->is_buffer_block)
        return BUFFER;
    if (gtally_opcode(at) == SpvOpTypeImage && word_of(at, SAMPLED) == FOR_STORAGE)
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
    id_info *info = info_of(entry->module, id);
    const bool is_first = info->definition && info->latest_entry != entry->number;
    info->latest_entry = entry->number;
    return is_first;
}

static void use_pointer(entry_walk *entry, uint32_t id)
{
    const module_walk *module = entry->module;
    const uint32_t *at = definition_of(module, id);
    if (gtally_opcode(at) != SpvOpVariable || !is_first_reach(entry, id))
        return;
    const uint32_t storage = word_of(at, 3);
    if (storage == SpvStorageClassWorkgroup)
        entry->operations |= 1U << SHARED;
    if (storage != SpvStorageClassUniformConstant && storage != SpvStorageClassUniform &&
        storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassOutput)
        return;
    const uint32_t type = element_type_of(module, at);
    const int kind = resource_kind_of(module, storage, type);
    if (kind != RESOURCE_KINDS && is_new_binding(entry, info_of(module, id)->binding))
        entry->resource_counts[kind]++;
    else if (storage != SpvStorageClassOutput)
        return;
    const char *name = *name_of(module, id) ? name_of(module, id) : name_of(module, type);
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
    if (gtally_opcode(definition_of(entry->module, id)) == SpvOpFunction &&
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
        if (word_of(at, 3) != entry->module->standard_set)
            return false;
        entry->operations |= standard_operation_of(word_of(at, 4));
        return true;
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
        use_pointer(entry, word_of(at, 3));
        return true;
    case SpvOpStore:
        use_pointer(entry, word_of(at, 1));
        return true;
    case SpvOpFunctionCall:
        reach_function(entry, word_of(at, 3));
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
    const uint32_t *at = definition_of(entry->module, id);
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
        const char *name = name_of(entry->module, entry->functions.items[i]);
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

static void summarize_entry(const module_walk *module, uint32_t index,
                            gtally_entry_summary *summary)
{
    const uint32_t *at = module->words + module->entries[index];
    entry_walk entry = {.module = module, .summary = summary, .number = (uint8_t)(index + 1)};
    summary->model = word_of(at, 1);
    snprintf(summary->name, sizeof summary->name, "%s", text_of(at, 3));
    find_workgroup(module, word_of(at, 2), summary->workgroup);
    reach_function(&entry, word_of(at, 2));
    walk_functions(&entry);
    write_uses(&entry);
    free(entry.functions.items);
}

static void summarize_constant(const module_walk *module, uint32_t id,
                               gtally_constant_summary *summary)
{
    const uint32_t *type = definition_of(module, word_of(definition_of(module, id), 1));
    const char *name = name_of(module, id);
    summary->id = info_of(module, id)->binding;
    if (gtally_opcode(type) == SpvOpTypeFloat)
        summary->type = GTALLY_FLOAT_CONSTANT;
    else if (gtally_opcode(type) == SpvOpTypeInt && word_of(type, 3))
        summary->type = GTALLY_SIGNED_CONSTANT;
    gtally_append_word(summary->name, sizeof summary->name, name, strcspn(name, "="));
}

static int by_id(const void *left, const void *right)
{
    const gtally_constant_summary *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* The end of a long path says most. */
static void find_source(const module_walk *module, gtally_module_summary *summary)
{
    const uint32_t *at = definition_of(module, module->source);
    if (gtally_opcode(at) != SpvOpString || !is_file_name(text_of(at, 2)))
        at = definition_of(module, module->first_file);
    const char *path = gtally_opcode(at) == SpvOpString ? text_of(at, 2) : "";
    const size_t length = strlen(path);
    path += length - MIN(length, sizeof summary->source - 1);
    while (gtally_utf8_continues(*path))
        path++;
    gtally_utf8_copy(summary->source, sizeof summary->source, path);
}

gtally_module_summary *gtally_summarize_module(const void *code, size_t bytes)
{
    module_walk module = {.words = code, .word_count = (uint32_t)(bytes / sizeof(uint32_t))};
    if (module.word_count > GTALLY_SPIRV_HEADER_WORDS && module.words[0] == SpvMagicNumber)
        module.bound = MIN(module.words[GTALLY_SPIRV_BOUND], MOST_IDS);
    module.ids = calloc(module.bound + 1, sizeof *module.ids);
    if (module.ids && module.bound)
        index_module(&module);
    gtally_module_summary *summary =
        module.ids ? calloc(1, sizeof *summary + module.entry_count * sizeof *summary->entries +
                                   module.constant_count * sizeof *summary->constants)
                   : NULL;
    if (summary) {
        summary->hash = XXH3_64bits(code, bytes);
        summary->entry_count = module.entry_count;
        summary->constant_count = module.constant_count;
        summary->constants = (void *)(summary->entries + module.entry_count);
        find_source(&module, summary);
        for (uint32_t i = 0; i < module.entry_count; i++)
            summarize_entry(&module, i, &summary->entries[i]);
        for (uint32_t i = 0; i < module.constant_count; i++)
            summarize_constant(&module, module.constants[i], &summary->constants[i]);
        qsort(summary->constants, module.constant_count, sizeof *summary->constants, by_id);
    }
    free(module.ids);
    return summary;
}
