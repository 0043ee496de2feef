/* Shader files, gathered into pipelines. */
#include "shader/input/fossilize/pipelines.h"
#include "shader/input/pairing.h"
#include "shader/jobs.h"
#include "util/params.h"

#include <stdlib.h>

struct gtally_pipeline_list {
    gtally_pipeline_array pipelines;
    gtally_input_notes notes;
    gtally_arena arena;
    gtally_arena *arenas; /* one for each job */
    uint32_t job_count;
};

typedef struct file_loading {
    gtally_pipeline_list *list;
    gtally_pipeline_files_params params;
    gtally_shader_file *files;
    uint32_t count;
    const char *versions[GTALLY_TRANSLATOR_COUNT];
} file_loading;

static void read_one(void *user_data, uint32_t job, uint32_t index)
{
    const file_loading *all = user_data;
    gtally_read_shader_file(&all->files[index], &all->params, &all->list->arenas[job]);
}

static void translate_one(void *user_data, uint32_t job, uint32_t index)
{
    const file_loading *all = user_data;
    gtally_translate_shader_file(&all->files[index], &all->params, &all->list->arenas[job]);
}

static bool for_each_file(file_loading *all, gtally_shader_job_work work)
{
    gtally_pipeline_list *list = all->list;
    gtally_shader_jobs_run(list->job_count, all->count, work, all);
    for (uint32_t i = 0; i < list->job_count; i++)
        list->arena.failed |= list->arenas[i].failed;
    return !list->arena.failed;
}

static void add(const file_loading *all, gtally_pipeline pipeline)
{
    pipeline.struct_size = sizeof pipeline;
    pipeline.flags = all->params.flags;
    all->list->arena.failed |= !GTALLY_APPEND(&all->list->pipelines, pipeline);
}

/* NULL, for the tools that the modules name, unless one compiler of ours made them all. */
static const char *front_end_of(file_loading *all, const gtally_file_shader *first)
{
    for (const gtally_file_shader *at = first; at; at = at->next) {
        if (at->file->source.language == GTALLY_LANGUAGE_SPIRV ||
            at->translator != first->translator)
            return NULL;
    }
    const char **version = &all->versions[first->translator];
    if (!*version)
        *version = gtally_translator_version(first->translator, &all->list->arena);
    return *version;
}

static void add_pipeline(file_loading *all, const gtally_file_shader *first)
{
    if (first->problem) {
        add(all, (gtally_pipeline){.name = first->pipeline, .problem = first->problem});
        return;
    }
    uint32_t count = 0;
    for (const gtally_file_shader *at = first; at; at = at->next)
        count++;
    gtally_pipeline_stage *stages =
        GTALLY_ARENA_NEW(&all->list->arena, gtally_pipeline_stage, count);
    count = 0;
    for (const gtally_file_shader *at = first; stages && at; at = at->next)
        stages[count++] = at->stage;
    add(all, (gtally_pipeline){.name = first->pipeline,
                               .stages = stages,
                               .stage_count = count,
                               .front_end = front_end_of(all, first)});
}

static bool is_database(const gtally_shader_file *file)
{
    return file->source.language == GTALLY_LANGUAGE_FOSSILIZE;
}

/* They are read as one, since a pipeline's modules may be in another. */
static void add_databases(const file_loading *all)
{
    gtally_pipeline_list *list = all->list;
    const char **paths = GTALLY_ARENA_NEW(&list->arena, const char *, all->count);
    uint32_t count = 0;
    for (uint32_t i = 0; paths && i < all->count; i++) {
        if (is_database(&all->files[i]))
            paths[count++] = all->files[i].where.path;
    }
    if (count)
        gtally_read_fossilize(paths, count, &list->arena, &list->pipelines, &list->notes);
}

static void add_pipelines(file_loading *all, const char *const *given)
{
    uint32_t database_count = 0;
    bool has_any = false; /* in the folder that is being gone through */
    for (uint32_t i = 0; i < all->count; i++) {
        const gtally_shader_file *file = &all->files[i];
        if (file->problem)
            add(all, (gtally_pipeline){.name = file->where.path, .problem = file->problem});
        for (uint32_t k = 0; k < file->shader_count; k++) {
            if (file->shaders[k].pipeline)
                add_pipeline(all, &file->shaders[k]);
        }
        if (is_database(file) && !database_count++)
            add_databases(all);
        has_any |= file->problem || file->shader_count || is_database(file);
        const uint32_t folder = file->where.found_in;
        if (i + 1 < all->count && file[1].where.found_in == folder)
            continue;
        if (folder && !has_any)
            add(all,
                (gtally_pipeline){.name = gtally_arena_text(&all->list->arena, given[folder - 1]),
                                  .problem = "no file in this folder has such an entry point"});
        has_any = false;
    }
}

/* One whose entry point a macro makes would otherwise go missing without a word. */
static void note_passed_over(const file_loading *all)
{
    const char *first = NULL;
    uint32_t count = 0;
    for (const gtally_shader_file *file = all->files; file < all->files + all->count; file++) {
        if (!file->problem && !file->shader_count && !is_database(file) && !count++)
            first = file->where.path;
    }
    gtally_arena *arena = &all->list->arena;
    const char *others =
        count > 1 ? gtally_arena_format(arena, ", and likewise %u more", count - 1) : "";
    if (count && others)
        arena->failed |=
            !GTALLY_APPEND(&all->list->notes,
                           gtally_arena_format(arena, "%s is left out for want of an entry point%s",
                                               first, others));
}

static bool find_files(file_loading *all, const char *const *given, uint32_t count)
{
    gtally_arena *arena = &all->list->arena;
    gtally_shader_paths paths = {0};
    gtally_find_shader_paths(given, count, arena, &paths);
    all->files = GTALLY_ARENA_NEW(arena, gtally_shader_file, paths.count);
    for (; all->files && all->count < paths.count; all->count++)
        all->files[all->count].where = paths.items[all->count];
    free(paths.items);
    return !arena->failed;
}

static bool load_all(file_loading *all, const char *const *given, uint32_t count)
{
    gtally_pipeline_list *list = all->list;
    const uint32_t jobs = gtally_shader_job_count(all->params.jobs);
    list->arenas = GTALLY_ARENA_NEW(&list->arena, gtally_arena, jobs);
    list->job_count = list->arenas ? jobs : 0;
    if (!find_files(all, given, count) || !for_each_file(all, read_one))
        return false;
    note_passed_over(all);
    const bool has_defines = all->params.defines && *all->params.defines;
    gtally_leave_out_doubles(all->files, all->count, has_defines, &list->arena, &list->notes);
    if (!for_each_file(all, translate_one))
        return false;
    gtally_pair_shaders(all->files, all->count, !(all->params.flags & GTALLY_PIPELINE_UNCHECKED),
                        &list->arena, &list->notes);
    if (!list->arena.failed)
        add_pipelines(all, given);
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
    file_loading all = {0};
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
    if (!all.list || !load_all(&all, paths, count)) {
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
    for (uint32_t i = 0; i < list->job_count; i++)
        gtally_arena_release(&list->arenas[i]);
    free(list->pipelines.items);
    free(list->notes.items);
    gtally_arena_release(&list->arena);
    free(list);
}

const gtally_pipeline *gtally_pipeline_list_items(const gtally_pipeline_list *list, uint32_t *count)
{
    if (count)
        *count = list ? list->pipelines.count : 0;
    return list ? list->pipelines.items : NULL;
}

const char *gtally_pipeline_list_note(const gtally_pipeline_list *list, uint32_t index)
{
    return list && index < list->notes.count ? list->notes.items[index] : NULL;
}
