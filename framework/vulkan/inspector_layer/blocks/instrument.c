#include "vulkan/inspector_layer/blocks/instrument.h"

#include "vulkan/inspector_layer/log.h"

#include <stdlib.h>
#include <string.h>

#define STORAGE_EXTENSION "SPV_KHR_physical_storage_buffer"

enum {
    VERSION_WITH_FULL_INTERFACES = 0x10400,
    MAX_WORD_COUNT = 0xffff,
    MAX_OWN_TYPES = 8,
    WORD_BITS = 32,
    WORDS_PER_COUNT = 2
};

typedef struct rewriter {
    const gtally_passing_shader *shader;
    const gtally_instrumenting *how;
    uint32_t bound;
    /* What is added to each section, and the result. */
    gtally_words decorations, types, variables, functions, out;
    /* The module's own forms of types that may not be declared twice. They move up into `types`. */
    const uint32_t *moved[MAX_OWN_TYPES];
    uint32_t moved_count;

    uint32_t entry;
    bool has_vulkan_model;
    uint32_t none, boolean, word, pair, counts_pointer, word_pointer, cell_pointer;
    /* The push constants' type is a copy of the shader's own, if it has any, with one more member.
     */
    const uint32_t *own_push, *own_block;
    uint32_t push_block, push_pointer, push_variable, push_member;
    uint32_t members; /* from declare_members, if it needs them */
    uint32_t sums[2];
    uint32_t add, count, flush;
    uint32_t first_argument; /* of the constants that the blocks pass to `count` */
} rewriter;

#define EMIT(list, ...) gtally_words_put_instruction(&self->list, GTALLY_WORDS(SpvOp##__VA_ARGS__))

/* `words` has 0 where the result's id goes. */
static uint32_t put_result(rewriter *self, gtally_words *list, size_t place, uint32_t *words,
                           size_t count)
{
    words[place] = self->bound++;
    gtally_words_put_instruction(list, words, count);
    return words[place];
}

#define NEW_TYPE(opcode, ...) \
    put_result(self, &self->types, 1, GTALLY_WORDS(SpvOpType##opcode, 0, __VA_ARGS__))
#define VALUE(list, opcode, type, ...) \
    put_result(self, &self->list, 2, GTALLY_WORDS(SpvOp##opcode, type, 0, __VA_ARGS__))
#define DO(opcode, ...) VALUE(functions, opcode, __VA_ARGS__)
#define UNIQUE_TYPE(...) unique_type(self, GTALLY_WORDS(SpvOpType##__VA_ARGS__))

static uint32_t unique_type(rewriter *self, uint32_t *words, size_t count)
{
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        if (gtally_opcode(at) == words[0] && gtally_word_count(at) == count &&
            memcmp(at + 2, words + 2, (count - 2) * sizeof *at) == 0) {
            self->moved[self->moved_count++] = at;
            gtally_words_put(&self->types, at, count);
            return at[1];
        }
    }
    return put_result(self, &self->types, 1, words, count);
}

static uint32_t constant(rewriter *self, uint32_t value)
{
    return VALUE(types, Constant, self->word, value);
}

/* Marks the ids of instruction sets that have no effect. NULL if memory ran out. */
static bool *find_debug_sets(const gtally_passing_shader *shader)
{
    bool *is_debug = calloc(shader->words[GTALLY_SPIRV_BOUND] + 1, sizeof *is_debug);
    GTALLY_EACH_INSTRUCTION (at, shader) {
        if (is_debug && gtally_opcode(at) == SpvOpExtInstImport)
            is_debug[at[1]] =
                strncmp((const char *)(at + 2), "NonSemantic.", strlen("NonSemantic.")) == 0;
    }
    return is_debug;
}

static bool is_declaration(const uint32_t *at, const bool *debug_sets)
{
    const SpvOp opcode = gtally_opcode(at);
    return opcode == SpvOpLabel || opcode == SpvOpLine || opcode == SpvOpNoLine ||
           gtally_is_variable(at) ||
           ((opcode == SpvOpExtInst || gtally_is_op(at, GTALLY_OP_EXT_INST_WITH_FORWARD_REFS)) &&
            debug_sets[at[3]]);
}

bool gtally_list_blocks(const gtally_passing_shader *shader, gtally_spirv_blocks *blocks)
{
    bool *debug_sets = find_debug_sets(shader);
    bool listed = debug_sets, in_block = false;
    GTALLY_EACH_INSTRUCTION (at, shader) {
        const SpvOp opcode = gtally_opcode(at);
        if (opcode == SpvOpLabel)
            listed = listed && GTALLY_APPEND(blocks, (gtally_spirv_block){.label = at[1]});
        in_block = opcode == SpvOpLabel || (in_block && opcode != SpvOpFunctionEnd);
        if (listed && in_block && !is_declaration(at, debug_sets) && opcode != SpvOpLoopMerge &&
            opcode != SpvOpSelectionMerge)
            blocks->items[blocks->count - 1].instruction_count++;
    }
    free(debug_sets);
    return listed;
}

static void declare_types(rewriter *self)
{
    self->none = UNIQUE_TYPE(Void, 0);
    self->boolean = UNIQUE_TYPE(Bool, 0);
    self->word = UNIQUE_TYPE(Int, 0, 32, 0);
    self->pair = UNIQUE_TYPE(Vector, 0, self->word, 2);
    const uint32_t array = NEW_TYPE(RuntimeArray, self->word);
    const uint32_t counts = NEW_TYPE(Struct, array);
    EMIT(decorations, Decorate, array, SpvDecorationArrayStride, sizeof(uint32_t));
    EMIT(decorations, Decorate, counts, SpvDecorationBlock);
    EMIT(decorations, MemberDecorate, counts, 0, SpvDecorationOffset, 0);
    self->counts_pointer = NEW_TYPE(Pointer, SpvStorageClassPhysicalStorageBuffer, counts);
    self->word_pointer = NEW_TYPE(Pointer, SpvStorageClassPhysicalStorageBuffer, self->word);
}

static bool is_pushed(const rewriter *self)
{
    return self->how->source == GTALLY_PUSHED_CELL;
}

static bool is_typed(const uint32_t *variable)
{
    return !variable || gtally_opcode(variable) == SpvOpVariable;
}

static void copy_member_decorations(rewriter *self)
{
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        if (gtally_opcode(at) != SpvOpMemberDecorate || at[1] != self->own_block[1])
            continue;
        gtally_words_put(&self->decorations, GTALLY_WORDS(at[0], self->push_block));
        gtally_words_put(&self->decorations, at + 2, gtally_word_count(at) - 2);
    }
}

/* An entry point may have one block of push constants, so the cell's address joins any that it has.
 * That block's own type stays as it is, since values and other variables may have it too. */
static void declare_push_constant(rewriter *self)
{
    if (self->own_push) {
        self->push_block = self->bound++;
        self->push_pointer = is_typed(self->own_push) ? self->bound++ : self->own_push[1];
        self->push_variable = self->own_push[2];
        self->push_member = gtally_word_count(self->own_block) - 2;
        copy_member_decorations(self);
    } else {
        self->push_block = NEW_TYPE(Struct, self->pair);
        self->push_pointer = NEW_TYPE(Pointer, SpvStorageClassPushConstant, self->push_block);
        self->push_variable =
            VALUE(variables, Variable, self->push_pointer, SpvStorageClassPushConstant);
    }
    if (is_typed(self->own_push))
        self->cell_pointer = NEW_TYPE(Pointer, SpvStorageClassPushConstant, self->pair);
    EMIT(decorations, Decorate, self->push_block, SpvDecorationBlock);
    EMIT(decorations, MemberDecorate, self->push_block, self->push_member, SpvDecorationOffset,
         self->how->push_offset);
}

/* Whether it takes the value of all of the shader's own push constants. */
static bool reads_push_block(const rewriter *self, const uint32_t *at)
{
    return self->own_push && is_typed(self->own_push) &&
           ((gtally_opcode(at) == SpvOpLoad && at[3] == self->push_variable) ||
            (gtally_opcode(at) == SpvOpCopyMemory && at[2] == self->push_variable));
}

/* With another type, a pointer to the whole block would no longer fit where it is put. */
static bool passes_push_pointer(const rewriter *self)
{
    const uint32_t pointer = self->own_push[1];
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        const SpvOp opcode = gtally_opcode(at);
        if ((opcode == SpvOpFunctionParameter || opcode == SpvOpCopyObject ||
             opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain) &&
            at[1] == pointer)
            return true;
    }
    return false;
}

static void begin_block(rewriter *self, uint32_t label)
{
    EMIT(functions, Label, label);
}

/* Gives the label to hand to end_if. */
static uint32_t begin_if(rewriter *self, uint32_t condition)
{
    const uint32_t then = self->bound++, after = self->bound++;
    EMIT(functions, SelectionMerge, after, SpvSelectionControlMaskNone);
    EMIT(functions, BranchConditional, condition, then, after);
    begin_block(self, then);
    return after;
}

static void end_if(rewriter *self, uint32_t after)
{
    EMIT(functions, Branch, after);
    begin_block(self, after);
}

static uint32_t parameter(rewriter *self, uint32_t type)
{
    return put_result(self, &self->functions, 2, GTALLY_WORDS(SpvOpFunctionParameter, type, 0));
}

static void end_function(rewriter *self)
{
    EMIT(functions, Return);
    EMIT(functions, FunctionEnd);
}

static uint32_t word_at(rewriter *self, uint32_t address, uint32_t index)
{
    const uint32_t counts = DO(Bitcast, self->counts_pointer, address);
    const uint32_t first = constant(self, 0);
    return DO(AccessChain, self->word_pointer, counts, first, index);
}

/* void add(uvec2 address, uint index, uint amount) */
static void define_add(rewriter *self)
{
    const uint32_t type = UNIQUE_TYPE(Function, 0, self->none, self->pair, self->word, self->word);
    const uint32_t zero = constant(self, 0), one = constant(self, 1);
    const uint32_t scope =
        constant(self, self->has_vulkan_model ? SpvScopeQueueFamily : SpvScopeDevice);
    self->add = DO(Function, self->none, SpvFunctionControlMaskNone, type);
    const uint32_t address = parameter(self, self->pair);
    const uint32_t index = parameter(self, self->word);
    const uint32_t amount = parameter(self, self->word);
    begin_block(self, self->bound++);
    const uint32_t unless_zero = begin_if(self, DO(INotEqual, self->boolean, amount, zero));
    const uint32_t low = word_at(self, address, index);
    const uint32_t before = DO(AtomicIAdd, self->word, low, scope, zero, amount);
    const uint32_t after = DO(IAdd, self->word, before, amount);
    const uint32_t carrying = begin_if(self, DO(ULessThan, self->boolean, after, before));
    const uint32_t high = word_at(self, address, DO(IAdd, self->word, index, one));
    DO(AtomicIAdd, self->word, high, scope, zero, one);
    end_if(self, carrying);
    end_if(self, unless_zero);
    end_function(self);
}

static uint32_t address_constant(rewriter *self, VkDeviceAddress address)
{
    const uint32_t low = constant(self, (uint32_t)address);
    const uint32_t high = constant(self, (uint32_t)(address >> WORD_BITS));
    return VALUE(types, ConstantComposite, self->pair, low, high);
}

static uint32_t load_word(rewriter *self, uint32_t address, uint32_t index)
{
    const uint32_t place = word_at(self, address, constant(self, index));
    return DO(Load, self->word, place, SpvMemoryAccessAlignedMask, sizeof(uint32_t));
}

static uint32_t load_tagged_address(rewriter *self)
{
    if (!is_pushed(self)) {
        const uint32_t store = address_constant(self, self->how->store);
        const uint32_t low = load_word(self, store, 0), high = load_word(self, store, 1);
        return DO(CompositeConstruct, self->pair, low, high);
    }
    const uint32_t member = constant(self, self->push_member);
    const uint32_t place =
        is_typed(self->own_push)
            ? DO(AccessChain, self->cell_pointer, self->push_variable, member)
            : put_result(self, &self->functions, 2,
                         GTALLY_WORDS(GTALLY_OP_UNTYPED_ACCESS_CHAIN, self->push_pointer, 0,
                                      self->push_block, self->push_variable, member));
    return DO(Load, self->pair, place);
}

/* Begins the code that runs if the event has a cell. Gives the label to hand to end_if. */
static uint32_t begin_with_cell(rewriter *self, uint32_t *address)
{
    const uint32_t tag = address_constant(self, GTALLY_CELL_TAG);
    const uint32_t shift = constant(self, GTALLY_CELL_TAG_SHIFT - WORD_BITS);
    const uint32_t expected = constant(self, (uint32_t)(self->how->store >> GTALLY_CELL_TAG_SHIFT));
    const uint32_t tagged = load_tagged_address(self);
    *address = DO(BitwiseXor, self->pair, tagged, tag);
    const uint32_t high = DO(CompositeExtract, self->word, *address, 1);
    const uint32_t top = DO(ShiftRightLogical, self->word, high, shift);
    return begin_if(self, DO(IEqual, self->boolean, top, expected));
}

/* void count(uint), and the start of its body. Gives the parameter. */
static uint32_t begin_count(rewriter *self)
{
    const uint32_t type = UNIQUE_TYPE(Function, 0, self->none, self->word);
    self->count = DO(Function, self->none, SpvFunctionControlMaskNone, type);
    const uint32_t argument = parameter(self, self->word);
    begin_block(self, self->bound++);
    return argument;
}

static void define_counting_by_block(rewriter *self)
{
    const uint32_t counts = address_constant(self, self->how->block_counts);
    const uint32_t one = constant(self, 1);
    const uint32_t index = begin_count(self);
    if (self->how->source == GTALLY_NO_CELL) {
        DO(FunctionCall, self->none, self->add, counts, index, one);
    } else {
        uint32_t address;
        const uint32_t with_cell = begin_with_cell(self, &address);
        const uint32_t weight = load_word(self, address, 0);
        DO(FunctionCall, self->none, self->add, counts, index, weight);
        end_if(self, with_cell);
    }
    end_function(self);
}

/* An invocation keeps its sums to itself until it ends. */
static void define_counting_in_total(rewriter *self)
{
    const uint32_t pointer = NEW_TYPE(Pointer, SpvStorageClassPrivate, self->word);
    const uint32_t zero = constant(self, 0);
    uint32_t amounts[2] = {constant(self, 1)};
    amounts[1] = begin_count(self);
    for (int i = 0; i < 2; i++) {
        self->sums[i] = VALUE(variables, Variable, pointer, SpvStorageClassPrivate, zero);
        const uint32_t before = DO(Load, self->word, self->sums[i]);
        const uint32_t after = DO(IAdd, self->word, before, amounts[i]);
        EMIT(functions, Store, self->sums[i], after);
    }
    end_function(self);

    const uint32_t type = UNIQUE_TYPE(Function, 0, self->none);
    self->flush = DO(Function, self->none, SpvFunctionControlMaskNone, type);
    begin_block(self, self->bound++);
    uint32_t address;
    const uint32_t with_cell = begin_with_cell(self, &address);
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t index = constant(self, i * WORDS_PER_COUNT);
        const uint32_t sum = DO(Load, self->word, self->sums[i]);
        DO(FunctionCall, self->none, self->add, address, index, sum);
        EMIT(functions, Store, self->sums[i], zero);
    }
    end_if(self, with_cell);
    end_function(self);
}

/* What reading the shader's own push constants takes, a member at a time: ids that follow one
 * another, for each member's index and pointer type. Gives the first. */
static uint32_t declare_members(rewriter *self)
{
    const uint32_t first = self->bound;
    for (uint32_t i = 0; i < self->push_member; i++) {
        VALUE(variables, Constant, self->word, i);
        put_result(
            self, &self->variables, 1,
            GTALLY_WORDS(SpvOpTypePointer, 0, SpvStorageClassPushConstant, self->own_block[2 + i]));
    }
    return first;
}

static bool prepare(rewriter *self)
{
    const gtally_reflection *reflection = self->how->reflection;
    self->entry = reflection->entry[2];
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        if (gtally_opcode(at) == SpvOpMemoryModel)
            self->has_vulkan_model = at[2] == SpvMemoryModelVulkan;
    }
    self->own_push = is_pushed(self) ? gtally_push_variable_of(reflection) : NULL;
    if (self->own_push) {
        self->own_block = gtally_definition_of(&reflection->module,
                                               gtally_type_of_variable(reflection, self->own_push));
        if (gtally_opcode(self->own_block) != SpvOpTypeStruct ||
            (is_typed(self->own_push) && passes_push_pointer(self)))
            return false;
    }
    declare_types(self);
    if (is_pushed(self))
        declare_push_constant(self);
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        if (!self->members && reads_push_block(self, at))
            self->members = declare_members(self);
    }
    define_add(self);
    if (self->how->block_counts)
        define_counting_by_block(self);
    else
        define_counting_in_total(self);
    const gtally_spirv_blocks *blocks = self->how->blocks;
    self->first_argument = self->bound;
    for (uint32_t i = 0; i < blocks->count; i++)
        constant(self, self->how->block_counts ? i * WORDS_PER_COUNT
                                               : blocks->items[i].instruction_count);
    return true;
}

static void put_list(rewriter *self, const gtally_words *section)
{
    gtally_words_put(&self->out, section->list.items, section->list.count);
    self->out.failed |= section->failed;
}

/* The shader's own variable, with the longer type. */
static void put_push_variable(rewriter *self)
{
    const uint32_t count = gtally_word_count(self->own_block) + 1;
    self->out.failed |= count > MAX_WORD_COUNT;
    gtally_words_put(&self->out,
                     GTALLY_WORDS(count << SpvWordCountShift | SpvOpTypeStruct, self->push_block));
    gtally_words_put(&self->out, self->own_block + 2, self->push_member);
    gtally_words_put(&self->out, &self->pair, 1);
    if (is_typed(self->own_push)) {
        EMIT(out, TypePointer, self->push_pointer, SpvStorageClassPushConstant, self->push_block);
        EMIT(out, Variable, self->push_pointer, self->push_variable, SpvStorageClassPushConstant);
    } else {
        gtally_words_put(&self->out,
                         GTALLY_WORDS(self->own_push[0], self->push_pointer, self->push_variable,
                                      SpvStorageClassPushConstant, self->push_block));
    }
}

/* An entry point may list only one, so one that it does not use makes way for ours. */
static bool is_idle_push_variable(const rewriter *self, uint32_t id)
{
    const uint32_t *at = gtally_definition_of(&self->how->reflection->module, id);
    return is_pushed(self) && id != self->push_variable && gtally_is_variable(at) &&
           at[3] == SpvStorageClassPushConstant;
}

static void put_entry_point(rewriter *self, const uint32_t *at)
{
    const size_t start = self->out.list.count;
    const uint32_t *interface = gtally_interface_of(at);
    gtally_words_put(&self->out, at, (size_t)(interface - at));
    for (const uint32_t *id = interface; id < at + gtally_word_count(at); id++) {
        if (!is_idle_push_variable(self, *id))
            gtally_words_put(&self->out, id, 1);
    }
    if (self->shader->words[GTALLY_SPIRV_VERSION] >= VERSION_WITH_FULL_INTERFACES) {
        gtally_words_put(&self->out, &self->push_variable, is_pushed(self) && !self->own_push);
        gtally_words_put(&self->out, self->sums, self->flush ? GTALLY_COUNT_OF(self->sums) : 0);
    }
    const size_t count = self->out.list.count - start;
    self->out.failed |= count > MAX_WORD_COUNT;
    if (!self->out.failed)
        self->out.list.items[start] = (uint32_t)count << SpvWordCountShift | SpvOpEntryPoint;
}

static void put_extension(rewriter *self)
{
    uint32_t words[1 + (sizeof STORAGE_EXTENSION + sizeof(uint32_t) - 1) / sizeof(uint32_t)] = {
        SpvOpExtension};
    memcpy(words + 1, STORAGE_EXTENSION, sizeof STORAGE_EXTENSION);
    EMIT(out, Capability, SpvCapabilityPhysicalStorageBufferAddresses);
    gtally_words_put_instruction(&self->out, words, GTALLY_COUNT_OF(words));
}

static bool comes_before_types(SpvOp opcode)
{
    static const SpvOp opcodes[] = {
        SpvOpCapability,           SpvOpExtension,       SpvOpExtInstImport,
        SpvOpMemoryModel,          SpvOpEntryPoint,      SpvOpExecutionMode,
        SpvOpExecutionModeId,      SpvOpString,          SpvOpSource,
        SpvOpSourceContinued,      SpvOpSourceExtension, SpvOpName,
        SpvOpMemberName,           SpvOpModuleProcessed, SpvOpDecorate,
        SpvOpMemberDecorate,       SpvOpDecorationGroup, SpvOpGroupDecorate,
        SpvOpGroupMemberDecorate,  SpvOpDecorateId,      SpvOpDecorateString,
        SpvOpMemberDecorateString,
    };
    size_t i = 0;
    while (i < GTALLY_COUNT_OF(opcodes) && opcodes[i] != opcode)
        i++;
    return i < GTALLY_COUNT_OF(opcodes);
}

/* Other entry points go, since the functions that they share now use this one's push constants. */
static void put_global(rewriter *self, const uint32_t *at)
{
    const SpvOp opcode = gtally_opcode(at);
    for (uint32_t i = 0; i < self->moved_count; i++) {
        if (self->moved[i] == at)
            return;
    }
    if (at == self->how->reflection->entry)
        put_entry_point(self, at);
    else if (opcode == SpvOpMemoryModel)
        EMIT(out, MemoryModel, SpvAddressingModelPhysicalStorageBuffer64, at[2]);
    else if (at == self->own_push)
        put_push_variable(self);
    else if (opcode != SpvOpEntryPoint &&
             ((opcode != SpvOpExecutionMode && opcode != SpvOpExecutionModeId) ||
              at[1] == self->entry))
        gtally_words_put(&self->out, at, gtally_word_count(at));
}

/* Those of the first SPIR-V, which every later type, constant or variable may follow. */
static bool is_among_types(SpvOp opcode)
{
    return (opcode >= SpvOpTypeVoid && opcode <= SpvOpFunction) || opcode == SpvOpVariable ||
           opcode == SpvOpUndef || opcode == SpvOpExtInst;
}

/* Gives the first function. An instruction that is newer than we are may be an annotation or a
 * type, so those between the two sections stay after our decorations and before our types. */
static const uint32_t *put_globals(rewriter *self)
{
    const uint32_t *at = self->shader->words + GTALLY_SPIRV_HEADER_WORDS, *last_annotation = at;
    for (const uint32_t *next = at; !is_among_types(gtally_opcode(next));
         next += gtally_word_count(next))
        last_annotation = comes_before_types(gtally_opcode(next)) ? next : last_annotation;
    for (; gtally_opcode(at) == SpvOpCapability; at += gtally_word_count(at))
        put_global(self, at);
    put_extension(self);
    for (; at <= last_annotation; at += gtally_word_count(at))
        put_global(self, at);
    put_list(self, &self->decorations);
    for (; !is_among_types(gtally_opcode(at)) && at != self->own_push; at += gtally_word_count(at))
        put_global(self, at);
    put_list(self, &self->types);
    for (; gtally_opcode(at) != SpvOpFunction; at += gtally_word_count(at))
        put_global(self, at);
    put_list(self, &self->variables);
    return at;
}

/* After each of these an invocation may write nothing more. */
static bool may_end_invocation(SpvOp opcode, bool in_entry)
{
    return (opcode == SpvOpReturn && in_entry) || opcode == SpvOpKill ||
           opcode == SpvOpTerminateInvocation || opcode == SpvOpDemoteToHelperInvocation ||
           opcode == SpvOpEmitMeshTasksEXT || opcode == SpvOpIgnoreIntersectionKHR ||
           opcode == SpvOpTerminateRayKHR || opcode == SpvOpReportIntersectionKHR;
}

static void put_push_block_read(rewriter *self, const uint32_t *at)
{
    const uint32_t first = self->bound, count = self->push_member;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = self->members + 2 * i;
        const uint32_t place = VALUE(out, AccessChain, index + 1, self->push_variable, index);
        VALUE(out, Load, self->own_block[2 + i], place);
    }
    const uint32_t whole = gtally_opcode(at) == SpvOpLoad ? at[2] : self->bound++;
    gtally_words_put(&self->out,
                     GTALLY_WORDS((3 + count) << SpvWordCountShift | SpvOpCompositeConstruct,
                                  self->own_block[1], whole));
    for (uint32_t i = 0; i < count; i++)
        gtally_words_put(&self->out, GTALLY_WORDS(first + 2 * i + 1));
    if (gtally_opcode(at) == SpvOpCopyMemory)
        EMIT(out, Store, at[1], whole);
}

static void put_functions(rewriter *self, const uint32_t *at, const bool *debug_sets)
{
    uint32_t argument = self->first_argument;
    bool in_entry = false, is_uncounted = false;
    for (; at < self->shader->words + self->shader->word_count; at += gtally_word_count(at)) {
        const SpvOp opcode = gtally_opcode(at);
        if (opcode == SpvOpFunction)
            in_entry = at[2] == self->entry;
        is_uncounted |= opcode == SpvOpLabel;
        if (is_uncounted && opcode != SpvOpPhi && !is_declaration(at, debug_sets)) {
            VALUE(out, FunctionCall, self->none, self->count, argument);
            argument++;
            is_uncounted = false;
        }
        if (self->flush && may_end_invocation(opcode, in_entry))
            VALUE(out, FunctionCall, self->none, self->flush);
        if (reads_push_block(self, at))
            put_push_block_read(self, at);
        else
            gtally_words_put(&self->out, at, gtally_word_count(at));
    }
    put_list(self, &self->functions);
}

bool gtally_instrument(gtally_passing_shader *shader, const gtally_instrumenting *how)
{
    rewriter self = {.shader = shader, .how = how, .bound = shader->words[GTALLY_SPIRV_BOUND]};
    bool *debug_sets = find_debug_sets(shader);
    const bool fits = prepare(&self);
    if (fits && debug_sets) {
        gtally_words_put(&self.out, shader->words, GTALLY_SPIRV_HEADER_WORDS);
        put_functions(&self, put_globals(&self), debug_sets);
    }
    const bool is_done =
        fits && gtally_log_memory(gtally_words_hand_over(&self.out, self.bound, shader));
    free(debug_sets);
    free(self.decorations.list.items);
    free(self.types.list.items);
    free(self.variables.list.items);
    free(self.functions.list.items);
    return is_done;
}
