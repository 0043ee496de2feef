#include "records/pipeline_names.h"

#include "records/name_parts.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_HASH_DIGITS = 6 };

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

typedef struct draft {
    gtally_pipeline_traits *pipeline;
    const char *stem;
    bool is_guess;
    const char *marks; /* each with a space after it */
    int mark_count;
    int hash_digits;
    const char *key; /* what drafts are sorted by */
    gtally_mark_text trial;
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
static size_t try_mark(draft **drafts, size_t count, gtally_mark_kind kind)
{
    for (size_t i = 0; i < count; i++) {
        drafts[i]->trial = gtally_mark_of(drafts[i]->pipeline, kind);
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

static void tell_apart(draft **drafts, size_t count, gtally_arena *arena);

/* Sorts by a qualifier, which some may lack. False if they are all alike in it. */
static bool try_qualifier(draft **drafts, size_t count, gtally_mark_kind kind)
{
    for (size_t i = 0; i < count; i++) {
        drafts[i]->trial = gtally_mark_of(drafts[i]->pipeline, kind);
        drafts[i]->key = drafts[i]->trial.text;
    }
    qsort(drafts, count, sizeof *drafts, by_key);
    return count_alike(drafts, count) < count;
}

/* Their plugin has put the most telling first, so the first that differs is taken. One that lacks
 * it gets its hash, since its name would be true of the others too. */
static bool tell_apart_by_qualifier(draft **drafts, size_t count, gtally_arena *arena)
{
    const draft *fullest = drafts[0];
    for (size_t i = 1; i < count; i++) {
        if (gtally_count_qualifiers(drafts[i]->pipeline) >
            gtally_count_qualifiers(fullest->pipeline))
            fullest = drafts[i];
    }
    if (!gtally_count_qualifiers(fullest->pipeline) || drafts[0]->mark_count == GTALLY_MOST_MARKS)
        return false;
    gtally_mark_kind kinds[GTALLY_MOST_MARK_KINDS];
    const size_t kind_count = gtally_list_marks(fullest->pipeline, kinds);
    size_t tried = 0;
    while (tried < kind_count && !try_qualifier(drafts, count, kinds[tried]))
        tried++;
    if (tried == kind_count)
        return false;
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = count_alike(drafts + i, count - i);
        const bool has_it = *drafts[i]->key;
        for (size_t j = i; j < i + alike; j++) {
            if (has_it)
                adopt_trial(drafts[j], arena);
            else
                drafts[j]->hash_digits = SHORT_HASH_DIGITS;
        }
        if (has_it)
            tell_apart(drafts + i, alike, arena);
    }
    return true;
}

/* For drafts that read the same so far. It calls itself no deeper than GTALLY_MOST_MARKS. */
static void tell_apart(draft **drafts, size_t count, gtally_arena *arena)
{
    if (count < 2 || tell_apart_by_qualifier(drafts, count, arena))
        return;
    gtally_mark_kind kinds[GTALLY_MOST_MARK_KINDS];
    const size_t kind_count = drafts[0]->mark_count < GTALLY_MOST_MARKS
                                  ? gtally_list_marks(drafts[0]->pipeline, kinds)
                                  : 0;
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

static bool has_word(const char *words, const char *word, size_t length)
{
    for (const char *at = words; (at = memmem(at, strlen(at), word, length)); at++) {
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    }
    return false;
}

static bool has_marks_of(const draft *other, const draft *each)
{
    const char *qualifiers = gtally_fact_of(other->pipeline, GTALLY_FACT_QUALIFIERS);
    for (const char *mark = each->marks; *mark; mark += strcspn(mark, " ") + 1) {
        if (!has_word(qualifiers, mark, strcspn(mark, " ")))
            return false;
    }
    return true;
}

/* A mark does not say which qualifier it is, so "copy (float)" is true of a copy from float and of
 * one to it. This compares every pair, and so leaves out a stem with very many. */
static void hash_ambiguous(draft **drafts, size_t count)
{
    enum { MOST_COMPARED = 1024 };
    for (size_t i = 0; count <= MOST_COMPARED && i < count; i++) {
        draft *each = drafts[i];
        const bool is_qualified = *gtally_fact_of(each->pipeline, GTALLY_FACT_QUALIFIERS);
        for (size_t j = 0; is_qualified && !each->hash_digits && j < count; j++) {
            if (j != i && has_marks_of(drafts[j], each))
                each->hash_digits = SHORT_HASH_DIGITS;
        }
    }
}

/* For drafts of one stem. */
static void add_marks(draft **drafts, size_t count, gtally_arena *arena)
{
    for (size_t i = 0; i < count; i++) {
        draft *each = drafts[i];
        each->trial = each->is_guess
                          ? gtally_mark_of(each->pipeline, gtally_usual_mark(each->pipeline))
                          : (gtally_mark_text){""};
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

/* A label takes the place of a guess, unless most pipelines share it and were not chosen by it. A
 * layer cannot know it when the pipeline is bound, so the hash goes with it. */
static void adopt_labels(draft **drafts, size_t count, const char *pattern)
{
    for (size_t i = 0; i < count; i++)
        drafts[i]->key = gtally_fact_of(drafts[i]->pipeline, GTALLY_FACT_LABEL);
    qsort(drafts, count, sizeof *drafts, by_key);
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = count_alike(drafts + i, count - i);
        const char *label = drafts[i]->key;
        if (!*label || strcmp(label, GTALLY_SEVERAL_LABELS) == 0 ||
            (alike > 1 && 2 * alike > count && !(pattern && fnmatch(pattern, label, 0) == 0)))
            continue;
        for (size_t j = i; j < i + alike; j++) {
            if (drafts[j]->is_guess)
                *drafts[j] = (draft){drafts[j]->pipeline, label, .marks = "",
                                     .hash_digits = SHORT_HASH_DIGITS};
        }
    }
}

static const char *spell(const draft *each, gtally_arena *arena)
{
    if (each->hash_digits)
        return gtally_arena_format(arena, "%s (%s#%.*s)", each->stem, each->marks,
                                   each->hash_digits, gtally_hash_text_of(each->pipeline).digits);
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
                const bool is_whole = twin->hash_digits == GTALLY_HASH_DIGITS;
                twin->hash_digits = GTALLY_HASH_DIGITS;
                twin->key = is_whole ? gtally_arena_format(arena, "%s %zu", twin->key, j - i + 1)
                                     : spell(twin, arena);
            }
        }
    }
}

static draft start_draft(gtally_pipeline_traits *pipeline, gtally_arena *arena)
{
    gtally_stem_text stem;
    gtally_make_stem(pipeline, &stem);
    const bool says_nothing = stem.is_guess && !strchr(stem.text, ' ') &&
                              !*gtally_mark_of(pipeline, gtally_usual_mark(pipeline)).text;
    return (draft){
        pipeline,
        gtally_arena_text(arena, says_nothing ? gtally_hash_name_of(pipeline).text : stem.text),
        stem.is_guess, .marks = ""};
}

bool gtally_name_pipelines(gtally_pipeline_traits *pipelines, size_t count, const char *pattern,
                           gtally_arena *arena)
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
            hash_ambiguous(drafts + i, alike);
        }
        adopt_labels(drafts, count, pattern);
        spell_all(drafts, count, &scratch);
    }
    for (size_t i = 0; !scratch.failed && i < count; i++)
        pipelines[i].name = gtally_arena_text(arena, all[i].key);
    const bool failed = scratch.failed || arena->failed;
    gtally_arena_release(&scratch);
    return !failed;
}
