#include "run/import/shaders.h"

#include "run/import/pipelines.h"
#include "run/privacy/shader_source.h"
#include "util/json.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

const char *gtally_import_module(gtally_store *store, const gtally_module_record *record)
{
    if (record->spirv_bytes > record->head.bytes - sizeof *record)
        return "a shader is longer than its record";
    gtally_columns row = {
        .numbers = {record->hash}, .blob = record->spirv, .blob_bytes = record->spirv_bytes};
    /* Now, since rewriting so large a table at the end would need room, which may have run out. */
    void *stripped = NULL;
    if (!store->keeps_private)
        row.blob = stripped = gtally_without_source(record->spirv, &row.blob_bytes);
    if (!row.blob)
        gtally_store_lack_memory(store);
    gtally_store_intern(store, GTALLY_TABLE_SHADER_MODULES, (gtally_key){.numbers = {record->hash}},
                        &row);
    free(stripped);
    return NULL;
}

/* No pipeline has more, so a damaged file cannot make one grow without end. */
enum { MAX_STAGES = 4096 };

/* With independent sets, each library may know only some of them. */
static void link_sets(json_t *sets, const json_t *others)
{
    for (size_t i = 0; i < json_array_size(others); i++) {
        if (i == json_array_size(sets))
            json_array_append(sets, json_array_get(others, i));
        else if (json_is_null(json_array_get(sets, i)))
            json_array_set(sets, i, json_array_get(others, i));
    }
}

static void link_state(json_t *state, const json_t *of_library)
{
    static const char *const joined[] = {"dynamic_states", "stages", "library_parts", "ray_parts"};
    json_t *other = json_deep_copy(of_library);
    for (size_t i = 0; i < GTALLY_COUNT_OF(joined); i++) {
        json_t *own = json_object_get(state, joined[i]);
        if (json_array_size(own) < MAX_STAGES)
            json_array_extend(own, json_object_get(other, joined[i]));
    }
    link_sets(json_object_get(json_object_get(state, "layout"), "sets"),
              json_object_get(json_object_get(other, "layout"), "sets"));
    json_object_update_missing(state, other);
    json_decref(other);
}

static void link_libraries(json_t *description, const gtally_map *libraries)
{
    json_t *stages = json_object_get(description, "stages");
    const json_t *ids = json_object_get(description, "libraries");
    for (size_t i = 0; i < json_array_size(ids) && json_array_size(stages) < MAX_STAGES; i++) {
        json_t *const *library = gtally_map_find(
            libraries, (gtally_key){.numbers = {json_integer_value(json_array_get(ids, i))}});
        if (!library)
            continue;
        json_array_extend(stages, json_object_get(*library, "stages"));
        link_state(json_object_get(description, "state"), json_object_get(*library, "state"));
    }
    json_object_del(description, "libraries");
}

/* With its facts, since the run has those only of pipelines that ran. */
static void store_description(gtally_store *store, const gtally_gathered_pipeline *pipeline,
                              json_t *description)
{
    json_t *facts = json_object();
    for (const char *name = NULL; (name = gtally_next_fact(pipeline, name));) {
        const gtally_fact_kind fact = gtally_pipeline_fact_named(name);
        if (fact != GTALLY_FACT_COUNT && fact != GTALLY_FACT_LABEL)
            json_object_set_new(facts, name, gtally_json_text(gtally_fact_value(name)));
    }
    char *text = json_object_set_new(description, "facts", facts) == 0
                     ? json_dumps(description, JSON_COMPACT)
                     : NULL;
    gtally_hash_name hash_name;
    const char *name = gtally_stored_name(pipeline, &hash_name);
    if (text)
        gtally_store_intern(store, GTALLY_TABLE_SHADER_PIPELINES,
                            (gtally_key){{pipeline->hash}, name},
                            &(gtally_columns){.numbers = {pipeline->hash}, .texts = {name, text}});
    else
        gtally_store_lack_memory(store);
    free(text);
}

const char *gtally_import_description(gtally_store *store, const gtally_map *pipelines,
                                      gtally_map *libraries,
                                      const gtally_description_record *record)
{
    const gtally_gathered_pipeline *pipeline = gtally_gathered(pipelines, record->pipeline);
    if (!pipeline)
        return "shaders are described for a pipeline that no record defines";
    json_t *description = json_loads(record->text, 0, NULL);
    if (!json_is_object(description)) {
        json_decref(description);
        return "a pipeline's description is not JSON";
    }
    link_libraries(description, libraries);
    const bool is_library = json_is_true(json_object_get(description, "is_library"));
    if (is_library || json_object_del(description, "is_part") == 0) {
        json_t **library = gtally_map_obtain(libraries, (gtally_key){.numbers = {record->pipeline}},
                                             sizeof *library);
        if (!library)
            gtally_store_lack_memory(store);
        else if (!*library)
            *library = json_incref(description);
    }
    /* Shader objects are listed in the sets that ran, and otherwise one by one. */
    if (!is_library && !pipeline->gives_way &&
        (pipeline->is_used || !(pipeline->parts.count || pipeline->is_used_in_set)))
        store_description(store, pipeline, description);
    json_decref(description);
    return NULL;
}

void gtally_release_libraries(gtally_map *libraries)
{
    for (json_t **library = NULL; (library = gtally_map_next(libraries, library));)
        json_decref(*library);
    gtally_map_clear(libraries);
}
