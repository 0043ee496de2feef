#include "run/import/pipelines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

typedef struct known_pipeline {
    uint64_t hash;
    uint32_t stages;
    char *name;
    int64_t id; /* 0 until it is used */
} known_pipeline;

static const char *stage_word(uint32_t stages)
{
    static const struct {
        uint32_t stage;
        const char *word;
    } words[] = {{VK_SHADER_STAGE_COMPUTE_BIT, "compute"},
                 {VK_SHADER_STAGE_RAYGEN_BIT_KHR, "rays"},
                 {VK_SHADER_STAGE_MESH_BIT_EXT, "mesh"},
                 {VK_SHADER_STAGE_ALL_GRAPHICS, "graphics"}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(words); i++) {
        if (stages & words[i].stage)
            return words[i].word;
    }
    return "pipeline";
}

static bool gather(gtally_map *pipelines, const gtally_record *record)
{
    if (record->type == GTALLY_RECORD_PIPELINE) {
        const gtally_pipeline_record *defined = (const void *)record;
        known_pipeline *known = gtally_map_obtain(
            pipelines, (gtally_key){.numbers = {defined->pipeline}}, sizeof *known);
        if (!known)
            return false;
        known->hash = defined->hash;
        known->stages = defined->stages;
    } else if (record->type == GTALLY_RECORD_PIPELINE_NAME) {
        const gtally_pipeline_name_record *named = (const void *)record;
        known_pipeline *known =
            gtally_map_find(pipelines, (gtally_key){.numbers = {named->pipeline}});
        if (!known)
            return true;
        free(known->name);
        known->name = strndup(named->text, GTALLY_MAX_NAME_BYTES);
        return known->name != NULL;
    }
    return true;
}

void gtally_gather_pipelines(gtally_store *store, gtally_record_file *file, gtally_map *pipelines)
{
    for (const gtally_record *record; (record = gtally_record_file_next(file));) {
        if (!gather(pipelines, record))
            gtally_store_lack_memory(store);
    }
    gtally_record_file_rewind(file);
}

static void identify(const known_pipeline *known, gtally_pipeline_identity *identity)
{
    identity->hash = known->hash;
    snprintf(identity->made_name, sizeof identity->made_name, "%s %08" PRIx64,
             stage_word(known->stages), known->hash >> 32);
    identity->name = known->name && *known->name ? known->name : identity->made_name;
}

bool gtally_identify_pipeline(const gtally_map *pipelines, uint32_t pipeline,
                              gtally_pipeline_identity *identity)
{
    const known_pipeline *known = gtally_map_find(pipelines, (gtally_key){.numbers = {pipeline}});
    if (known)
        identify(known, identity);
    return known;
}

static int64_t intern(gtally_store *store, const known_pipeline *known)
{
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, known->hash);
    gtally_pipeline_identity identity;
    identify(known, &identity);
    const bool named = identity.name != identity.made_name;
    return gtally_store_intern(
        store, GTALLY_TABLE_PIPELINES, (gtally_key){{known->hash}, identity.name},
        &(gtally_columns){.numbers = {known->stages, named}, .texts = {identity.name, hash}});
}

bool gtally_use_pipeline(gtally_store *store, const gtally_map *pipelines, uint32_t pipeline,
                         int64_t *id, bool *first_use)
{
    known_pipeline *known = gtally_map_find(pipelines, (gtally_key){.numbers = {pipeline}});
    if (!known)
        return false;
    *first_use = known->id == 0;
    if (*first_use)
        known->id = intern(store, known);
    *id = known->id;
    return true;
}

void gtally_release_pipelines(gtally_map *pipelines)
{
    for (known_pipeline *known = NULL; (known = gtally_map_next(pipelines, known));)
        free(known->name);
    gtally_map_clear(pipelines);
}
