#include "util/paths.h"

#include "util/error.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

static char own_file[PATH_MAX];

/* At load time, because a library may be known by a relative name that a later chdir would break.
 */
__attribute__((constructor)) static void find_own_file(void)
{
    Dl_info info;
    struct link_map *map = NULL;
    if (!dladdr1(own_file, &info, (void **)&map, RTLD_DL_LINKMAP))
        return;
    /* A program that is started as an argument of the dynamic loader has that as its exe. */
    const char *program = getauxval(AT_BASE) ? "/proc/self/exe" : (char *)getauxval(AT_EXECFN);
    if (!realpath(map->l_name[0] ? map->l_name : program, own_file))
        own_file[0] = '\0';
}

gtally_status gtally_installed_path(const char *relative, char **path, gtally_error *error)
{
    *path = NULL;
    if (!own_file[0]) /* a statically linked program's own constructor may come first */
        find_own_file();
    const char *name = strrchr(own_file, '/');
    if (!name)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot tell where gputally is installed; check that /proc is mounted");
    const char *folder = memrchr(own_file, '/', (size_t)(name - own_file));
    if (asprintf(path, "%.*s/%s", folder ? (int)(folder - own_file) : 0, own_file, relative) < 0) {
        *path = NULL;
        return GTALLY_FAIL_MEMORY(error);
    }
    return GTALLY_OK;
}

static int compare_entries(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool is_wanted(const char *name, const char *suffix)
{
    const size_t length = strlen(name);
    return name[0] != '.' && length > strlen(suffix) &&
           strcmp(name + length - strlen(suffix), suffix) == 0;
}

gtally_status gtally_visit_folder(const char *folder, const char *suffix, gtally_file_visitor visit,
                                  void *user_data, gtally_error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, compare_entries);
    if (count < 0) {
        const gtally_status status = errno == ENOENT ? GTALLY_ERROR_NOT_FOUND : GTALLY_ERROR_IO;
        return GTALLY_FAIL(error, status, "cannot read the folder %s: %s", folder, strerror(errno));
    }
    gtally_status status = GTALLY_OK;
    for (int i = 0; i < count; i++) {
        if (status == GTALLY_OK && is_wanted(entries[i]->d_name, suffix)) {
            char *path = NULL;
            if (asprintf(&path, "%s/%s", folder, entries[i]->d_name) < 0) {
                status = GTALLY_FAIL_MEMORY(error);
            } else {
                status = visit(user_data, path, error);
                free(path);
            }
        }
        free(entries[i]);
    }
    free(entries);
    return status;
}
