#include "trend/run_list.h"

#include "run/run.h"
#include "util/error.h"
#include "util/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define RUN_SUFFIX ".gtally"
#define DIGITS "0123456789"

static gtally_status add_path(void *user_data, const char *path, gtally_error *error)
{
    gtally_run_list *list = user_data;
    const gtally_listed_run run = {.path = gtally_arena_text(&list->arena, path)};
    return run.path && GTALLY_APPEND(&list->runs, run) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    while (*a) {
        const size_t letters = strcspn(a, DIGITS);
        if (letters != strcspn(b, DIGITS) || memcmp(a, b, letters) != 0)
            return false;
        a += letters + strspn(a + letters, DIGITS);
        b += letters + strspn(b + letters, DIGITS);
    }
    return !*b;
}

static int by_date_and_name(const void *left, const void *right)
{
    const gtally_listed_run *a = left;
    const gtally_listed_run *b = right;
    const int by_date = strcmp(a->date, b->date);
    return by_date ? by_date : strverscmp(a->path, b->path);
}

/* A file that does not open has no date. Reading it reports why. */
static gtally_status sort_from(gtally_run_list *list, size_t first, bool by_date,
                               gtally_error *error)
{
    for (size_t i = first; i < list->runs.count; i++) {
        gtally_listed_run *listed = &list->runs.items[i];
        gtally_run *run = NULL;
        if (by_date && gtally_run_open(listed->path, &run, NULL) == GTALLY_ERROR_MEMORY)
            return GTALLY_FAIL_MEMORY(error);
        listed->date = run ? gtally_arena_text(&list->arena, gtally_run_describe(run)->date) : "";
        gtally_run_close(run);
        if (!listed->date)
            return GTALLY_FAIL_MEMORY(error);
    }
    qsort(list->runs.items + first, list->runs.count - first, sizeof *list->runs.items,
          by_date_and_name);
    return GTALLY_OK;
}

static gtally_status add_argument(gtally_run_list *list, const char *path, gtally_run_order order,
                                  gtally_error *error)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    const size_t first = list->runs.count;
    const gtally_status status = S_ISDIR(file.st_mode)
                                     ? gtally_visit_folder(path, RUN_SUFFIX, add_path, list, error)
                                     : GTALLY_OK;
    if (status != GTALLY_OK)
        return status;
    if (list->runs.count == first)
        return add_path(list, path, error);
    /* Old commits may have been recorded in any order, so numbers and dates in names come first. */
    bool is_numbered = true;
    for (size_t i = first + 1; i < list->runs.count; i++)
        is_numbered &=
            differ_only_in_numbers(list->runs.items[first].path, list->runs.items[i].path);
    return order == GTALLY_ORDER_GIVEN ? sort_from(list, first, !is_numbered, error) : GTALLY_OK;
}

/* runs/a1/run.gtally and runs/b2/run.gtally are a1 and b2. */
static void name_runs(gtally_run_list *list)
{
    const char *first = list->runs.items[0].path;
    const char *ending = strrchr(first, '/');
    size_t shared = strlen(first);
    for (size_t i = 1; i < list->runs.count; i++) {
        const char *path = list->runs.items[i].path;
        while (strncmp(path, first, shared) != 0)
            shared--;
        if (ending && (!strrchr(path, '/') || strcmp(strrchr(path, '/'), ending) != 0))
            ending = NULL;
    }
    while (shared && first[shared - 1] != '/')
        shared--;
    ending = ending ? ending : RUN_SUFFIX;
    for (size_t i = 0; i < list->runs.count; i++) {
        const char *name = list->runs.items[i].path + shared;
        size_t length = strlen(name);
        if (length > strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0)
            length -= strlen(ending);
        list->runs.items[i].name = gtally_arena_slice(&list->arena, name, length);
    }
}

gtally_status gtally_list_runs(const char *const *paths, size_t count, gtally_run_order order,
                               gtally_run_list *list, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < count; i++)
        status = add_argument(list, paths[i], order, error);
    if (status != GTALLY_OK)
        return status;
    if (list->runs.count < 2)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "a history needs two runs or more: name each, or a folder that has "
                           "their *" RUN_SUFFIX " files directly in it");
    name_runs(list);
    if (list->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    return order == GTALLY_ORDER_GIVEN ? GTALLY_OK
                                       : sort_from(list, 0, order == GTALLY_ORDER_DATE, error);
}

void gtally_run_list_release(gtally_run_list *list)
{
    free(list->runs.items);
    gtally_arena_release(&list->arena);
}
