#include "records/name_parts.h"

#include "util/array.h"
#include "util/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <vulkan/vulkan_core.h>

enum { GUESS_BYTES = 32, LONGEST_TARGETS = 16, MOST_TARGET_WORDS = 3 };

static const char *kind_of(const gtally_pipeline_traits *pipeline)
{
    static const struct {
        uint32_t stage;
        const char *word;
    } words[] = {{VK_SHADER_STAGE_COMPUTE_BIT, "compute"},
                 {VK_SHADER_STAGE_RAYGEN_BIT_KHR, "rays"},
                 {VK_SHADER_STAGE_MESH_BIT_EXT, "mesh"},
                 {VK_SHADER_STAGE_ALL_GRAPHICS, "graphics"}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(words); i++) {
        if (pipeline->stages & words[i].stage)
            return words[i].word;
    }
    return "pipeline";
}

gtally_hash_name gtally_hash_name_of(const gtally_pipeline_traits *pipeline)
{
    gtally_hash_name name;
    snprintf(name.text, sizeof name.text, "%s %08" PRIx64, kind_of(pipeline), pipeline->hash >> 32);
    return name;
}

/* Where the word at `place` starts, or the end of the text. */
static const char *word_at(const char *words, int place)
{
    for (; place > 0 && *words; place--) {
        words += strcspn(words, " ");
        words += *words == ' ';
    }
    return words;
}

static void join_words(char *text, size_t bytes, const char *words, int count)
{
    const char *end = word_at(words, count);
    gtally_utf8_copy(text, MIN(bytes, (size_t)(end - words) + (*end == '\0')), words);
    while ((text = strchr(text, ' ')))
        *text = '+';
}

static void guess_stem(const gtally_pipeline_traits *pipeline, gtally_stem_text *stem)
{
    const char *resources = gtally_fact_of(pipeline, GTALLY_FACT_RESOURCES);
    const char *operations = gtally_fact_of(pipeline, GTALLY_FACT_OPERATIONS);
    /* All work on pictures has much the same arithmetic. */
    const bool is_kernel = pipeline->stages == VK_SHADER_STAGE_COMPUTE_BIT &&
                           !strstr(resources, "texture") && !strstr(resources, "image");
    char what[GUESS_BYTES];
    /* The largest function of a matrix product only loads its tiles. */
    if (strncmp(operations, GTALLY_MATRIX_OPERATION, strlen(GTALLY_MATRIX_OPERATION)) == 0)
        join_words(what, sizeof what, operations, 2);
    else if (*gtally_fact_of(pipeline, GTALLY_FACT_FUNCTION))
        join_words(what, sizeof what, gtally_fact_of(pipeline, GTALLY_FACT_FUNCTION), 1);
    else if (*gtally_fact_of(pipeline, GTALLY_FACT_VARIABLES))
        join_words(what, sizeof what, gtally_fact_of(pipeline, GTALLY_FACT_VARIABLES), 2);
    else if (is_kernel && *operations)
        join_words(what, sizeof what, operations, 3);
    else
        snprintf(what, sizeof what, "%.*s", (int)strcspn(resources, ","), resources);
    snprintf(stem->text, sizeof stem->text, "%s%s%s", kind_of(pipeline), *what ? " " : "", what);
    stem->is_guess = true;
}

/* "shaders/blur.comp.glsl" gives "blur.comp". */
static int shorten_path(const char **path)
{
    for (const char *at = *path; *at; at++) {
        if ((*at == '/' || *at == '\\') && at[1])
            *path = at + 1;
    }
    const char *ending = strrchr(*path, '.');
    const bool has_two = ending && ending != strchr(*path, '.') && strcmp(ending, ".glsl") == 0;
    return (int)(has_two ? (size_t)(ending - *path) : strlen(*path));
}

void gtally_make_stem(const gtally_pipeline_traits *pipeline, gtally_stem_text *stem)
{
    const char *entry = gtally_fact_of(pipeline, GTALLY_FACT_ENTRY);
    const char *origin = gtally_fact_of(pipeline, GTALLY_FACT_MODULE);
    int length = (int)strlen(origin);
    if (!length) {
        origin = gtally_fact_of(pipeline, GTALLY_FACT_SOURCE);
        length = shorten_path(&origin);
    }
    stem->is_guess = false;
    if (pipeline->given_name && *pipeline->given_name)
        snprintf(stem->text, sizeof stem->text, "%s", pipeline->given_name);
    else if (length || *entry)
        snprintf(stem->text, sizeof stem->text, "%.*s%s%s", length, origin,
                 length && *entry ? ":" : "", entry);
    else
        guess_stem(pipeline, stem);
}

/* A long list of formats becomes its first, and how many more there are. */
static void shorten_targets(gtally_mark_text *mark)
{
    char *plus = strchr(mark->text, '+');
    if (!plus || strlen(mark->text) <= LONGEST_TARGETS)
        return;
    int more = 0;
    for (const char *at = plus; at; at = strchr(at + 1, '+'))
        more++;
    snprintf(plus, sizeof mark->text - (size_t)(plus - mark->text), "+%d", more);
}

static gtally_mark_text size_mark(unsigned long count)
{
    gtally_mark_text mark;
    if (count < 1000)
        snprintf(mark.text, sizeof mark.text, "ops=%lu", count);
    else
        snprintf(mark.text, sizeof mark.text, "ops=%lu.%luk", count / 1000, count % 1000 / 100);
    return mark;
}

gtally_mark_text gtally_mark_of(const gtally_pipeline_traits *pipeline, gtally_mark_kind kind)
{
    const char *word = word_at(gtally_fact_of(pipeline, kind.fact), kind.place);
    while (kind.like && *word && strncmp(word, kind.like, strcspn(kind.like, "= ") + 1) != 0)
        word = word_at(word, 1);
    gtally_mark_text mark = {""};
    if (!*word)
        return mark;
    if (kind.fact == GTALLY_FACT_INSTRUCTIONS)
        return size_mark(strtoul(word, NULL, 10));
    snprintf(mark.text, sizeof mark.text, "%s%.*s", kind.fact == GTALLY_FACT_VERTEX ? "vs=" : "",
             (int)strcspn(word, " "), word);
    if (kind.fact == GTALLY_FACT_TARGET)
        shorten_targets(&mark);
    return mark;
}

gtally_mark_kind gtally_usual_mark(const gtally_pipeline_traits *pipeline)
{
    return (gtally_mark_kind){.fact = pipeline->stages == VK_SHADER_STAGE_COMPUTE_BIT
                                          ? GTALLY_FACT_WORKGROUP
                                          : GTALLY_FACT_TARGET};
}

size_t gtally_count_qualifiers(const gtally_pipeline_traits *pipeline)
{
    size_t count = 0;
    for (const char *word = gtally_fact_of(pipeline, GTALLY_FACT_QUALIFIERS); *word;
         word = word_at(word, 1))
        count++;
    return count;
}

size_t gtally_list_marks(const gtally_pipeline_traits *pipeline, gtally_mark_kind *kinds)
{
    size_t count = 0;
    for (const char *word = gtally_fact_of(pipeline, GTALLY_FACT_QUALIFIERS);
         *word && count < GTALLY_MOST_MARK_KINDS; word = word_at(word, 1), count++)
        kinds[count] =
            word[strcspn(word, "= ")] == '='
                ? (gtally_mark_kind){.fact = GTALLY_FACT_QUALIFIERS, .like = word}
                : (gtally_mark_kind){.fact = GTALLY_FACT_QUALIFIERS, .place = (int)count};
    if (count)
        return count;
    kinds[count++] = (gtally_mark_kind){.fact = GTALLY_FACT_WORKGROUP};
    for (int place = 0; place < MOST_TARGET_WORDS; place++)
        kinds[count++] = (gtally_mark_kind){.fact = GTALLY_FACT_TARGET, .place = place};
    kinds[count++] = (gtally_mark_kind){.fact = GTALLY_FACT_VERTEX};
    for (const char *word = gtally_fact_of(pipeline, GTALLY_FACT_CONSTANTS);
         *word && count < GTALLY_MOST_MARK_KINDS - 1; word = word_at(word, 1))
        kinds[count++] = (gtally_mark_kind){.fact = GTALLY_FACT_CONSTANTS, .like = word};
    kinds[count++] = (gtally_mark_kind){.fact = GTALLY_FACT_INSTRUCTIONS};
    return count;
}

gtally_hash_text gtally_hash_text_of(const gtally_pipeline_traits *pipeline)
{
    gtally_hash_text hash;
    snprintf(hash.digits, sizeof hash.digits, "%016" PRIx64, pipeline->hash);
    return hash;
}
