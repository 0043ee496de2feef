#include "shader/input/names.h"

#include "util/array.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *suffix;
    gtally_language language;
    const char *dialect;
} suffixes[] = {
    {"spv", GTALLY_LANGUAGE_SPIRV, ""},         {"spirv", GTALLY_LANGUAGE_SPIRV, ""},
    {"spvasm", GTALLY_LANGUAGE_SPIRV_TEXT, ""}, {"glsl", GTALLY_LANGUAGE_GLSL, ""},
    {"hlsl", GTALLY_LANGUAGE_HLSL, ".hlsl"},    {"fx", GTALLY_LANGUAGE_HLSL, ".hlsl"},
    {"slang", GTALLY_LANGUAGE_SLANG, ".slang"}, {"foz", GTALLY_LANGUAGE_FOSSILIZE, ""},
};

static const struct {
    const char *word, *stage;
} other_words[] = {{"fs", "frag"},  {"fsh", "frag"}, {"psh", "frag"},         {"vsh", "vert"},
                   {"csh", "comp"}, {"gsh", "geom"}, {"tesscontrol", "tesc"}, {"tesseval", "tese"},
                   {"tcs", "tesc"}, {"tes", "tese"}};

static bool is_word(const char *word, size_t length, const char *other)
{
    return strlen(other) == length && strncasecmp(word, other, length) == 0;
}

const gtally_stage_info *gtally_stage_of_word(const char *word, size_t length)
{
    const gtally_stage_info *info = NULL;
    for (uint32_t i = 0; (info = gtally_stage_at(i)); i++) {
        if (is_word(word, length, info->suffix) || is_word(word, length, info->name) ||
            is_word(word, length, info->hlsl_name) ||
            (is_word(word, length, info->hlsl_profile) && !is_word(word, length, "lib")))
            return info;
    }
    for (size_t i = 0; i < GTALLY_COUNT_OF(other_words); i++) {
        if (is_word(word, length, other_words[i].word))
            return gtally_stage_named(other_words[i].stage);
    }
    return NULL;
}

static bool take_suffix(gtally_shader_name *name, const char *suffix, size_t length)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(suffixes); i++) {
        if (!is_word(suffix, length, suffixes[i].suffix))
            continue;
        name->language = name->language ? name->language : suffixes[i].language;
        name->dialect = *name->dialect ? name->dialect : suffixes[i].dialect;
        return true;
    }
    return !name->stage && (name->stage = gtally_stage_of_word(suffix, length));
}

/* Words part at what is no letter or digit, and where capitals begin, as in BlurPS. */
static void read_hint(gtally_shader_name *name, const char *stem)
{
    size_t start = name->stem_length;
    while (start && isalnum((unsigned char)stem[start - 1]) &&
           !(start < name->stem_length && isupper((unsigned char)stem[start]) &&
             !isupper((unsigned char)stem[start - 1])))
        start--;
    name->hinted_stage = gtally_stage_of_word(stem + start, name->stem_length - start);
    name->unhinted_length = start - (start && ispunct((unsigned char)stem[start - 1]));
}

gtally_shader_name gtally_read_shader_name(const char *path)
{
    const char *base = basename(path);
    gtally_shader_name name = {.dialect = "", .stem_length = strlen(base)};
    for (const char *dot; (dot = memrchr(base, '.', name.stem_length));) {
        if (!take_suffix(&name, dot + 1, (size_t)(base + name.stem_length - dot - 1)))
            break;
        name.stem_length = (size_t)(dot - base);
    }
    if (!name.stage)
        read_hint(&name, base);
    return name;
}

bool gtally_may_be_shader(const char *path)
{
    return gtally_read_shader_name(path).stem_length < strlen(basename(path));
}
