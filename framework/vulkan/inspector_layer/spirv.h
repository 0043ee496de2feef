/* Reading and rewriting the SPIR-V of a shader that passes through the layer. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_SPIRV_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_SPIRV_H

#include "spirv/reflection.h"
#include "vulkan/inspector_layer/tool.h"

/* False if the shader has no SPIR-V with that entry point. Close it either way. */
static inline bool gtally_reflect_passing(gtally_reflection *reflection,
                                          const gtally_passing_shader *shader)
{
    return gtally_reflection_open(reflection, shader->words, shader->word_count, shader->stage,
                                  shader->entry_point);
}

static inline bool gtally_maps_slot(const VkDescriptorSetAndBindingMappingEXT *mapping,
                                    gtally_slot slot)
{
    return slot.set == mapping->descriptorSet && slot.binding >= mapping->firstBinding &&
           slot.binding - mapping->firstBinding < mapping->bindingCount;
}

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
