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
