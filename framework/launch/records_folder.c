#include "launch/records_folder.h"

#include "records/reader.h"
#include "util/destination.h"
#include "util/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Gives an errno. */
static int try_writing(const char *folder)
{
    if (mkdir(folder, S_IRWXU) == 0)
        return rmdir(folder) == 0 ? 0 : errno;
    if (errno != EEXIST)
        return errno;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/.gputally-XXXXXX", folder) >= PATH_MAX)
        return ENAMETOOLONG;
    return mkdtemp(path) && rmdir(path) == 0 ? 0 : errno;
}

gtally_status gtally_records_folder_check(const char *folder, gtally_error *error)
{
    int cause = gtally_make_parents(folder);
    if (!cause)
        cause = try_writing(folder);
    if (!cause)
        return GTALLY_OK;
    return GTALLY_FAIL(error, cause == EACCES ? GTALLY_ERROR_PERMISSION : GTALLY_ERROR_IO,
                       "cannot write records in %s: %s; name another folder", folder,
                       strerror(cause));
}

typedef struct clearing {
    const char *folder;
    uint32_t pass;
    uint32_t pass_count;
    char *moved_to;
} clearing;

static bool is_of_another_pass(const clearing *self, const char *name)
{
    gtally_record_file file;
    const bool is_read = gtally_record_file_open(&file, self->folder, name);
    gtally_record_file_close(&file);
    return is_read && !file.header.rotating && file.header.pass != self->pass &&
           file.header.pass < self->pass_count;
}

static bool make_room(const clearing *self)
{
    for (unsigned number = 1;; number++) {
        snprintf(self->moved_to, PATH_MAX, "%s/earlier-%u", self->folder, number);
        if (mkdir(self->moved_to, S_IRWXU) == 0)
            return true;
        if (errno != EEXIST)
            return false;
    }
}

static bool move(const clearing *self, const char *name)
{
    if (!*self->moved_to && !make_room(self))
        return false;
    char from[PATH_MAX + NAME_MAX + 1];
    char to[PATH_MAX + NAME_MAX + 1];
    snprintf(from, sizeof from, "%s/%s", self->folder, name);
    snprintf(to, sizeof to, "%s/%s", self->moved_to, name);
    return rename(from, to) == 0;
}

/* Gives an errno. */
static int move_listed(const clearing *self, int (*list)(const char *, struct dirent ***))
{
    struct dirent **names = NULL;
    const int count = list(self->folder, &names);
    int cause = 0;
    for (int i = 0; i < count; i++) {
        if (!cause && !is_of_another_pass(self, names[i]->d_name) && !move(self, names[i]->d_name))
            cause = errno;
        free(names[i]);
    }
    free(names);
    return cause;
}

gtally_status gtally_records_folder_clear(const char *folder, uint32_t pass, uint32_t pass_count,
                                          char moved_to[PATH_MAX], gtally_error *error)
{
    moved_to[0] = '\0';
    const clearing self = {folder, pass, pass_count, moved_to};
    int cause = move_listed(&self, gtally_list_record_files);
    if (!cause)
        cause = move_listed(&self, gtally_list_zone_files);
    if (!cause)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                       "%s has an earlier run's records, which cannot be moved aside: %s; name "
                       "another folder",
                       folder, strerror(cause));
}
