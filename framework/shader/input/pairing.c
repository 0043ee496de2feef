#include "shader/input/pairing.h"

#include "shader/reflect.h"

#include <stdlib.h>
#include <string.h>

#define MESH_STAGES (VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT)

typedef struct shader_order {
    gtally_file_shader **items;
    size_t count;
} shader_order;

/* Without the word that names its stage. */
static size_t stem_length(const gtally_file_shader *shader)
{
    const gtally_shader_name *name = &shader->file->name;
    const bool is_hinted = name->hinted_stage && name->hinted_stage->stage == shader->stage.stage &&
                           shader->file->shader_count == 1;
    return is_hinted ? name->unhinted_length : name->stem_length;
}

static int compare_stems(const gtally_file_shader *a, const gtally_file_shader *b)
{
    const gtally_shader_path *one = &a->file->where, *other = &b->file->where;
    if (one->joined || other->joined)
        return ((uintptr_t)one->joined > (uintptr_t)other->joined) -
               ((uintptr_t)one->joined < (uintptr_t)other->joined);
    const size_t length = stem_length(a), other_length = stem_length(b);
    const int order = gtally_compare_folders(one, other);
    if (order || length != other_length)
        return order ? order : (length > other_length) - (length < other_length);
    return memcmp(basename(one->path), basename(other->path), length);
}

static int compare_names(const gtally_file_shader *a, const gtally_file_shader *b)
{
    const int order = compare_stems(a, b);
    return order || a->file->where.joined ? order
                                          : strcmp(a->file->name.dialect, b->file->name.dialect);
}

/* By name, then in the order in which stages run, then as they were given. */
static int compare_shaders(const void *left, const void *right)
{
    const gtally_file_shader *a = *(gtally_file_shader *const *)left;
    const gtally_file_shader *b = *(gtally_file_shader *const *)right;
    const gtally_stage_info *stage = gtally_stage_of(a->stage.stage),
                            *other = gtally_stage_of(b->stage.stage);
    const int order = compare_names(a, b);
    if (order || stage != other)
        return order ? order : (stage > other) - (stage < other);
    return a->file != b->file ? (a->file > b->file) - (a->file < b->file) : (a > b) - (a < b);
}

static shader_order sort_shaders(gtally_shader_file *files, size_t count, gtally_arena *arena)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most += files[i].shader_count;
    shader_order order = {GTALLY_ARENA_NEW(arena, gtally_file_shader *, most), 0};
    if (!order.items)
        return order;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < files[i].shader_count; k++) {
            if (!files[i].shaders[k].is_left_out)
                order.items[order.count++] = &files[i].shaders[k];
        }
    }
    qsort(order.items, order.count, sizeof *order.items, compare_shaders);
    return order;
}

/* Those from `first` on that `compare` cannot tell from it. */
static shader_order run_from(shader_order all, size_t first,
                             int (*compare)(const gtally_file_shader *, const gtally_file_shader *))
{
    shader_order run = {all.items + first, 1};
    while (first + run.count < all.count && compare(run.items[0], run.items[run.count]) == 0)
        run.count++;
    return run;
}

static bool is_only_one_of_its_stage(const gtally_file_shader *shader)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < shader->file->shader_count; i++)
        count += shader->file->shaders[i].stage.stage == shader->stage.stage;
    return count == 1;
}

/* a.frag.spv may be of a.frag or of a.frag.hlsl, but a.frag.hlsl.spv only of the second. */
static bool is_made_of(const gtally_file_shader *module, const gtally_file_shader *source)
{
    const char *dialect = module->file->name.dialect;
    return module->stage.stage == source->stage.stage &&
           source->file->source.language != GTALLY_LANGUAGE_SPIRV &&
           (!*dialect || strcmp(dialect, source->file->name.dialect) == 0) &&
           (strcmp(module->stage.entry, source->stage.entry) == 0 ||
            is_only_one_of_its_stage(source));
}

/* A source of its own dialect comes first in the run, and is the likeliest. */
static gtally_file_shader *source_of(const gtally_file_shader *module, shader_order run)
{
    if (module->file->source.language != GTALLY_LANGUAGE_SPIRV || module->file->where.joined)
        return NULL;
    for (size_t i = 0; i < run.count; i++) {
        if (!run.items[i]->is_left_out && is_made_of(module, run.items[i]))
            return run.items[i];
    }
    return NULL;
}

void gtally_leave_out_doubles(gtally_shader_file *files, size_t count, bool prefers_source,
                              gtally_arena *arena, gtally_input_notes *notes)
{
    const shader_order all = sort_shaders(files, count, arena);
    const char *used = NULL, *unused = NULL;
    size_t doubles = 0;
    for (size_t first = 0; first < all.count;) {
        const shader_order run = run_from(all, first, compare_stems);
        for (size_t i = 0; i < run.count; i++) {
            gtally_file_shader *module = run.items[i], *source = source_of(module, run);
            if (!source)
                continue;
            gtally_file_shader *left = prefers_source ? module : source;
            left->is_left_out = true;
            if (!doubles++) {
                used = (prefers_source ? source : module)->file->where.path;
                unused = left->file->where.path;
            }
        }
        first += run.count;
    }
    const char *others =
        doubles > 1 ? gtally_arena_format(arena, ", and likewise for %zu more", doubles - 1) : "";
    if (doubles && others)
        arena->failed |= !GTALLY_APPEND(
            notes, gtally_arena_format(arena, "%s and %s are one shader: the first is profiled%s",
                                       used, unused, others));
}

static gtally_status reflect(const gtally_file_shader *shader, shader_stage *stage)
{
    *stage = (shader_stage){.info = gtally_stage_of(shader->stage.stage),
                            .entry = shader->stage.entry,
                            .code = {shader->stage.spirv, shader->stage.spirv_bytes}};
    return gtally_reflect_stage(stage, NULL);
}

/* Whether `next` can join the pipeline that starts with `first`. One that cannot be read fails
 * later, with its own message. */
static gtally_status check_fit(const gtally_file_shader *first, const gtally_file_shader *next,
                               gtally_error *error)
{
    shader_stage before, after;
    gtally_status status = GTALLY_OK;
    const bool is_readable = reflect(next, &after) == GTALLY_OK;
    for (const gtally_file_shader *at = first; at && is_readable && status == GTALLY_OK;
         at = at->next) {
        if (reflect(at, &before) == GTALLY_OK)
            status = gtally_check_bindings(&before, &after, error);
        if (status == GTALLY_OK && !at->next)
            status = gtally_check_interface(&before, &after, error);
        free(before.bindings.items);
    }
    free(after.bindings.items);
    return status;
}

static const char *own_name(const gtally_file_shader *shader, gtally_arena *arena)
{
    const gtally_shader_file *file = shader->file;
    return file->shader_count == 1
               ? file->where.path
               : gtally_arena_format(arena, "%s:%s", file->where.path, shader->stage.entry);
}

static const char *name_pipeline(const gtally_file_shader *first, const char *dialect,
                                 gtally_arena *arena)
{
    const gtally_shader_path *where = &first->file->where;
    const char *paths = where->path;
    for (const gtally_file_shader *at = first; at->next && paths; at = at->next) {
        if (at->next->file != at->file)
            paths = gtally_arena_format(arena, "%s+%s", paths, at->next->file->where.path);
    }
    if (!first->next)
        return own_name(first, arena);
    if (paths == where->path || where->joined || !stem_length(first))
        return paths;
    const int length = (int)(basename(where->path) - where->path + stem_length(first));
    return gtally_arena_format(arena, "%.*s%s", length, where->path, dialect);
}

typedef struct stage_pairer {
    bool checked;
    gtally_arena *arena;
    gtally_input_notes *notes;
} stage_pairer;

static bool may_follow(const stage_pairer *self, const gtally_file_shader *first,
                       const gtally_file_shader *last, const gtally_file_shader *next)
{
    const uint32_t before = last->stage.stage, after = next->stage.stage;
    if (next->file->where.joined)
        return true;
    if (after & MESH_STAGES && !(before & MESH_STAGES))
        return false;
    gtally_error error;
    if (!self->checked || check_fit(first, next, &error) == GTALLY_OK)
        return true;
    const char *note = gtally_arena_format(self->arena, "%s and %s are profiled apart, since %s",
                                           own_name(last, self->arena), own_name(next, self->arena),
                                           error.message);
    self->arena->failed |= !GTALLY_APPEND(self->notes, note);
    return false;
}

/* A stage that occurs twice joins no other: which of the two goes with them is not known. */
static bool stays_alone(shader_order run, size_t index)
{
    const gtally_file_shader *shader = run.items[index];
    const uint32_t stage = shader->stage.stage;
    const bool is_repeated = (index && run.items[index - 1]->stage.stage == stage) ||
                             (index + 1 < run.count && run.items[index + 1]->stage.stage == stage);
    return shader->problem || is_repeated || !(stage & GTALLY_GRAPHICS_STAGES);
}

static void pair_run(const stage_pairer *self, shader_order run, const char *dialect)
{
    gtally_file_shader *first = NULL, *last = NULL;
    for (size_t i = 0; i < run.count && !self->arena->failed; i++) {
        gtally_file_shader *shader = run.items[i];
        if (stays_alone(run, i)) {
            shader->pipeline = own_name(shader, self->arena);
            continue;
        }
        if (first && may_follow(self, first, last, shader))
            last->next = shader;
        else
            first = shader;
        last = shader;
        first->pipeline = name_pipeline(first, dialect, self->arena);
    }
}

void gtally_pair_shaders(gtally_shader_file *files, size_t count, bool checked, gtally_arena *arena,
                         gtally_input_notes *notes)
{
    const shader_order all = sort_shaders(files, count, arena);
    for (size_t first = 0; first < all.count;) {
        const shader_order run = run_from(all, first, compare_names);
        const bool is_taken = first && compare_stems(all.items[first - 1], run.items[0]) == 0;
        pair_run(&(stage_pairer){checked, arena, notes}, run,
                 is_taken ? run.items[0]->file->name.dialect : "");
        first += run.count;
    }
}
