/* The names by which every command shows pipelines. Any thread.
 *
 * A name is a stem, and then in parentheses the marks that tell its pipeline from others of that
 * stem: "blur.comp (32x1x1 RADIUS=4)". Each mark is true of the pipeline whatever else ran, so a
 * layer can tell whether a name is a pipeline's before it has seen the others. */
#ifndef GTALLY_RECORDS_PIPELINE_NAMES_H
#define GTALLY_RECORDS_PIPELINE_NAMES_H

#include "records/pipeline_facts.h"
#include "util/arena.h"

typedef struct gtally_pipeline_traits {
    uint64_t hash;
    uint32_t stages;                      /* VkShaderStageFlags */
    const char *given_name;               /* by the program; NULL or "" if it gave none */
    const char *facts[GTALLY_FACT_COUNT]; /* NULL or "" where unknown */
    const char *name;                     /* the result */
} gtally_pipeline_traits;

/* Takes in one value of a fact. A pipeline may have several, as when its shaders draw to two
 * targets. False if memory ran out. */
bool gtally_traits_add(gtally_pipeline_traits *traits, const char *fact, const char *value,
                       gtally_arena *arena);

/* Gives each a name that none of the others has. `pattern` is the one by which they were chosen, or
 * NULL. False if memory ran out. */
bool gtally_name_pipelines(gtally_pipeline_traits *pipelines, size_t count, const char *pattern,
                           gtally_arena *arena);

/* Whether a shell pattern matches a name that the pipeline can have, or is the start of its hash.
 */
bool gtally_pipeline_matches(const char *pattern, const gtally_pipeline_traits *pipeline);

/* Whether a label would take the place of its stem; and whether a pattern matches such a name. */
bool gtally_is_name_guessed(const gtally_pipeline_traits *pipeline);
bool gtally_label_name_matches(const char *pattern, const char *label);

/* Its kind and the start of its hash, as a run stores one that the program has not named. */
typedef struct gtally_hash_name {
    char text[24];
} gtally_hash_name;

gtally_hash_name gtally_hash_name_of(const gtally_pipeline_traits *pipeline);

#endif
