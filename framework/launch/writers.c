#include "launch/writers.h"

#include "records/format.h"
#include "util/array.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static uint32_t count_unfinished(const char *path)
{
    uint32_t count = 0;
    writer each;
    for (DIR *folder = opendir(path); next_writer(folder, &each);)
        count += each.alive && !each.header.totals.window_closed;
    return count;
}

uint32_t gtally_writers_await(const char *path, uint64_t timeout_ns)
{
    const struct timespec pause = {.tv_nsec = 20 * GTALLY_NS_PER_MS};
    const uint64_t deadline_ns = gtally_monotonic_ns() + timeout_ns;
    uint32_t count;
    while ((count = count_unfinished(path)) > 0 && gtally_monotonic_ns() < deadline_ns)
        nanosleep(&pause, NULL);
    return count;
}

/* 0 if unknown. */
static pid_t parent_of(pid_t process)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", process);
    FILE *status = fopen(line, "re");
    if (!status)
        return 0;
    pid_t parent = 0;
    while (!parent && fgets(line, sizeof line, status)) {
        if (strncmp(line, "PPid:", strlen("PPid:")) == 0)
            parent = (pid_t)strtol(line + strlen("PPid:"), NULL, 10);
    }
    fclose(status);
    return parent;
}

/* A writer in a container numbers processes differently, so its id alone is not to be trusted. */
static bool descends_from(pid_t process, pid_t ancestor)
{
    do
        process = parent_of(process);
    while (process > 0 && process != ancestor);
    return process == ancestor;
}

void gtally_writers_signal(const char *path, pid_t program, int signal_number)
{
    /* The line of descent breaks when the program ends, and a wrapper that outlived its child would
     * go on to its next command. So find them first, and signal them last. */
    GTALLY_ARRAY(pid_t) descendants = {0};
    writer each;
    for (DIR *folder = opendir(path); next_writer(folder, &each);) {
        const pid_t process = (pid_t)each.header.pid;
        if (each.alive && descends_from(process, program) && !GTALLY_APPEND(&descendants, process))
            kill(process, signal_number);
    }
    kill(program, signal_number);
    for (size_t i = 0; i < descendants.count; i++)
        kill(descendants.items[i], signal_number);
    free(descendants.items);
}
