#include "launch/writers.h"

#include "records/format.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct writer {
    gtally_records_header header; /* zeroed if it is not written yet */
    bool alive;
} writer;

static bool next_writer(DIR *folder, writer *found)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (fnmatch("*" GTALLY_RECORDS_SUFFIX, entry->d_name, 0) != 0)
            continue;
        const int file = openat(dirfd(folder), entry->d_name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file < 0)
            continue;
        /* A writer locks its file before it writes the header. Trying the lock any earlier could
         * take it from under the writer. */
        if (read(file, &found->header, sizeof found->header) == sizeof found->header)
            found->alive = flock(file, LOCK_SH | LOCK_NB) != 0;
        else
            *found = (writer){0};
        close(file);
        return true;
    }
    if (folder)
        closedir(folder);
    return false;
}

uint32_t gtally_writers_count_unfinished(const char *path)
{
    uint32_t count = 0;
    writer each;
    for (DIR *folder = opendir(path); next_writer(folder, &each);)
        count += each.alive && !each.header.totals.window_closed;
    return count;
}

bool gtally_writers_used_driver(const char *path, uint32_t driver_id)
{
    uint32_t drivers = 0;
    writer each;
    for (DIR *folder = opendir(path); next_writer(folder, &each);)
        drivers |= each.header.drivers;
    return drivers & gtally_driver_bit(driver_id);
}
