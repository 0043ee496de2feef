/* A recording's pipelines. Names may follow the samples, so they are gathered first. */
#ifndef GTALLY_RUN_IMPORT_PIPELINES_H
#define GTALLY_RUN_IMPORT_PIPELINES_H

#include "records/reader.h"
#include "run/store/store.h"

/* Reads the file through, and rewinds it. */
void gtally_gather_pipelines(gtally_store *store, gtally_record_file *file, gtally_map *pipelines);

/* The run's id for the file's pipeline, which joins the run when it is first used. False if the
 * file never defines it. */
bool gtally_use_pipeline(gtally_store *store, const gtally_map *pipelines, uint32_t pipeline,
                         int64_t *id, bool *first_use);

/* What tells a pipeline from the run's others. */
typedef struct gtally_pipeline_identity {
    uint64_t hash;
    const char *name; /* the program's, or `made_name` */
    char made_name[32];
} gtally_pipeline_identity;

/* False if the file never defines it. */
bool gtally_identify_pipeline(const gtally_map *pipelines, uint32_t pipeline,
                              gtally_pipeline_identity *identity);

void gtally_release_pipelines(gtally_map *pipelines);

#endif
