/* Whether a pattern matches a name that a pipeline can have, whatever others there are. */
#include "records/name_parts.h"
#include "util/patterns.h"

#include <stdio.h>
#include <string.h>

/* Fewer are too often a word. */
enum { LEAST_HASH_DIGITS = 4 };

static bool starts_hash(const char *digits, const gtally_pipeline_traits *pipeline)
{
    const size_t length = strlen(digits);
    return length >= LEAST_HASH_DIGITS &&
           strncmp(digits, gtally_hash_text_of(pipeline).digits, length) == 0;
}

static bool has_mark(const char *pattern, const gtally_pipeline_traits *pipeline)
{
    if (*pattern == '#')
        return starts_hash(pattern + 1, pipeline);
    gtally_mark_kind kinds[GTALLY_MOST_MARK_KINDS];
    const size_t count = gtally_list_marks(pipeline, kinds);
    for (size_t i = 0; i < count; i++) {
        const gtally_mark_text mark = gtally_mark_of(pipeline, kinds[i]);
        if (*mark.text && gtally_text_matches(pattern, mark.text, 0))
            return true;
    }
    return false;
}

/* For a pattern of the form "STEM (MARK ...)". */
static bool fits_with_marks(const char *pattern, const gtally_stem_text *stem,
                            const gtally_pipeline_traits *pipeline)
{
    char copy[GTALLY_MAX_NAME_BYTES + (GTALLY_MOST_MARKS + 1) * GTALLY_MARK_BYTES];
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
    return may_be_label || gtally_text_matches(copy, stem->text, 0);
}

static bool name_fits(const char *pattern, const gtally_pipeline_traits *pipeline)
{
    gtally_stem_text stem;
    gtally_make_stem(pipeline, &stem);
    char usual[sizeof stem.text + GTALLY_MARK_BYTES + sizeof " ()"];
    snprintf(usual, sizeof usual, "%s (%s)", stem.text,
             gtally_mark_of(pipeline, gtally_usual_mark(pipeline)).text);
    const bool is_named = pipeline->given_name && *pipeline->given_name;
    return starts_hash(pattern, pipeline) || gtally_text_matches(pattern, stem.text, 0) ||
           (stem.is_guess && gtally_text_matches(pattern, usual, 0)) ||
           (!is_named && gtally_text_matches(pattern, gtally_hash_name_of(pipeline).text, 0)) ||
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
    gtally_stem_text stem;
    gtally_make_stem(pipeline, &stem);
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
           (gtally_text_matches(pattern, stem, 0) || gtally_text_matches(pattern, folded, 0) ||
            gtally_text_matches(pattern, name, 0));
}
