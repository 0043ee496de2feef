#include "shader/input/paths.h"

#include "shader/input/names.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct finder {
    gtally_arena *arena;
    gtally_shader_paths *paths;
    uint32_t number; /* of the path that was given, from 1 */
} finder;

static void add(finder *self, gtally_shader_path one)
{
    struct stat folder = {0};
    const char *name =
        gtally_arena_format(self->arena, "%.*s.", (int)(basename(one.path) - one.path), one.path);
    if (name && stat(name, &folder) == 0) {
        one.device = folder.st_dev;
        one.folder = folder.st_ino;
    }
    one.path = gtally_arena_text(self->arena, one.path);
    self->arena->failed |= !one.path || !GTALLY_APPEND(self->paths, one);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A pattern of "**" and what follows it, for the end of a path. */
static bool matches_end(const char *pattern, const char *path)
{
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        if (fnmatch(pattern, end + (*end == '/'), FNM_PATHNAME | FNM_EXTMATCH) == 0)
            return true;
    }
    return false;
}

/* Those that `pattern` matches or, if that is NULL, that are named like shaders. Links to folders
 * are not followed, since they would give the same files twice. */
static void add_folder(finder *self, const char *folder, const char *pattern)
{
    char *roots[] = {*folder ? (char *)folder : ".", NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    self->arena->failed |= !tree;
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        const char *path = entry->fts_path + (!*folder && entry->fts_level ? strlen("./") : 0);
        struct stat file;
        if (entry->fts_level && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            add(self, (gtally_shader_path){path, .problem = gtally_arena_format(
                                                     self->arena, "cannot read the folder: %s",
                                                     strerror(entry->fts_errno))});
        else if ((pattern ? matches_end(pattern, path) : gtally_may_be_shader(path)) &&
                 (stat(path, &file) != 0 || S_ISREG(file.st_mode)))
            add(self, (gtally_shader_path){path, .found_in = pattern ? 0 : self->number});
    }
    if (tree)
        fts_close(tree);
}

static bool add_existing(finder *self, const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return false;
    if (S_ISDIR(about.st_mode))
        add_folder(self, path, NULL);
    else
        add(self, (gtally_shader_path){.path = path});
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* fnmatch has no braces, but "@(a|b)". NULL if memory ran out. */
static const char *extended_pattern(gtally_arena *arena, const char *pattern)
{
    char *result = GTALLY_ARENA_NEW(arena, char, 2 * strlen(pattern) + 1), *end = result;
    uint32_t depth = 0;
    for (const char *at = pattern; result && *at; at++) {
        if (*at == '{' && strchr(at, '}')) {
            end = stpcpy(end, "@(");
            depth++;
        } else if (depth && (*at == ',' || *at == '}')) {
            *end++ = *at == ',' ? '|' : ')';
            depth -= *at == '}';
        } else {
            if (*at == '\\' && at[1])
                *end++ = *at++;
            else if (strchr("(|)", *at))
                *end++ = '\\';
            *end++ = *at;
        }
    }
    return result;
}

static void add_glob(finder *self, const char *pattern)
{
    const char *deep = strstr(pattern, "**/");
    const char *start =
        deep ? gtally_arena_slice(self->arena, pattern, (size_t)(deep - pattern)) : pattern;
    const char *rest = extended_pattern(self->arena, deep ? deep + strlen("**/") : "");
    if (!start || !rest)
        return;
    glob_t found = {0};
    if (deep == pattern)
        add_folder(self, "", rest);
    else
        self->arena->failed |= glob(start, GLOB_BRACE | GLOB_NOSORT, NULL, &found) == GLOB_NOSPACE;
    /* glob's own order is that of the locale. */
    if (found.gl_pathc)
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_paths);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (deep)
            add_folder(self, found.gl_pathv[i], rest);
        else
            add_existing(self, found.gl_pathv[i]);
    }
    globfree(&found);
}

/* A part may have a plus of its own, so each ends at the first that makes it a file. */
static bool add_joined(finder *self, const char *given)
{
    const size_t before = self->paths->count;
    const char *joined = gtally_arena_text(self->arena, given), *start = given;
    for (const char *end = given; *end;) {
        end = strchrnul(end + 1, '+');
        const char *part = gtally_arena_slice(self->arena, start, (size_t)(end - start));
        struct stat about;
        if (part && stat(part, &about) == 0 && !S_ISDIR(about.st_mode)) {
            add(self, (gtally_shader_path){.path = part, .joined = joined});
            start = end + (*end == '+');
        }
    }
    if (*start && self->paths->count > before)
        add(self, (gtally_shader_path){.path = start, .joined = joined});
    return self->paths->count > before;
}

static void add_given(finder *self, const char *given)
{
    const size_t before = self->paths->count;
    const char *problem = NULL;
    if (add_existing(self, given)) {
        problem = "this folder has no shaders, such as a.spv, a.frag, a.hlsl, a.slang or a.foz";
    } else if (strpbrk(given, "*?[{")) {
        add_glob(self, given);
        problem = "no file matches it";
    } else if (add_joined(self, given)) {
        return;
    }
    if (self->paths->count == before)
        add(self, (gtally_shader_path){.path = given, .problem = problem});
}

int gtally_compare_folders(const gtally_shader_path *a, const gtally_shader_path *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->folder > b->folder) - (a->folder < b->folder);
}

static int compare_files(const gtally_shader_path *a, const gtally_shader_path *b)
{
    const int order = gtally_compare_folders(a, b);
    return order       ? order
           : a->folder ? strcmp(basename(a->path), basename(b->path))
                       : strcmp(a->path, b->path);
}

static int compare_places(const void *left, const void *right)
{
    const gtally_shader_path *a = *(gtally_shader_path *const *)left;
    const gtally_shader_path *b = *(gtally_shader_path *const *)right;
    const int order = compare_files(a, b);
    return order ? order : (a > b) - (a < b);
}

static void drop_repeats(gtally_arena *arena, gtally_shader_paths *paths)
{
    gtally_shader_path **order = GTALLY_ARENA_NEW(arena, gtally_shader_path *, paths->count);
    if (!order)
        return;
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++) {
        if (!paths->items[i].joined && !paths->items[i].problem)
            order[count++] = &paths->items[i];
    }
    qsort(order, count, sizeof *order, compare_places);
    while (count-- > 1) {
        if (compare_files(order[count - 1], order[count]) == 0)
            order[count]->path = NULL;
    }
    count = 0;
    for (size_t i = 0; i < paths->count; i++) {
        if (paths->items[i].path)
            paths->items[count++] = paths->items[i];
    }
    paths->count = count;
}

void gtally_find_shader_paths(const char *const *given, uint32_t count, gtally_arena *arena,
                              gtally_shader_paths *paths)
{
    for (uint32_t i = 0; i < count && !arena->failed; i++)
        add_given(&(finder){arena, paths, i + 1}, given[i]);
    if (!arena->failed)
        drop_repeats(arena, paths);
}
