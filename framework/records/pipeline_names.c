#include "records/pipeline_names.h"

#include "records/format.h"
#include "util/array.h"
#include "util/utf8.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <vulkan/vulkan_core.h>

enum {
    MARK_BYTES = 128,
    GUESS_BYTES = 32,
    LONGEST_TARGETS = 16,
    MOST_MARKS = 3,
    MOST_TARGET_WORDS = 3,
    MOST_CONSTANTS = 64,
    LEAST_HASH_DIGITS = 4, /* in a pattern; fewer are too often a word */
    SHORT_HASH_DIGITS = 6,
    HASH_DIGITS = 16
};

typedef struct stem_text {
    char text[GTALLY_MAX_NAME_BYTES];
    bool is_guess; /* nobody called the pipeline that, so its workgroup or target is shown too */
} stem_text;

typedef struct mark_text {
    char text[MARK_BYTES]; /* "" if the pipeline has no such mark */
} mark_text;

/* One word of a fact: the one at `place`, or the one that starts as `like` does, up to its '='. */
typedef struct mark_kind {
    gtally_fact_kind fact;
    int place;
    const char *like;
} mark_kind;

static const char *fact_of(const gtally_pipeline_traits *pipeline, gtally_fact_kind fact)
{
    return pipeline->facts[fact] ? pipeline->facts[fact] : "";
}

bool gtally_traits_add(gtally_pipeline_traits *traits, const char *fact, const char *value,
                       gtally_arena *arena)
{
    const gtally_fact_kind which = gtally_pipeline_fact_named(fact);
    if (which == GTALLY_FACT_COUNT)
        return true;
    const char **kept = &traits->facts[which];
    char shared[GTALLY_SHARED_LABEL_BYTES] = "";
    if (*kept && which == GTALLY_FACT_LABEL) {
        gtally_share_label(shared, *kept);
        gtally_share_label(shared, value);
        value = shared;
    } else if (*kept && strcmp(*kept, value) != 0) {
        value = "";
    }
    *kept = gtally_arena_text(arena, value);
    return *kept;
}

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

static void guess_stem(const gtally_pipeline_traits *pipeline, stem_text *stem)
{
    const char *resources = fact_of(pipeline, GTALLY_FACT_RESOURCES);
    const char *operations = fact_of(pipeline, GTALLY_FACT_OPERATIONS);
    /* All work on pictures has much the same arithmetic. */
    const bool is_kernel = pipeline->stages == VK_SHADER_STAGE_COMPUTE_BIT &&
                           !strstr(resources, "texture") && !strstr(resources, "image");
    char what[GUESS_BYTES];
    /* The largest function of a matrix product only loads its tiles. */
    if (strncmp(operations, GTALLY_MATRIX_OPERATION, strlen(GTALLY_MATRIX_OPERATION)) == 0)
        join_words(what, sizeof what, operations, 2);
    else if (*fact_of(pipeline, GTALLY_FACT_FUNCTION))
        join_words(what, sizeof what, fact_of(pipeline, GTALLY_FACT_FUNCTION), 1);
    else if (*fact_of(pipeline, GTALLY_FACT_VARIABLES))
        join_words(what, sizeof what, fact_of(pipeline, GTALLY_FACT_VARIABLES), 2);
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

static void make_stem(const gtally_pipeline_traits *pipeline, stem_text *stem)
{
    const char *entry = fact_of(pipeline, GTALLY_FACT_ENTRY);
    const char *origin = fact_of(pipeline, GTALLY_FACT_MODULE);
    int length = (int)strlen(origin);
    if (!length) {
        origin = fact_of(pipeline, GTALLY_FACT_SOURCE);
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
static void shorten_targets(mark_text *mark)
{
    char *plus = strchr(mark->text, '+');
    if (!plus || strlen(mark->text) <= LONGEST_TARGETS)
        return;
    int more = 0;
    for (const char *at = plus; at; at = strchr(at + 1, '+'))
        more++;
    snprintf(plus, sizeof mark->text - (size_t)(plus - mark->text), "+%d", more);
}

static mark_text size_mark(unsigned long count)
{
    mark_text mark;
    if (count < 1000)
        snprintf(mark.text, sizeof mark.text, "ops=%lu", count);
    else
        snprintf(mark.text, sizeof mark.text, "ops=%lu.%luk", count / 1000, count % 1000 / 100);
    return mark;
}

static mark_text mark_of(const gtally_pipeline_traits *pipeline, mark_kind kind)
{
    const char *word = word_at(fact_of(pipeline, kind.fact), kind.place);
    while (kind.like && *word && strncmp(word, kind.like, strcspn(kind.like, "= ") + 1) != 0)
        word = word_at(word, 1);
    mark_text mark = {""};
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

static mark_kind usual_mark(const gtally_pipeline_traits *pipeline)
{
    return (mark_kind){.fact = pipeline->stages == VK_SHADER_STAGE_COMPUTE_BIT
                                   ? GTALLY_FACT_WORKGROUP
                                   : GTALLY_FACT_TARGET};
}

enum { MOST_KINDS = MOST_TARGET_WORDS + MOST_CONSTANTS + 3 };

/* The most telling first, and the size last. */
static size_t list_marks(const gtally_pipeline_traits *pipeline, mark_kind *kinds)
{
    size_t count = 0;
    kinds[count++] = (mark_kind){.fact = GTALLY_FACT_WORKGROUP};
    for (int place = 0; place < MOST_TARGET_WORDS; place++)
        kinds[count++] = (mark_kind){.fact = GTALLY_FACT_TARGET, .place = place};
    kinds[count++] = (mark_kind){.fact = GTALLY_FACT_VERTEX};
    for (const char *word = fact_of(pipeline, GTALLY_FACT_CONSTANTS);
         *word && count < MOST_KINDS - 1; word = word_at(word, 1))
        kinds[count++] = (mark_kind){.fact = GTALLY_FACT_CONSTANTS, .like = word};
    kinds[count++] = (mark_kind){.fact = GTALLY_FACT_INSTRUCTIONS};
    return count;
}

typedef struct draft {
    gtally_pipeline_traits *pipeline;
    const char *stem;
    bool is_guess;
    const char *marks; /* each with a space after it */
    int mark_count;
    int hash_digits;
    const char *key; /* what drafts are sorted by */
    mark_text trial;
} draft;

static int by_key(const void *left, const void *right)
{
    const draft *a = *(draft *const *)left, *b = *(draft *const *)right;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

/* Of sorted drafts, how many are like the first. */
static size_t count_alike(draft *const *drafts, size_t count)
{
    size_t alike = 1;
    while (alike < count && strcmp(drafts[alike]->key, drafts[0]->key) == 0)
        alike++;
    return alike;
}

/* Sorts by a mark, and gives how many values it has; 0 if any lacks it, since a name without the
 * mark would be true of the others too. */
static size_t try_mark(draft **drafts, size_t count, mark_kind kind)
{
    for (size_t i = 0; i < count; i++) {
        drafts[i]->trial = mark_of(drafts[i]->pipeline, kind);
        drafts[i]->key = drafts[i]->trial.text;
        if (!*drafts[i]->key)
            return 0;
    }
    qsort(drafts, count, sizeof *drafts, by_key);
    size_t values = 0;
    for (size_t i = 0; i < count; i += count_alike(drafts + i, count - i))
        values++;
    return values;
}

static void adopt_trial(draft *each, gtally_arena *arena)
{
    const char *marks = gtally_arena_format(arena, "%s%s ", each->marks, each->trial.text);
    each->marks = marks ? marks : "";
    each->mark_count++;
}

/* For drafts that read the same so far. It calls itself no deeper than MOST_MARKS. */
static void tell_apart(draft **drafts, size_t count, gtally_arena *arena)
{
    if (count < 2)
        return;
    mark_kind kinds[MOST_KINDS];
    const size_t kind_count =
        drafts[0]->mark_count < MOST_MARKS ? list_marks(drafts[0]->pipeline, kinds) : 0;
    size_t best = 0, most_values = 1;
    for (size_t i = 0; i < kind_count && most_values < count; i++) {
        const size_t values = try_mark(drafts, count, kinds[i]);
        const bool is_of_use =
            kinds[i].fact != GTALLY_FACT_INSTRUCTIONS || (most_values == 1 && 2 * values > count);
        if (values > most_values && is_of_use) {
            best = i;
            most_values = values;
        }
    }
    if (most_values == 1) {
        for (size_t i = 0; i < count; i++)
            drafts[i]->hash_digits = SHORT_HASH_DIGITS;
        return;
    }
    try_mark(drafts, count, kinds[best]);
    for (size_t i = 0; i < count; i++)
        adopt_trial(drafts[i], arena);
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = count_alike(drafts + i, count - i);
        tell_apart(drafts + i, alike, arena);
    }
}

/* For drafts of one stem. */
static void add_marks(draft **drafts, size_t count, gtally_arena *arena)
{
    for (size_t i = 0; i < count; i++) {
        draft *each = drafts[i];
        each->trial =
            each->is_guess ? mark_of(each->pipeline, usual_mark(each->pipeline)) : (mark_text){""};
        each->key = each->trial.text;
        if (*each->key)
            adopt_trial(each, arena);
    }
    qsort(drafts, count, sizeof *drafts, by_key);
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = count_alike(drafts + i, count - i);
        if (alike == count || *drafts[i]->key)
            tell_apart(drafts + i, alike, arena);
        else
            for (size_t j = i; j < i + alike; j++)
                drafts[j]->hash_digits = SHORT_HASH_DIGITS;
    }
}

/* A label takes the place of a guess, unless most pipelines share it. A layer cannot know it when
 * the pipeline is bound, so the hash goes with it. */
static void adopt_labels(draft **drafts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        drafts[i]->key = fact_of(drafts[i]->pipeline, GTALLY_FACT_LABEL);
    qsort(drafts, count, sizeof *drafts, by_key);
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = count_alike(drafts + i, count - i);
        const char *label = drafts[i]->key;
        if (!*label || strcmp(label, GTALLY_SEVERAL_LABELS) == 0 ||
            (alike > 1 && 2 * alike > count))
            continue;
        for (size_t j = i; j < i + alike; j++) {
            if (drafts[j]->is_guess)
                *drafts[j] = (draft){drafts[j]->pipeline, label, .marks = "",
                                     .hash_digits = SHORT_HASH_DIGITS};
        }
    }
}

typedef struct hash_text {
    char digits[HASH_DIGITS + 1];
} hash_text;

static hash_text hash_of(const gtally_pipeline_traits *pipeline)
{
    hash_text hash;
    snprintf(hash.digits, sizeof hash.digits, "%016" PRIx64, pipeline->hash);
    return hash;
}

static const char *spell(const draft *each, gtally_arena *arena)
{
    if (each->hash_digits)
        return gtally_arena_format(arena, "%s (%s#%.*s)", each->stem, each->marks,
                                   each->hash_digits, hash_of(each->pipeline).digits);
    return each->mark_count ? gtally_arena_format(arena, "%s (%.*s)", each->stem,
                                                  (int)strlen(each->marks) - 1, each->marks)
                            : each->stem;
}

/* Short hashes can be equal, and a program may give the very name that we made for another. */
static void spell_all(draft **drafts, size_t count, gtally_arena *arena)
{
    for (size_t i = 0; i < count; i++)
        drafts[i]->key = spell(drafts[i], arena);
    for (bool has_twins = true; has_twins && !arena->failed;) {
        has_twins = false;
        qsort(drafts, count, sizeof *drafts, by_key);
        for (size_t i = 0, alike; i < count; i += alike) {
            alike = count_alike(drafts + i, count - i);
            has_twins |= alike > 1;
            for (size_t j = i; alike > 1 && j < i + alike; j++) {
                draft *twin = drafts[j];
                const bool is_whole = twin->hash_digits == HASH_DIGITS;
                twin->hash_digits = HASH_DIGITS;
                twin->key = is_whole ? gtally_arena_format(arena, "%s %zu", twin->key, j - i + 1)
                                     : spell(twin, arena);
            }
        }
    }
}

static draft start_draft(gtally_pipeline_traits *pipeline, gtally_arena *arena)
{
    stem_text stem;
    make_stem(pipeline, &stem);
    const bool says_nothing =
        stem.is_guess && !strchr(stem.text, ' ') && !*mark_of(pipeline, usual_mark(pipeline)).text;
    return (draft){
        pipeline,
        gtally_arena_text(arena, says_nothing ? gtally_hash_name_of(pipeline).text : stem.text),
        stem.is_guess, .marks = ""};
}

bool gtally_name_pipelines(gtally_pipeline_traits *pipelines, size_t count, gtally_arena *arena)
{
    gtally_arena scratch = {0};
    draft *all = GTALLY_ARENA_NEW(&scratch, draft, count);
    draft **drafts = GTALLY_ARENA_NEW(&scratch, draft *, count);
    for (size_t i = 0; !scratch.failed && i < count; i++) {
        all[i] = start_draft(&pipelines[i], &scratch);
        all[i].key = all[i].stem;
        drafts[i] = &all[i];
    }
    if (!scratch.failed) {
        qsort(drafts, count, sizeof *drafts, by_key);
        for (size_t i = 0, alike; i < count; i += alike) {
            alike = count_alike(drafts + i, count - i);
            add_marks(drafts + i, alike, &scratch);
        }
        adopt_labels(drafts, count);
        spell_all(drafts, count, &scratch);
    }
    for (size_t i = 0; !scratch.failed && i < count; i++)
        pipelines[i].name = gtally_arena_text(arena, all[i].key);
    const bool failed = scratch.failed || arena->failed;
    gtally_arena_release(&scratch);
    return !failed;
}

static bool text_fits(const char *pattern, const char *text)
{
    return strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

static bool starts_hash(const char *digits, const gtally_pipeline_traits *pipeline)
{
    const size_t length = strlen(digits);
    return length >= LEAST_HASH_DIGITS && strncmp(digits, hash_of(pipeline).digits, length) == 0;
}

static bool has_mark(const char *pattern, const gtally_pipeline_traits *pipeline)
{
    if (*pattern == '#')
        return starts_hash(pattern + 1, pipeline);
    mark_kind kinds[MOST_KINDS];
    const size_t count = list_marks(pipeline, kinds);
    for (size_t i = 0; i < count; i++) {
        const mark_text mark = mark_of(pipeline, kinds[i]);
        if (*mark.text && text_fits(pattern, mark.text))
            return true;
    }
    return false;
}

/* For a pattern of the form "STEM (MARK ...)". */
static bool fits_with_marks(const char *pattern, const stem_text *stem,
                            const gtally_pipeline_traits *pipeline)
{
    char copy[GTALLY_MAX_NAME_BYTES + (MOST_MARKS + 1) * MARK_BYTES];
    const size_t length = (size_t)snprintf(copy, sizeof copy, "%s", pattern);
    char *marks = strrchr(copy, '(');
    if (length >= sizeof copy || !marks || marks == copy || marks[-1] != ' ' ||
        copy[length - 1] != ')')
        return false;
    marks[-1] = copy[length - 1] = '\0';
    const bool may_be_label = stem->is_guess && marks[1] == '#';
    char *rest;
    for (char *mark = strtok_r(marks + 1, " ", &rest); mark; mark = strtok_r(NULL, " ", &rest)) {
        if (!has_mark(mark, pipeline))
            return false;
    }
    return may_be_label || text_fits(copy, stem->text);
}

static bool name_fits(const char *pattern, const gtally_pipeline_traits *pipeline)
{
    stem_text stem;
    make_stem(pipeline, &stem);
    char usual[sizeof stem.text + MARK_BYTES + sizeof " ()"];
    snprintf(usual, sizeof usual, "%s (%s)", stem.text,
             mark_of(pipeline, usual_mark(pipeline)).text);
    const bool is_named = pipeline->given_name && *pipeline->given_name;
    return starts_hash(pattern, pipeline) || text_fits(pattern, stem.text) ||
           (stem.is_guess && text_fits(pattern, usual)) ||
           (!is_named && text_fits(pattern, gtally_hash_name_of(pipeline).text)) ||
           fits_with_marks(pattern, &stem, pipeline);
}

/* Equal shaders in modules of different names make one row, which has neither name. */
bool gtally_pipeline_matches(const char *pattern, const gtally_pipeline_traits *pipeline)
{
    gtally_pipeline_traits shared = *pipeline;
    shared.facts[GTALLY_FACT_MODULE] = NULL;
    return name_fits(pattern, pipeline) || name_fits(pattern, &shared);
}

bool gtally_is_name_guessed(const gtally_pipeline_traits *pipeline)
{
    stem_text stem;
    make_stem(pipeline, &stem);
    return stem.is_guess;
}

bool gtally_label_name_matches(const char *pattern, const char *label)
{
    char stem[GTALLY_SHARED_LABEL_BYTES] = "", folded[sizeof stem],
         name[sizeof stem + sizeof " (#)"];
    gtally_share_label(stem, label);
    gtally_fold_numbers(memcpy(folded, stem, sizeof stem));
    snprintf(name, sizeof name, "%s (#)", stem);
    return *label &&
           (text_fits(pattern, stem) || text_fits(pattern, folded) || text_fits(pattern, name));
}
