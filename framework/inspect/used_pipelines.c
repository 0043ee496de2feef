#include "inspect/used_pipelines.h"

#include "records/inspection.h"
#include "run/import/pipelines.h"

#include <stdlib.h>
#include <string.h>

typedef struct shader_pair {
    uint64_t shader;
    size_t place;
} shader_pair;

/* The layer gives a label to each pipeline that runs, even outside all labels. */
static bool has_run(const gtally_gathered_pipeline *pipeline)
{
    bool found = false;
    for (const char *name = NULL; (name = gtally_next_fact(pipeline, name));)
        found |= gtally_pipeline_fact_named(name) == GTALLY_FACT_LABEL;
    return found;
}

static bool add_pipeline(gtally_used_pipelines *used, const gtally_gathered_pipeline *pipeline)
{
    gtally_hash_name hash_name;
    const gtally_key key = {{pipeline->hash}, gtally_stored_name(pipeline, &hash_name)};
    size_t *place = gtally_map_obtain(&used->places, key, sizeof *place);
    if (!place || !GTALLY_RESERVE(&used->all, 1))
        return false;
    if (!*place) {
        used->all.items[used->all.count++] = (gtally_pipeline_traits){
            pipeline->hash, pipeline->stages,
            .given_name = gtally_arena_text(&used->arena, gtally_given_name(pipeline))};
        *place = used->all.count;
    }
    for (const char *name = NULL; (name = gtally_next_fact(pipeline, name));) {
        const char *value = gtally_fact_value(name);
        gtally_traits_add(&used->all.items[*place - 1], name, value, &used->arena);
        if (strcmp(name, GTALLY_SHADER_FACT) != 0)
            continue;
        const shader_pair pair = {strtoull(value, NULL, 16), *place - 1};
        shader_pair *kept = gtally_map_obtain(
            &used->pairs, (gtally_key){.numbers = {pair.shader, pair.place}}, sizeof pair);
        if (!kept)
            return false;
        *kept = pair;
    }
    return !used->arena.failed;
}

static bool end_process(gtally_used_pipelines *used)
{
    bool has_memory = true;
    for (const gtally_gathered_pipeline *each = NULL;
         has_memory && (each = gtally_map_next(&used->gathered, each));)
        has_memory = !has_run(each) || add_pipeline(used, each);
    gtally_release_pipelines(&used->gathered);
    return has_memory;
}

bool gtally_used_pipelines_take(gtally_used_pipelines *used, const gtally_record *record)
{
    return record->type == GTALLY_RECORD_PROCESS
               ? end_process(used)
               : gtally_gather_pipeline_record(&used->gathered, record);
}

bool gtally_used_pipelines_finish(gtally_used_pipelines *used)
{
    if (!end_process(used) ||
        !gtally_name_pipelines(used->all.items, used->all.count, NULL, &used->arena))
        return false;
    for (const shader_pair *pair = NULL; (pair = gtally_map_next(&used->pairs, pair));) {
        gtally_shader_users *users =
            gtally_map_obtain(&used->users, (gtally_key){.numbers = {pair->shader}}, sizeof *users);
        if (!users)
            return false;
        const gtally_pipeline_traits *pipeline = &used->all.items[pair->place];
        if (!users->count++ || strcmp(pipeline->name, users->first->name) < 0)
            users->first = pipeline;
    }
    return true;
}

gtally_shader_users gtally_users_of(const gtally_used_pipelines *used, uint64_t key)
{
    const gtally_shader_users *users =
        gtally_map_find(&used->users, (gtally_key){.numbers = {key}});
    return users ? *users : (gtally_shader_users){0};
}

void gtally_used_pipelines_release(gtally_used_pipelines *used)
{
    gtally_release_pipelines(&used->gathered);
    gtally_map_clear(&used->places);
    gtally_map_clear(&used->pairs);
    gtally_map_clear(&used->users);
    free(used->all.items);
    gtally_arena_release(&used->arena);
}
