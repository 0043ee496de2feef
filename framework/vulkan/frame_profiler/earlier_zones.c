#include "vulkan/frame_profiler/earlier_zones.h"

#include "records/reader.h"
#include "vulkan/frame_profiler/guard.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    char *file; /* NULL if there is none */
    size_t bytes;
    uint64_t frame_count;
    pid_t owner;
    struct stat run;
} earlier;

static void map_zone_file(const char *folder, const char *name)
{
    gtally_record_file file;
    struct stat facts;
    if (gtally_record_file_open(&file, folder, name) && fstat(fileno(file.stream), &facts) == 0) {
        earlier.bytes = (size_t)facts.st_size;
        void *mapped = mmap(NULL, earlier.bytes, PROT_READ, MAP_PRIVATE, fileno(file.stream), 0);
        earlier.file = mapped == MAP_FAILED ? NULL : mapped;
    }
    gtally_record_file_close(&file);
}

void gtally_earlier_zones_keep(const char *run_path, const char *folder, uint64_t frame_count)
{
    if (earlier.file)
        munmap(earlier.file, earlier.bytes);
    earlier.file = NULL;
    if (stat(run_path, &earlier.run) != 0 || !S_ISREG(earlier.run.st_mode))
        return;
    earlier.frame_count = frame_count;
    earlier.owner = getpid();
    struct dirent **names = NULL;
    const int count = gtally_list_zone_files(folder, &names);
    if (count > 0)
        map_zone_file(folder, names[0]->d_name);
    for (int i = 0; i < count; i++)
        free(names[i]);
    free(names);
    if (!earlier.file)
        gtally_profiler_warn("cannot keep the run's zones for a later start; give that another "
                             "run_path, or it will replace them");
}

static bool is_earlier_run(const char *path)
{
    struct stat now;
    return earlier.file && earlier.owner == getpid() && stat(path, &now) == 0 &&
           now.st_dev == earlier.run.st_dev && now.st_ino == earlier.run.st_ino &&
           now.st_mtim.tv_sec == earlier.run.st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == earlier.run.st_mtim.tv_nsec;
}

uint64_t gtally_earlier_zones_restore(const char *run_path, gtally_record_writer *writer)
{
    if (!is_earlier_run(run_path))
        return 0;
    for (size_t at = sizeof(gtally_records_header); at + sizeof(gtally_record) <= earlier.bytes;) {
        const gtally_record *record = (const gtally_record *)(earlier.file + at);
        if (record->bytes < sizeof *record || record->bytes > earlier.bytes - at)
            break;
        void *copy = record->type == GTALLY_RECORD_PROCESS
                         ? NULL
                         : gtally_record_writer_add(writer, record->type, record->bytes);
        if (copy)
            memcpy(copy, record, record->bytes);
        at += record->bytes;
    }
    gtally_record_writer_flush(writer);
    return earlier.frame_count;
}
