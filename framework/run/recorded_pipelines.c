#include "run/recorded_pipelines.h"

#include "records/executables.h"
#include "records/pipeline_description.h"
#include "records/pipeline_names.h"
#include "run/rows.h"
#include "run/shaders.h"
#include "run/store/map.h"
#include "util/array.h"
#include "util/error.h"
#include "util/json.h"
#include "util/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct ranked {
    gtally_pipeline pipeline;
    gtally_pipeline_cost cost;
    size_t arrival;
    gtally_pipeline_traits traits;
    const gtally_adapter_info *adapter; /* NULL if it has no statistics */
} ranked;

typedef struct pipeline_loader {
    gtally_run *run;
    gtally_arena *arena;
    gtally_map modules; /* by hash */
    gtally_map costs;   /* by hash and stored name */
    gtally_map names;   /* likewise, of those that ran */
    GTALLY_ARRAY(ranked) found;
} pipeline_loader;

static const gtally_pipeline_cost never_ran = {.time_ns.missing = GTALLY_MISSING_NOT_APPLICABLE,
                                               .time_share.missing = GTALLY_MISSING_NOT_APPLICABLE};

static gtally_value time_of(const pipeline_loader *load, const gtally_row *row)
{
    const gtally_plan *plan = gtally_run_plan(load->run, row->work.plan);
    for (uint32_t i = 0; i < gtally_plan_counter_count(plan); i++) {
        if (gtally_same_name(gtally_plan_counter(plan, i)->name, "gpu.time"))
            return row->values[i];
    }
    return (gtally_value){.missing = GTALLY_MISSING_NOT_SAMPLED};
}

/* A pipeline that ran on several adapters goes by the one where it took longest. */
static gtally_status add_cost(void *user_data, const gtally_row *row, gtally_error *error)
{
    pipeline_loader *load = user_data;
    const gtally_run_pipeline *pipeline = gtally_run_pipeline_at(load->run, row->work.pipeline);
    if (!row->work.pipeline)
        return GTALLY_OK;
    gtally_pipeline_cost *cost = gtally_map_obtain(
        &load->costs, (gtally_key){{strtoull(pipeline->hash, NULL, 16)}, pipeline->stored_name},
        sizeof *cost);
    if (!cost)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_value time = time_of(load, row);
    if (!cost->events || time.number > cost->time_ns.number)
        *cost = (gtally_pipeline_cost){time, row->time_share, .events = row->work.events};
    return GTALLY_OK;
}

static gtally_status add_module(void *user_data, const gtally_kept_module *module,
                                gtally_error *error)
{
    pipeline_loader *load = user_data;
    gtally_kept_module *kept =
        gtally_map_obtain(&load->modules, (gtally_key){.numbers = {module->hash}}, sizeof *kept);
    if (kept && module->bytes)
        *kept = (gtally_kept_module){
            module->hash, gtally_arena_copy(load->arena, module->spirv, module->bytes, 1),
            module->bytes};
    return kept ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static void read_stages(const pipeline_loader *load, const json_t *list, gtally_pipeline *pipeline)
{
    gtally_pipeline_stage *stages =
        GTALLY_ARENA_NEW(load->arena, gtally_pipeline_stage, json_array_size(list));
    pipeline->stages = stages;
    for (size_t i = 0; stages && i < json_array_size(list); i++) {
        const json_t *described = json_array_get(list, i);
        const char *hash = gtally_json_string(described, "module");
        const gtally_kept_module *module = gtally_map_find(
            &load->modules, (gtally_key){.numbers = {hash ? strtoull(hash, NULL, 16) : 0}});
        gtally_pipeline_stage *stage = &stages[pipeline->stage_count++];
        *stage = gtally_stage_from_json(described, load->arena);
        stage->spirv = module ? module->spirv : NULL;
        stage->spirv_bytes = module ? module->bytes : 0;
        if (!module)
            pipeline->problem =
                "the run lacks its SPIR-V, which was too large or which the program "
                "never gave; record with the program's shader cache turned off";
    }
}

static void read_traits(const pipeline_loader *load, const gtally_kept_pipeline *kept,
                        json_t *facts, ranked *made)
{
    made->traits.hash = kept->hash;
    for (uint32_t i = 0; i < made->pipeline.stage_count; i++)
        made->traits.stages |= made->pipeline.stages[i].stage;
    if (strcmp(kept->name, gtally_hash_name_of(&made->traits).text) != 0)
        made->traits.given_name = made->pipeline.name;
    const char *name;
    json_t *value;
    json_object_foreach (facts, name, value) {
        if (json_is_string(value))
            gtally_traits_add(&made->traits, name, json_string_value(value), load->arena);
    }
}

static const gtally_adapter_info *adapter_of(const gtally_run *run, const json_t *state)
{
    for (uint32_t i = 0; i < gtally_run_describe(run)->plan_count; i++) {
        const gtally_adapter_info *adapter = gtally_plan_adapter(gtally_run_plan(run, i));
        if (gtally_is_recording_adapter(json_object_get(state, "adapter"), adapter))
            return adapter;
    }
    return NULL;
}

static gtally_status add_pipeline(void *user_data, const gtally_kept_pipeline *kept,
                                  gtally_error *error)
{
    pipeline_loader *load = user_data;
    const gtally_pipeline_cost *cost =
        gtally_map_obtain(&load->costs, (gtally_key){{kept->hash}, kept->name}, sizeof *cost);
    if (!cost)
        return GTALLY_FAIL_MEMORY(error);
    /* A driver has taken these, and programs do ship SPIR-V that is not quite valid. */
    ranked made = {.pipeline = {.struct_size = sizeof made.pipeline,
                                .flags = GTALLY_PIPELINE_UNCHECKED,
                                .name = gtally_arena_text(load->arena, kept->name)},
                   .cost = cost->events ? *cost : never_ran,
                   .arrival = load->found.count};
    made.cost.hash = kept->hash;
    json_t *description = json_loads(kept->description, 0, NULL);
    read_stages(load, json_object_get(description, "stages"), &made.pipeline);
    read_traits(load, kept, json_object_get(description, "facts"), &made);
    made.adapter = adapter_of(load->run, json_object_get(description, "state"));
    char *state = json_dumps(json_object_get(description, "state"), JSON_COMPACT);
    made.pipeline.state = gtally_arena_text(load->arena, state);
    if (!description)
        made.pipeline.problem = "its description in the run is damaged; record it again";
    free(state);
    json_decref(description);
    return GTALLY_APPEND(&load->found, made) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static const char **name_in_run(pipeline_loader *load, uint64_t hash, const char *stored_name)
{
    return gtally_map_obtain(&load->names, (gtally_key){{hash}, stored_name}, sizeof(char *));
}

/* Those that ran have their names already. The rest are named among all. */
static bool name_all(pipeline_loader *load)
{
    const gtally_run_pipeline *used;
    for (uint32_t i = 1; (used = gtally_run_pipeline_at(load->run, i)); i++) {
        const char **name = name_in_run(load, strtoull(used->hash, NULL, 16), used->stored_name);
        if (!name)
            return false;
        *name = gtally_arena_text(load->arena, used->name);
    }
    const size_t count = load->found.count;
    gtally_pipeline_traits *all = GTALLY_ARENA_NEW(load->arena, gtally_pipeline_traits, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = load->found.items[i].traits;
    if (load->arena->failed ||
        !gtally_name_pipelines(all, count, gtally_run_describe(load->run)->chosen_pipelines,
                               load->arena))
        return false;
    for (size_t i = 0; i < count; i++) {
        gtally_pipeline *pipeline = &load->found.items[i].pipeline;
        const char **name = name_in_run(load, all[i].hash, pipeline->name);
        if (!name)
            return false;
        pipeline->name = *name ? *name : all[i].name;
    }
    return true;
}

static double weight_of(const ranked *pipeline)
{
    const gtally_value time = pipeline->cost.time_ns;
    if (!pipeline->cost.events)
        return -2;
    return time.missing && !(time.quality & GTALLY_PARTIAL) ? -1 : time.number;
}

static int compare_ranks(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    if (weight_of(a) != weight_of(b))
        return weight_of(a) > weight_of(b) ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static gtally_status rank(pipeline_loader *load, bool timed, gtally_recorded_pipelines *recorded,
                          gtally_error *error)
{
    const size_t count = load->found.count;
    if (!count)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "%s holds no shaders: only a Vulkan program's run has them, if "
                           "'gputally record' makes it without --no-shaders",
                           gtally_run_describe(load->run)->name);
    qsort(load->found.items, count, sizeof *load->found.items, compare_ranks);
    recorded->pipelines = GTALLY_ARENA_NEW(load->arena, gtally_pipeline, count);
    gtally_pipeline_cost *costs = GTALLY_ARENA_NEW(load->arena, gtally_pipeline_cost, count);
    if (load->arena->failed)
        return GTALLY_FAIL_MEMORY(error);
    for (; recorded->count < count; recorded->count++) {
        recorded->pipelines[recorded->count] = load->found.items[recorded->count].pipeline;
        costs[recorded->count] = load->found.items[recorded->count].cost;
        if (!recorded->adapter)
            recorded->adapter = load->found.items[recorded->count].adapter;
    }
    recorded->costs = timed ? costs : NULL;
    return GTALLY_OK;
}

gtally_status gtally_load_recorded_pipelines(gtally_run *run, gtally_recorded_pipelines *recorded,
                                             gtally_error *error)
{
    pipeline_loader load = {.run = run, .arena = &recorded->arena};
    const bool timed = gtally_tells_pipelines_apart(gtally_run_describe(run)->sampling);
    gtally_status status = timed ? gtally_run_rows(run, &(gtally_query){.by = GTALLY_BY_PIPELINE},
                                                   add_cost, &load, error)
                                 : GTALLY_OK;
    if (status == GTALLY_OK)
        status = gtally_run_kept_shaders(
            run, &(gtally_kept_visitor){add_module, add_pipeline, &load}, error);
    if (status == GTALLY_OK)
        status = name_all(&load) ? rank(&load, timed, recorded, error) : GTALLY_FAIL_MEMORY(error);
    gtally_map_clear(&load.modules);
    gtally_map_clear(&load.costs);
    gtally_map_clear(&load.names);
    free(load.found.items);
    return status;
}
