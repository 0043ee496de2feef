/* Shader files, gathered into pipelines. */
#include "shader/input/file.h"

#include "shader/jobs.h"
#include "shader/stages.h"
#include "util/array.h"
#include "util/params.h"

#include <stdlib.h>

typedef struct loader {
    gtally_compiler inspector;
    gtally_arena arena;
} loader;

struct gtally_pipeline_list {
    GTALLY_ARRAY(gtally_pipeline) pipelines;
    gtally_arena arena;
    loader *loaders;
    uint32_t loader_count;
};

typedef struct loaded_file {
    const char *path;
    gtally_shader_file file;
    const char *problem;
    bool hangs_on;            /* its graphics stages join the pipeline of an earlier file */
    struct loaded_file *next; /* in the same pipeline */
} loaded_file;

typedef struct file_loading {
    gtally_pipeline_list *list;
    gtally_pipeline_files_params params;
    loaded_file *files;
    uint32_t count;
    const char *glslang;
} file_loading;

static void load_one(void *user_data, uint32_t job, uint32_t index)
{
    file_loading *all = user_data;
    loader *own = &all->list->loaders[job];
    loaded_file *file = &all->files[index];
    gtally_error error;
    if (gtally_load_shader_file(file->path, &all->params, &own->inspector, &own->arena, &file->file,
                                &error) != GTALLY_OK) {
        file->problem = gtally_arena_text(&own->arena, error.message);
        file->file.stage_count = 0;
    }
}

/* 0 if one of them occurs twice in the file: each is then a pipeline of its own. */
static uint32_t graphics_stages(const loaded_file *file)
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < file->file.stage_count; i++) {
        const uint32_t stage = file->file.stages[i].stage & GTALLY_GRAPHICS_STAGES;
        if (mask & stage)
            return 0;
        mask |= stage;
    }
    return mask;
}

static size_t stem_length(const char *path)
{
    const char *name = basename(path);
    return name - path + strcspn(name, ".");
}

static int compare_stems(const loaded_file *a, const loaded_file *b)
{
    const size_t length = stem_length(a->path);
    const size_t other = stem_length(b->path);
    return length != other ? (length > other) - (length < other) : memcmp(a->path, b->path, length);
}

static int compare_files(const void *left, const void *right)
{
    const loaded_file *a = *(loaded_file *const *)left;
    const loaded_file *b = *(loaded_file *const *)right;
    const int order = compare_stems(a, b);
    return order ? order : (a > b) - (a < b);
}

static void chain_graphics_files(file_loading *all)
{
    loaded_file **order = GTALLY_ARENA_NEW(&all->list->arena, loaded_file *, all->count);
    uint32_t count = 0;
    uint32_t seen = 0;
    bool by_stem = false;
    for (uint32_t i = 0; order && i < all->count; i++) {
        const uint32_t stages = graphics_stages(&all->files[i]);
        /* A file that failed may hold the stage that would have told them apart. */
        by_stem |= (seen & stages) || all->files[i].problem;
        seen |= stages;
        if (stages)
            order[count++] = &all->files[i];
    }
    if (by_stem && count)
        qsort(order, count, sizeof *order, compare_files);
    seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t stages = graphics_stages(order[i]);
        order[i]->hangs_on =
            i && !(seen & stages) && !(by_stem && compare_stems(order[i - 1], order[i]));
        if (order[i]->hangs_on)
            order[i - 1]->next = order[i];
        seen = order[i]->hangs_on ? seen | stages : stages;
    }
}

static void add_pipeline(file_loading *all, const loaded_file *file, const char *name,
                         const gtally_pipeline_stage *stages, uint32_t stage_count)
{
    gtally_pipeline_list *list = all->list;
    if (file->file.translated && !file->problem && !all->glslang)
        all->glslang = gtally_glslang_version(&list->arena);
    const gtally_pipeline pipeline = {
        .struct_size = sizeof pipeline,
        .flags = all->params.flags,
        .name = gtally_arena_text(&list->arena, name),
        .stages = stage_count ? gtally_arena_copy(&list->arena, stages, stage_count, sizeof *stages)
                              : NULL,
        .stage_count = stage_count,
        .front_end = file->file.translated ? all->glslang : NULL,
        .problem = file->problem};
    list->arena.failed |= !GTALLY_APPEND(&list->pipelines, pipeline);
}

static void add_graphics_pipeline(file_loading *all, const loaded_file *first)
{
    gtally_arena *arena = &all->list->arena;
    gtally_pipeline_stage stages[GTALLY_MAX_PARTS];
    uint32_t count = 0;
    const char *names = "";
    bool one_stem = true;
    for (const loaded_file *file = first; file && names; file = file->next) {
        names = gtally_arena_format(arena, "%s%s%s", names, *names ? "+" : "", file->path);
        one_stem &= compare_stems(first, file) == 0;
        for (uint32_t i = 0; i < file->file.stage_count; i++) {
            if (file->file.stages[i].stage & GTALLY_GRAPHICS_STAGES)
                stages[count++] = file->file.stages[i];
        }
    }
    if (first->next && one_stem)
        names = gtally_arena_slice(arena, first->path, stem_length(first->path));
    add_pipeline(all, first, names, stages, count);
}

static void add_pipelines_of(file_loading *all, const loaded_file *file)
{
    const uint32_t together = graphics_stages(file);
    if (file->problem)
        add_pipeline(all, file, file->path, NULL, 0);
    if (together && !file->hangs_on)
        add_graphics_pipeline(all, file);
    for (uint32_t i = 0; i < file->file.stage_count; i++) {
        const gtally_pipeline_stage *stage = &file->file.stages[i];
        if (!(stage->stage & together))
            add_pipeline(
                all, file,
                file->file.stage_count == 1
                    ? file->path
                    : gtally_arena_format(&all->list->arena, "%s:%s", file->path, stage->entry),
                stage, 1);
    }
}

static bool load_all(file_loading *all, const char *const *paths)
{
    gtally_pipeline_list *list = all->list;
    const uint32_t jobs = gtally_shader_job_count(all->params.jobs);
    list->loaders = GTALLY_ARENA_NEW(&list->arena, loader, jobs);
    all->files = GTALLY_ARENA_NEW(&list->arena, loaded_file, all->count);
    if (!list->loaders || !all->files)
        return false;
    for (; list->loader_count < jobs; list->loader_count++)
        list->loaders[list->loader_count].inspector.timeout_ms = all->params.timeout_ms;
    for (uint32_t i = 0; i < all->count; i++)
        all->files[i].path = paths[i];
    gtally_shader_jobs_run(jobs, all->count, load_one, all);
    for (uint32_t i = 0; i < jobs; i++) {
        gtally_compiler_stop(&list->loaders[i].inspector);
        list->arena.failed |= list->loaders[i].arena.failed;
    }
    chain_graphics_files(all);
    for (uint32_t i = 0; i < all->count && !list->arena.failed; i++)
        add_pipelines_of(all, &all->files[i]);
    return !list->arena.failed;
}

gtally_status gtally_pipeline_list_load(const char *const *paths, uint32_t count,
                                        const gtally_pipeline_files_params *params,
                                        gtally_pipeline_list **list, gtally_error *error)
{
    if (!list || (count && !paths))
        return GTALLY_FAIL_NULL(error);
    *list = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!paths[i])
            return GTALLY_FAIL_NULL(error);
    }
    file_loading all = {.count = count};
    const gtally_status status = GTALLY_READ_PARAMS(&all.params, params, error);
    if (status != GTALLY_OK)
        return status;
    if (all.params.stage && !gtally_stage_named(all.params.stage))
        return GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT,
            "'%s' is no stage; use comp, vert, tesc, tese, geom, task, mesh, frag, rgen, "
            "rint, rahit, rchit, rmiss or rcall",
            all.params.stage);
    all.list = calloc(1, sizeof *all.list);
    if (!all.list || !load_all(&all, paths)) {
        gtally_pipeline_list_destroy(all.list);
        return GTALLY_FAIL_MEMORY(error);
    }
    *list = all.list;
    return GTALLY_OK;
}

void gtally_pipeline_list_destroy(gtally_pipeline_list *list)
{
    if (!list)
        return;
    for (uint32_t i = 0; i < list->loader_count; i++)
        gtally_arena_release(&list->loaders[i].arena);
    free(list->pipelines.items);
    gtally_arena_release(&list->arena);
    free(list);
}

const gtally_pipeline *gtally_pipeline_list_items(const gtally_pipeline_list *list, uint32_t *count)
{
    if (count)
        *count = list ? list->pipelines.count : 0;
    return list ? list->pipelines.items : NULL;
}
