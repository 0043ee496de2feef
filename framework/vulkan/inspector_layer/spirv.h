/* Stepping through SPIR-V and writing it. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_SPIRV_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_SPIRV_H

#include "vulkan/inspector_layer/tool.h"
#include "vulkan/layer_common/spirv_words.h"

#include <string.h>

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
    return name + strlen((const char *)name) / sizeof *name + 1;
}

/* For a shader that gtally_reflection_open has accepted. */
#define GTALLY_EACH_INSTRUCTION(at, shader) \
    for (const uint32_t *(at) = (shader)->words + GTALLY_SPIRV_HEADER_WORDS; \
         (at) < (shader)->words + (shader)->word_count; (at) += gtally_word_count(at))

/* Zeroed, it is empty. Free `list.items`. */
typedef struct gtally_words {
    GTALLY_ARRAY(uint32_t) list;
    bool failed; /* words were lost */
} gtally_words;

/* The last two arguments of these calls, from the words themselves. */
#define GTALLY_WORDS(...) \
    (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

void gtally_words_put(gtally_words *out, const uint32_t *words, size_t count);

/* The first word is the bare opcode. */
void gtally_words_put_instruction(gtally_words *out, const uint32_t *words, size_t count);

/* Makes a whole module the shader's `new_words`, with `bound` in its header. If words were lost it
 * frees the rest, and gives false. */
bool gtally_words_hand_over(gtally_words *module, uint32_t bound, gtally_passing_shader *shader);

#endif
