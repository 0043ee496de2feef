#include "vulkan/inspector_layer/blocks/instrument.h"

#include <stdlib.h>
#include <string.h>

#define STORAGE_EXTENSION "SPV_KHR_physical_storage_buffer"

enum {
    VERSION_WITH_FULL_INTERFACES = 0x10400,
    MAX_WORD_COUNT = 0xffff,
    MAX_OWN_TYPES = 8,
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
    uint32_t push_block, push_variable, push_member;
    bool owns_push_block;
    uint32_t idle_push_variable; /* which the entry point lists and never uses, or 0 */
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
    return opcode == SpvOpLabel || opcode == SpvOpVariable || opcode == SpvOpLine ||
           opcode == SpvOpNoLine || (opcode == SpvOpExtInst && debug_sets[at[3]]);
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
    self->cell_pointer = NEW_TYPE(Pointer, SpvStorageClassPushConstant, self->pair);
}

/* An entry point may have one block of push constants, so the cell's address joins any that it has.
 */
static bool declare_push_constant(rewriter *self)
{
    const gtally_reflection *reflection = self->how->reflection;
    const spvc_reflected_resource *block;
    self->owns_push_block =
        !gtally_reflection_list(reflection, SPVC_RESOURCE_TYPE_PUSH_CONSTANT, &block);
    if (self->owns_push_block) {
        self->push_block = NEW_TYPE(Struct, self->pair);
        const uint32_t pointer = NEW_TYPE(Pointer, SpvStorageClassPushConstant, self->push_block);
        self->push_variable = VALUE(variables, Variable, pointer, SpvStorageClassPushConstant);
        EMIT(decorations, Decorate, self->push_block, SpvDecorationBlock);
    } else {
        const spvc_type type =
            spvc_compiler_get_type_handle(reflection->compiler, block->base_type_id);
        size_t bytes;
        if (spvc_compiler_get_declared_struct_size(reflection->compiler, type, &bytes) !=
                SPVC_SUCCESS ||
            bytes > self->how->push_offset)
            return false;
        self->push_block = block->base_type_id;
        self->push_variable = block->id;
        self->push_member = spvc_type_get_num_member_types(type);
    }
    EMIT(decorations, MemberDecorate, self->push_block, self->push_member, SpvDecorationOffset,
         self->how->push_offset);
    return true;
}

/* With a member more, a value of the block's type would no longer fit where it is put. */
static bool uses_push_block_whole(const rewriter *self)
{
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        const SpvOp opcode = gtally_opcode(at);
        if (((opcode == SpvOpLoad || opcode == SpvOpCompositeConstruct ||
              opcode == SpvOpConstantComposite) &&
             at[1] == self->push_block) ||
            (opcode == SpvOpCopyMemory && at[2] == self->push_variable))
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

static uint32_t load_cell_address(rewriter *self)
{
    const uint32_t member = constant(self, self->push_member);
    const uint32_t place = DO(AccessChain, self->cell_pointer, self->push_variable, member);
    return DO(Load, self->pair, place);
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
    const uint32_t low = constant(self, (uint32_t)self->how->block_counts);
    const uint32_t high = constant(self, (uint32_t)(self->how->block_counts >> 32));
    const uint32_t counts = VALUE(types, ConstantComposite, self->pair, low, high);
    const uint32_t index = begin_count(self);
    const uint32_t address = load_cell_address(self);
    const uint32_t cell = word_at(self, address, constant(self, 0));
    const uint32_t weight =
        DO(Load, self->word, cell, SpvMemoryAccessAlignedMask, sizeof(uint32_t));
    DO(FunctionCall, self->none, self->add, counts, index, weight);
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
    const uint32_t address = load_cell_address(self);
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t index = constant(self, i * WORDS_PER_COUNT);
        const uint32_t sum = DO(Load, self->word, self->sums[i]);
        DO(FunctionCall, self->none, self->add, address, index, sum);
        EMIT(functions, Store, self->sums[i], zero);
    }
    end_function(self);
}

static bool is_chosen_entry(const rewriter *self, const uint32_t *at)
{
    return gtally_opcode(at) == SpvOpEntryPoint &&
           at[1] == (uint32_t)self->how->reflection->model &&
           strcmp((const char *)(at + 3), self->shader->entry_point) == 0;
}

/* An entry point may list only one, so an unused one must make way for ours. */
static uint32_t find_listed_push_variable(const rewriter *self, const uint32_t *entry)
{
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        if (gtally_opcode(at) != SpvOpVariable || at[3] != SpvStorageClassPushConstant)
            continue;
        for (const uint32_t *id = gtally_interface_of(entry); id < entry + gtally_word_count(entry);
             id++) {
            if (*id == at[2])
                return *id;
        }
    }
    return 0;
}

static bool prepare(rewriter *self)
{
    uint32_t listed_push_variable = 0;
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        if (is_chosen_entry(self, at)) {
            self->entry = at[2];
            listed_push_variable = find_listed_push_variable(self, at);
        }
        if (gtally_opcode(at) == SpvOpMemoryModel)
            self->has_vulkan_model = at[2] == SpvMemoryModelVulkan;
    }
    declare_types(self);
    if (!declare_push_constant(self) || uses_push_block_whole(self))
        return false;
    self->idle_push_variable = self->owns_push_block ? listed_push_variable : 0;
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

static void put_longer(rewriter *self, const uint32_t *at, const uint32_t *more, size_t count)
{
    const size_t own = gtally_word_count(at);
    self->out.failed |= own + count > MAX_WORD_COUNT;
    gtally_words_put(
        &self->out, GTALLY_WORDS((uint32_t)(own + count) << SpvWordCountShift | gtally_opcode(at)));
    gtally_words_put(&self->out, at + 1, own - 1);
    gtally_words_put(&self->out, more, count);
}

static void put_entry_point(rewriter *self, const uint32_t *at)
{
    const size_t start = self->out.list.count;
    const uint32_t *interface = gtally_interface_of(at);
    gtally_words_put(&self->out, at, (size_t)(interface - at));
    for (const uint32_t *id = interface; id < at + gtally_word_count(at); id++) {
        if (*id != self->idle_push_variable)
            gtally_words_put(&self->out, id, 1);
    }
    if (self->shader->words[GTALLY_SPIRV_VERSION] >= VERSION_WITH_FULL_INTERFACES) {
        gtally_words_put(&self->out, &self->push_variable, self->owns_push_block);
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
    if (is_chosen_entry(self, at))
        put_entry_point(self, at);
    else if (opcode == SpvOpMemoryModel)
        EMIT(out, MemoryModel, SpvAddressingModelPhysicalStorageBuffer64, at[2]);
    else if (opcode == SpvOpTypeStruct && at[1] == self->push_block)
        put_longer(self, at, &self->pair, 1);
    else if (opcode != SpvOpEntryPoint &&
             ((opcode != SpvOpExecutionMode && opcode != SpvOpExecutionModeId) ||
              at[1] == self->entry))
        gtally_words_put(&self->out, at, gtally_word_count(at));
}

/* Gives the first function. */
static const uint32_t *put_globals(rewriter *self)
{
    const uint32_t *at = self->shader->words + GTALLY_SPIRV_HEADER_WORDS;
    for (; gtally_opcode(at) == SpvOpCapability; at += gtally_word_count(at))
        put_global(self, at);
    put_extension(self);
    for (; comes_before_types(gtally_opcode(at)); at += gtally_word_count(at))
        put_global(self, at);
    put_list(self, &self->decorations);
    put_list(self, &self->types);
    for (; gtally_opcode(at) != SpvOpFunction; at += gtally_word_count(at))
        put_global(self, at);
    put_list(self, &self->variables);
    return at;
}

/* After each of these an invocation can write nothing. */
static bool ends_invocation(SpvOp opcode, bool in_entry)
{
    return (opcode == SpvOpReturn && in_entry) || opcode == SpvOpKill ||
           opcode == SpvOpTerminateInvocation || opcode == SpvOpDemoteToHelperInvocation ||
           opcode == SpvOpEmitMeshTasksEXT;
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
        if (self->flush && ends_invocation(opcode, in_entry))
            VALUE(out, FunctionCall, self->none, self->flush);
        gtally_words_put(&self->out, at, gtally_word_count(at));
    }
    put_list(self, &self->functions);
}

const char *gtally_instrument(gtally_passing_shader *shader, const gtally_instrumenting *how)
{
    rewriter self = {.shader = shader, .how = how, .bound = shader->words[GTALLY_SPIRV_BOUND]};
    bool *debug_sets = find_debug_sets(shader);
    const char *problem = prepare(&self) ? NULL : "its push constants leave no room";
    if (!problem && debug_sets) {
        gtally_words_put(&self.out, shader->words, GTALLY_SPIRV_HEADER_WORDS);
        put_functions(&self, put_globals(&self), debug_sets);
    }
    if (!problem && !gtally_words_hand_over(&self.out, self.bound, shader))
        problem = "memory ran out";
    free(debug_sets);
    free(self.decorations.list.items);
    free(self.types.list.items);
    free(self.variables.list.items);
    free(self.functions.list.items);
    return problem;
}
