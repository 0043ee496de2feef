#include "launch/watch/mappings.h"

#include "launch/watch/proc.h"
#include "records/format.h"
#include "records/handover.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* By its name, which is random: in a sandbox the same path may be another folder. */
static bool is_in_folder(const char *name, const char *folder)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

static void take_file(const char *path, const char *folder, gtally_mappings *mappings)
{
    const char *name = strrchr(path, '/') + 1;
    mappings->drivers |= gtally_driver_of_file(name);
    mappings->drivers_at_work |= gtally_driver_at_work_in(name);
    gtally_other_apis_take_file(&mappings->others, path);
    mappings->has_loader |= fnmatch("libvulkan.so*", name, 0) == 0;
    mappings->has_layer |= fnmatch("libVkLayer_gputally*", name, 0) == 0;
    mappings->has_handover |= fnmatch(GTALLY_HANDOVER_PATH "*", path, 0) == 0;
    if (fnmatch("*" GTALLY_RECORDS_SUFFIX, name, 0) == 0 && is_in_folder(name, folder))
        snprintf(mappings->records, sizeof mappings->records, "%s", name);
}

bool gtally_mappings_read(pid_t process, const char *folder, gtally_mappings *mappings)
{
    FILE *maps = fopen(gtally_proc_path_of(process, "maps").text, "re");
    if (!maps)
        return false;
    gtally_mappings found = {0};
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, maps) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        const char *path = strchr(line, '/');
        if (path)
            take_file(path, folder, &found);
    }
    free(line);
    fclose(maps);
    /* The list of one that is ending stops short, with no error. */
    gtally_proc_status status;
    const bool is_whole = gtally_proc_status_read(process, &status) && status.mapped_kib;
    if (is_whole)
        *mappings = found;
    errno = ESRCH;
    return is_whole;
}
