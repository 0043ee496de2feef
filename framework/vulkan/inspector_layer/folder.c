#include "vulkan/inspector_layer/folder.h"

#include "records/inspection.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char *gtally_folder_path(void)
{
    return secure_getenv(GTALLY_ENV_TOOL_FOLDER);
}

int gtally_folder_open(const char *name, int flags)
{
    const char *folder = gtally_folder_path();
    if (!folder)
        return -1;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

const void *gtally_folder_map(const char *name, size_t least_bytes)
{
    const int file = gtally_folder_open(name, O_RDONLY);
    if (file < 0)
        return NULL;
    struct stat facts;
    const void *bytes = MAP_FAILED;
    if (fstat(file, &facts) == 0 && (size_t)facts.st_size >= least_bytes)
        bytes = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return bytes == MAP_FAILED ? NULL : bytes;
}
