#include "vulkan/layer_common/module_summary.h"

#include "util/array.h"
#include "util/names.h"
#include "util/utf8.h"
#include "vulkan/layer_common/entry_summary.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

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

static void summarize_constant(const gtally_module_index *module, uint32_t id,
                               gtally_constant_summary *summary)
{
    const uint32_t *type =
        gtally_definition_of(module, gtally_word_at(gtally_definition_of(module, id), 1));
    const char *name = gtally_name_of_id(module, id);
    summary->id = gtally_info_of(module, id)->binding;
    if (gtally_opcode(type) == SpvOpTypeFloat)
        summary->type = GTALLY_FLOAT_CONSTANT;
    else if (gtally_opcode(type) == SpvOpTypeInt && gtally_word_at(type, 3))
        summary->type = GTALLY_SIGNED_CONSTANT;
    gtally_append_word(summary->name, sizeof summary->name, name, strcspn(name, "="));
}

static int by_id(const void *left, const void *right)
{
    const gtally_constant_summary *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* The end of a long path says most. */
static void find_source(const gtally_module_index *module, gtally_module_summary *summary)
{
    const uint32_t *at = gtally_definition_of(module, module->source);
    if (gtally_opcode(at) != SpvOpString || !gtally_is_file_name(gtally_text_operand(at, 2)))
        at = gtally_definition_of(module, module->first_file);
    const char *path = gtally_opcode(at) == SpvOpString ? gtally_text_operand(at, 2) : "";
    const size_t length = strlen(path);
    path += length - MIN(length, sizeof summary->source - 1);
    while (gtally_utf8_continues(*path))
        path++;
    gtally_utf8_copy(summary->source, sizeof summary->source, path);
}

gtally_module_summary *gtally_summarize_module(const void *code, size_t bytes)
{
    gtally_module_index module = gtally_index_module(code, bytes);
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
            gtally_summarize_entry(&module, i, &summary->entries[i]);
        for (uint32_t i = 0; i < module.constant_count; i++)
            summarize_constant(&module, module.constants[i], &summary->constants[i]);
        qsort(summary->constants, module.constant_count, sizeof *summary->constants, by_id);
    }
    free(module.ids);
    return summary;
}

gtally_module_summary *gtally_copy_summary(const gtally_module_summary *summary)
{
    const size_t bytes = (size_t)((const char *)(summary->constants + summary->constant_count) -
                                  (const char *)summary);
    gtally_module_summary *copy = malloc(bytes);
    if (copy) {
        memcpy(copy, summary, bytes);
        copy->constants = (void *)(copy->entries + copy->entry_count);
    }
    return copy;
}
