#include "run/import/shaders.h"

#include "run/import/pipelines.h"

#include <jansson.h>
#include <stdlib.h>

const char *gtally_import_module(gtally_store *store, const gtally_module_record *record)
{
    if (record->spirv_bytes > record->head.bytes - sizeof *record)
        return "a shader is longer than its record";
    gtally_store_intern(store, GTALLY_TABLE_SHADER_MODULES, (gtally_key){.numbers = {record->hash}},
                        &(gtally_columns){.numbers = {record->hash},
                                          .blob = record->spirv,
                                          .blob_bytes = record->spirv_bytes});
    return NULL;
}

/* No pipeline has more, so a damaged file cannot make one grow without end. */
enum { MAX_STAGES = 4096 };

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
        json_object_update_missing(json_object_get(description, "state"),
                                   json_object_get(*library, "state"));
    }
    json_object_del(description, "libraries");
}

const char *gtally_import_description(gtally_store *store, const gtally_map *pipelines,
                                      gtally_map *libraries,
                                      const gtally_description_record *record)
{
    gtally_pipeline_identity identity;
    if (!gtally_identify_pipeline(pipelines, record->pipeline, &identity))
        return "shaders are described for a pipeline that no record defines";
    json_t *description = json_loads(record->text, 0, NULL);
    if (!description)
        return "a pipeline's description is not JSON";
    link_libraries(description, libraries);
    char *text = NULL;
    json_t **library = NULL;
    if (!json_is_true(json_object_get(description, "is_library")))
        text = json_dumps(description, JSON_COMPACT);
    else
        library = gtally_map_obtain(libraries, (gtally_key){.numbers = {record->pipeline}},
                                    sizeof *library);
    if (text)
        gtally_store_intern(
            store, GTALLY_TABLE_SHADER_PIPELINES, (gtally_key){{identity.hash}, identity.name},
            &(gtally_columns){.numbers = {identity.hash}, .texts = {identity.name, text}});
    else if (!library)
        gtally_store_lack_memory(store);
    else if (!*library)
        *library = json_incref(description);
    free(text);
    json_decref(description);
    return NULL;
}

void gtally_release_libraries(gtally_map *libraries)
{
    for (json_t **library = NULL; (library = gtally_map_next(libraries, library));)
        json_decref(*library);
    gtally_map_clear(libraries);
}
