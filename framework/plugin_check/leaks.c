#include "plugin_check/leaks.h"

#include "plugin_check/verdicts.h"

#include <dirent.h>
#include <malloc.h>
#include <stdbool.h>

enum { FILES, THREADS, HEAP };

static size_t count_entries(const char *path)
{
    size_t count = 0;
    DIR *folder = opendir(path);
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

void gtally_leak_watch_note(gtally_leak_watch *watch)
{
    size_t *held = watch->held[watch->rounds++];
    held[FILES] = count_entries("/proc/self/fd");
    held[THREADS] = count_entries("/proc/self/task");
    const struct mallinfo2 heap = mallinfo2();
    held[HEAP] = heap.uordblks + heap.hblkhd;
}

gtally_status gtally_leak_watch_check(const gtally_leak_watch *watch, size_t least_bytes,
                                      const char *call, gtally_error *detail)
{
    static const char *const kinds[] = {
        [FILES] = "an open file", [THREADS] = "a thread", [HEAP] = "memory"};
    for (int kind = 0; kind < GTALLY_LEAK_KINDS; kind++) {
        const size_t step = kind == HEAP ? least_bytes : 1;
        bool grows = true;
        for (int round = 1; round < GTALLY_LEAK_ROUNDS; round++)
            grows &= watch->held[round][kind] >= watch->held[round - 1][kind] + step;
        if (grows)
            return GTALLY_FAULT(detail, "it leaks %s; free it in `%s`", kinds[kind], call);
    }
    return GTALLY_OK;
}
