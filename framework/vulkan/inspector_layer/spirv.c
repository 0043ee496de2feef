#include "vulkan/inspector_layer/spirv.h"

#include <stdlib.h>
#include <string.h>

void gtally_words_put(gtally_words *out, const uint32_t *words, size_t count)
{
    if (count && GTALLY_RESERVE(&out->list, count)) {
        memcpy(out->list.items + out->list.count, words, count * sizeof *words);
        out->list.count += count;
    } else {
        out->failed |= count > 0;
    }
}

void gtally_words_put_instruction(gtally_words *out, const uint32_t *words, size_t count)
{
    gtally_words_put(out, GTALLY_WORDS(words[0] | (uint32_t)count << SpvWordCountShift));
    gtally_words_put(out, words + 1, count - 1);
}

bool gtally_words_hand_over(gtally_words *module, uint32_t bound, gtally_passing_shader *shader)
{
    if (module->failed || module->list.count < GTALLY_SPIRV_HEADER_WORDS) {
        free(module->list.items);
        return false;
    }
    module->list.items[GTALLY_SPIRV_BOUND] = bound;
    shader->new_words = module->list.items;
    shader->new_word_count = module->list.count;
    return true;
}

bool gtally_reflection_open(gtally_reflection *reflection, const gtally_passing_shader *shader)
{
    *reflection = (gtally_reflection){.model = gtally_execution_model_of(shader->stage)};
    if (!shader->words || reflection->model == SpvExecutionModelMax ||
        shader->word_count < GTALLY_SPIRV_HEADER_WORDS || shader->words[0] != SpvMagicNumber)
        return false;
    spvc_parsed_ir parsed;
    spvc_set active;
    if (spvc_context_create(&reflection->context) != SPVC_SUCCESS ||
        spvc_context_parse_spirv(reflection->context, shader->words, shader->word_count, &parsed) !=
            SPVC_SUCCESS ||
        spvc_context_create_compiler(reflection->context, SPVC_BACKEND_NONE, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                     &reflection->compiler) != SPVC_SUCCESS)
        return false;
    spvc_compiler compiler = reflection->compiler;
    return spvc_compiler_set_entry_point(compiler, shader->entry_point, reflection->model) ==
               SPVC_SUCCESS &&
           spvc_compiler_get_active_interface_variables(compiler, &active) == SPVC_SUCCESS &&
           spvc_compiler_create_shader_resources_for_active_variables(compiler, &reflection->used,
                                                                      active) == SPVC_SUCCESS;
}

void gtally_reflection_close(gtally_reflection *reflection)
{
    if (reflection->context)
        spvc_context_destroy(reflection->context);
}

size_t gtally_reflection_list(const gtally_reflection *reflection, spvc_resource_type type,
                              const spvc_reflected_resource **resources)
{
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(reflection->used, type, resources, &count);
    return count;
}
