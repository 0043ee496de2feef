/* A recording's pipelines. Names may follow the samples, and a pipeline's label is known only at
 * the end, so they are gathered first. */
#ifndef GTALLY_RUN_IMPORT_PIPELINES_H
#define GTALLY_RUN_IMPORT_PIPELINES_H

#include "records/pipeline_names.h"
#include "records/reader.h"
#include "run/store/store.h"

#include <string.h>

/* The map of them goes by the file's ids, and starts zeroed. */
typedef struct gtally_gathered_pipeline {
    uint64_t hash;
    uint64_t cached_hash; /* as GTALLY_CACHED_FACT; `hash` if it has none */
    uint32_t stages;
    char *given_name; /* by the program, or NULL */
    GTALLY_ARRAY(struct gtally_gathered_pipeline *)
    parts;                    /* of a set of shader objects; the first names it */
    GTALLY_ARRAY(char) facts; /* names and values by turns, each with its NUL */
    char label[GTALLY_SHARED_LABEL_BYTES];
    uint64_t label_change; /* the latest at which it ran */
    uint64_t samples;
    bool is_used, is_used_in_set;
    bool gives_way; /* to one with the same shaders and name, which ran more often */
    int64_t id;     /* in the run; 0 until it has joined that */
} gtally_gathered_pipeline;

/* Reads the file through, and rewinds it. */
void gtally_gather_pipelines(gtally_store *store, gtally_record_file *file, gtally_map *pipelines);

/* One step of that, for a pipeline's own records. False if memory ran out. */
bool gtally_gather_pipeline_record(gtally_map *pipelines, const gtally_record *record);

/* NULL if the file never defines it. */
gtally_gathered_pipeline *gtally_gathered(const gtally_map *pipelines, uint32_t pipeline);

/* The name by which a run stores it: the program's, or else that in `hash_name`. */
const char *gtally_stored_name(const gtally_gathered_pipeline *pipeline,
                               gtally_hash_name *hash_name);

/* The program's name for it, or NULL. */
const char *gtally_given_name(const gtally_gathered_pipeline *pipeline);

/* Its facts' names, from NULL to NULL. */
const char *gtally_next_fact(const gtally_gathered_pipeline *pipeline, const char *name);

/* For a name that gtally_next_fact gave. */
static inline const char *gtally_fact_value(const char *name)
{
    return name + strlen(name) + 1;
}

/* The run's id for the file's pipeline, which joins the run when it is first used. False if the
 * file never defines it. */
bool gtally_use_pipeline(gtally_store *store, const gtally_map *pipelines, uint32_t pipeline,
                         int64_t *id, bool *first_use);

void gtally_release_pipelines(gtally_map *pipelines);

#endif
