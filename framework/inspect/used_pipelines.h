/* The pipelines that an inspected program ran, with the names that a measurement gives them. */
#ifndef GTALLY_INSPECT_USED_PIPELINES_H
#define GTALLY_INSPECT_USED_PIPELINES_H

#include "records/format.h"
#include "records/pipeline_names.h"
#include "run/store/map.h"

/* Zeroed, it is empty. */
typedef struct gtally_used_pipelines {
    gtally_map gathered; /* of the present process */
    gtally_map places;   /* in `all`, from 1, by hash and stored name */
    gtally_map pairs;    /* of a shader and a place */
    gtally_map users;    /* by shader */
    GTALLY_ARRAY(gtally_pipeline_traits) all;
    gtally_arena arena;
} gtally_used_pipelines;

/* Takes each of the answers' records in order, and then is finished. False if memory ran out. */
bool gtally_used_pipelines_take(gtally_used_pipelines *used, const gtally_record *record);
bool gtally_used_pipelines_finish(gtally_used_pipelines *used);

/* The pipelines in which a shader was counted. */
typedef struct gtally_shader_users {
    uint32_t count;
    const gtally_pipeline_traits *first; /* by name; NULL if there is none */
} gtally_shader_users;

/* `key` is the shader's record's. The result lasts until the release. */
gtally_shader_users gtally_users_of(const gtally_used_pipelines *used, uint64_t key);

void gtally_used_pipelines_release(gtally_used_pipelines *used);

#endif
