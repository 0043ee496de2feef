#include "launch/capture/read_position.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t position_of(pid_t process, const char *descriptor)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text, "/proc/%d/fdinfo/%s", process, descriptor);
    FILE *info = fopen(text, "re");
    if (!info)
        return 0;
    const uint64_t position = fgets(text, sizeof text, info) && strncmp(text, "pos:", 4) == 0
                                  ? strtoull(text + 4, NULL, 10)
                                  : 0;
    fclose(info);
    return position;
}

uint64_t gtally_read_position(pid_t process, const char *path)
{
    char name[64];
    snprintf(name, sizeof name, "/proc/%d/fd", process);
    struct stat wanted;
    DIR *folder = stat(path, &wanted) == 0 ? opendir(name) : NULL;
    if (!folder)
        return 0;
    uint64_t position = 0;
    for (const struct dirent *entry; !position && (entry = readdir(folder));) {
        struct stat each;
        if (fstatat(dirfd(folder), entry->d_name, &each, 0) == 0 && each.st_dev == wanted.st_dev &&
            each.st_ino == wanted.st_ino)
            position = position_of(process, entry->d_name);
    }
    closedir(folder);
    return position;
}
