/* Stepping through SPIR-V, writing it, and what SPIRV-Cross says of an entry point. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_SPIRV_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_SPIRV_H

#include "vulkan/inspector_layer/tool.h"
#include "vulkan/layer_common/spirv_words.h"

#include <spirv_cross/spirv_cross_c.h>
#include <string.h>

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

typedef struct gtally_reflection {
    spvc_context context;
    spvc_compiler compiler;
    spvc_resources used; /* by the entry point's code */
    SpvExecutionModel model;
} gtally_reflection;

/* False if the shader has no SPIR-V that can be read. Close it either way. */
bool gtally_reflection_open(gtally_reflection *reflection, const gtally_passing_shader *shader);
void gtally_reflection_close(gtally_reflection *reflection);

size_t gtally_reflection_list(const gtally_reflection *reflection, spvc_resource_type type,
                              const spvc_reflected_resource **resources);

#endif
