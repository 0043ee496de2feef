/* The constant colour is a new entry function beside the old one, which becomes dead code. So the
 * shader's interface stays as it was, and the pipeline's layout and other stages still fit. */
#include "vulkan/inspector_layer/experiments/fragment_shaders.h"

#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/spirv.h"

#include <gputally/abi/experiments.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OUTPUTS = 64, MOST_COMPONENTS = 4 };

/* 128 / 255. Blending and compression have short cuts for 0 and 1, and GPUs round a half to eight
 * bits in either direction. */
#define FLOAT_GREY 0x3f008081U

typedef struct fragment_edit {
    const gtally_passing_shader *shader;
    gtally_words out;
    uint32_t bound;
    const uint32_t **definitions; /* by id, of types, variables and functions */
    bool *has_location;           /* by id */
    const uint32_t *entry;
    bool is_early;

    uint32_t function; /* the entry's, from now on */
    uint32_t output_count;
    uint32_t outputs[MOST_OUTPUTS][2]; /* a variable, and its constant */
} fragment_edit;

#define EMIT(...) gtally_words_put_instruction(&self->out, GTALLY_WORDS(__VA_ARGS__))

static void index_instruction(fragment_edit *self, const uint32_t *at)
{
    const SpvOp opcode = gtally_opcode(at);
    if (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction)
        self->definitions[at[1]] = at;
    else if (opcode == SpvOpVariable || opcode == SpvOpFunction)
        self->definitions[at[2]] = at;
    else if (opcode == SpvOpDecorate && at[2] == SpvDecorationLocation)
        self->has_location[at[1]] = true;
    else if (opcode == SpvOpEntryPoint && at[1] == SpvExecutionModelFragment &&
             strcmp((const char *)&at[3], self->shader->entry_point) == 0)
        self->entry = at;
    else if (opcode == SpvOpExecutionMode && self->entry && at[1] == self->entry[2])
        self->is_early |= at[2] == SpvExecutionModeEarlyFragmentTests ||
                          at[2] == SpvExecutionModeEarlyAndLateFragmentTestsAMD;
}

static uint32_t declare_constant(fragment_edit *self, uint32_t type_id)
{
    const uint32_t *type = self->definitions[type_id];
    const SpvOp kind = type ? gtally_opcode(type) : SpvOpNop;
    const uint32_t part = kind == SpvOpTypeVector ? declare_constant(self, type[2]) : 0;
    const uint32_t id = self->bound++;
    if (kind == SpvOpTypeVector && type[3] <= MOST_COMPONENTS)
        gtally_words_put_instruction(
            &self->out,
            (const uint32_t[]){SpvOpConstantComposite, type_id, id, part, part, part, part},
            3 + type[3]);
    else if ((kind == SpvOpTypeFloat || kind == SpvOpTypeInt) && type[2] == 32)
        EMIT(SpvOpConstant, type_id, id, kind == SpvOpTypeFloat ? FLOAT_GREY : 1);
    else
        EMIT(SpvOpConstantNull, type_id, id);
    return id;
}

static void declare_colours(fragment_edit *self)
{
    const uint32_t *end = self->entry + gtally_word_count(self->entry);
    const uint32_t *id = gtally_interface_of(self->entry);
    for (; id < end && self->output_count < MOST_OUTPUTS; id++) {
        const uint32_t *variable = self->definitions[*id];
        if (!variable || variable[3] != SpvStorageClassOutput || !self->has_location[*id])
            continue;
        uint32_t *output = self->outputs[self->output_count++];
        output[0] = *id;
        output[1] = declare_constant(self, self->definitions[variable[1]][3]);
    }
}

static void define_function(fragment_edit *self)
{
    const uint32_t *old = self->definitions[self->entry[2]];
    const uint32_t label = self->bound++;
    EMIT(SpvOpFunction, old[1], self->function, SpvFunctionControlMaskNone, old[4]);
    EMIT(SpvOpLabel, label);
    for (uint32_t i = 0; i < self->output_count; i++)
        EMIT(SpvOpStore, self->outputs[i][0], self->outputs[i][1]);
    EMIT(SpvOpReturn);
    EMIT(SpvOpFunctionEnd);
}

/* What the new function would promise to write, and does not. */
static bool replaces_depth_or_stencil(uint32_t mode)
{
    return mode == SpvExecutionModeDepthReplacing || mode == SpvExecutionModeDepthGreater ||
           mode == SpvExecutionModeDepthLess || mode == SpvExecutionModeDepthUnchanged ||
           mode == SpvExecutionModeStencilRefReplacingEXT;
}

static void copy_instruction(fragment_edit *self, const uint32_t *at)
{
    const SpvOp opcode = gtally_opcode(at);
    const bool is_own_mode =
        (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId) && at[1] == self->entry[2];
    if (is_own_mode && self->function != self->entry[2] && replaces_depth_or_stencil(at[2]))
        return;
    const size_t start = self->out.list.count;
    gtally_words_put(&self->out, at, gtally_word_count(at));
    if (!self->out.failed && (is_own_mode || at == self->entry))
        self->out.list.items[start + (is_own_mode ? 1 : 2)] = self->function;
}

static void rewrite(fragment_edit *self, bool constant, bool early)
{
    self->function = constant ? self->bound++ : self->entry[2];
    gtally_words_put(&self->out, self->shader->words, GTALLY_SPIRV_HEADER_WORDS);
    bool in_functions = false;
    GTALLY_EACH_INSTRUCTION (at, self->shader) {
        if (early && at > self->entry && gtally_opcode(at) != SpvOpEntryPoint) {
            EMIT(SpvOpExecutionMode, self->function, SpvExecutionModeEarlyFragmentTests);
            early = false;
        }
        if (constant && !in_functions && gtally_opcode(at) == SpvOpFunction) {
            declare_colours(self);
            in_functions = true;
        }
        copy_instruction(self, at);
    }
    if (constant)
        define_function(self);
}

bool gtally_change_fragment_shader(gtally_passing_shader *shader, uint32_t changes)
{
    gtally_reflection reflection;
    const bool is_readable = gtally_reflect_passing(&reflection, shader);
    gtally_reflection_close(&reflection);
    if (!is_readable)
        return false;
    fragment_edit self = {.shader = shader, .bound = shader->words[GTALLY_SPIRV_BOUND]};
    self.definitions = calloc(self.bound, sizeof *self.definitions);
    self.has_location = calloc(self.bound, sizeof *self.has_location);
    if (gtally_log_memory(self.definitions && self.has_location)) {
        GTALLY_EACH_INSTRUCTION (at, shader)
            index_instruction(&self, at);
    }
    const bool constant = changes & GTALLY_CHANGE_CONSTANT_COLOR;
    const bool early = (changes & GTALLY_CHANGE_EARLY_DEPTH) && !self.is_early;
    if (self.entry && (constant || early)) {
        rewrite(&self, constant, early);
        gtally_log_memory(gtally_words_hand_over(&self.out, self.bound, shader));
    }
    free(self.definitions);
    free(self.has_location);
    return true;
}
