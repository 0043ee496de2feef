/* The stem and the marks that one pipeline's name can be made of. Any thread. */
#ifndef GTALLY_RECORDS_NAME_PARTS_H
#define GTALLY_RECORDS_NAME_PARTS_H

#include "records/format.h"
#include "records/pipeline_names.h"

enum {
    GTALLY_MARK_BYTES = 128,
    GTALLY_MOST_MARKS = 3, /* in one name */
    GTALLY_MOST_MARK_KINDS = 70,
    GTALLY_HASH_DIGITS = 16
};

typedef struct gtally_stem_text {
    char text[GTALLY_MAX_NAME_BYTES];
    bool is_guess; /* nobody called the pipeline that, so its workgroup or target is shown too */
} gtally_stem_text;

typedef struct gtally_mark_text {
    char text[GTALLY_MARK_BYTES]; /* "" if the pipeline has no such mark */
} gtally_mark_text;

/* One word of a fact: the one at `place`, or the one that starts as `like` does, up to its '='. */
typedef struct gtally_mark_kind {
    gtally_fact_kind fact;
    int place;
    const char *like;
} gtally_mark_kind;

typedef struct gtally_hash_text {
    char digits[GTALLY_HASH_DIGITS + 1];
} gtally_hash_text;

static inline const char *gtally_fact_of(const gtally_pipeline_traits *pipeline,
                                         gtally_fact_kind fact)
{
    return pipeline->facts[fact] ? pipeline->facts[fact] : "";
}

void gtally_make_stem(const gtally_pipeline_traits *pipeline, gtally_stem_text *stem);
gtally_mark_text gtally_mark_of(const gtally_pipeline_traits *pipeline, gtally_mark_kind kind);
gtally_hash_text gtally_hash_text_of(const gtally_pipeline_traits *pipeline);

/* The mark that goes with every guessed stem. */
gtally_mark_kind gtally_usual_mark(const gtally_pipeline_traits *pipeline);

size_t gtally_count_qualifiers(const gtally_pipeline_traits *pipeline);

/* Gives how many it has. The most telling is first, and the size last. */
size_t gtally_list_marks(const gtally_pipeline_traits *pipeline, gtally_mark_kind *kinds);

#endif
