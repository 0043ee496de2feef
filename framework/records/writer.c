#include "records/writer.h"

#include "util/array.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <linux/magic.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { BUFFER_BYTES = 256 << 10, MAX_COMMAND_LINE_BYTES = 4096, RECORD_ALIGNMENT = 8 };

struct gtally_record_writer {
    int file;
    uint64_t file_bytes;
    bool failed;
    GTALLY_ARRAY(char) buffer;
    pthread_mutex_t totals_lock;
    gtally_records_totals totals;
    gtally_records_header *mapped; /* the file's own, or NULL */
};

/* With the lock held. It overwrites bytes that the file has, so it works on a full disk. */
static void store_totals(gtally_record_writer *writer)
{
    if (writer->mapped) {
        writer->mapped->totals = writer->totals;
        return;
    }
    const ssize_t written = pwrite(writer->file, &writer->totals, sizeof writer->totals,
                                   offsetof(gtally_records_header, totals));
    (void)written; /* there is nowhere left to report a failure */
}

static void fail(gtally_record_writer *writer, int cause)
{
    writer->failed = true;
    pthread_mutex_lock(&writer->totals_lock);
    writer->totals.write_errno = (uint32_t)cause;
    store_totals(writer);
    pthread_mutex_unlock(&writer->totals_lock);
}

void gtally_record_writer_flush(gtally_record_writer *writer)
{
    if (!writer->buffer.count)
        return;
    /* A write that starts at this limit would kill the program with SIGXFSZ. */
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);

    for (size_t done = 0; done < writer->buffer.count && !writer->failed;) {
        if (writer->file_bytes >= limit.rlim_cur) {
            fail(writer, EFBIG);
            break;
        }
        const ssize_t written =
            write(writer->file, writer->buffer.items + done, writer->buffer.count - done);
        if (written >= 0) {
            done += (size_t)written;
            writer->file_bytes += (uint64_t)written;
        } else if (errno != EINTR) {
            fail(writer, errno);
        }
    }
    writer->buffer.count = 0;
}

void *gtally_record_writer_add(gtally_record_writer *writer, gtally_record_type type, size_t bytes)
{
    bytes = (bytes + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    if (writer->buffer.count + bytes > BUFFER_BYTES)
        gtally_record_writer_flush(writer);
    if (!writer->failed &&
        (bytes > GTALLY_MAX_RECORD_BYTES || !GTALLY_RESERVE(&writer->buffer, bytes)))
        fail(writer, ENOMEM);
    if (writer->failed)
        return NULL;

    gtally_record *record = memset(writer->buffer.items + writer->buffer.count, 0, bytes);
    *record = (gtally_record){(uint32_t)bytes, type};
    writer->buffer.count += bytes;
    return record;
}

void *gtally_record_writer_add_text(gtally_record_writer *writer, gtally_record_type type,
                                    size_t text_offset, const char *text, size_t max_bytes)
{
    const size_t length = strnlen(text, max_bytes - 1);
    char *record = gtally_record_writer_add(writer, type, text_offset + length + 1);
    if (record)
        memcpy(record + text_offset, text, length);
    return record;
}

static void add_process_record(gtally_record_writer *writer)
{
    char line[MAX_COMMAND_LINE_BYTES] = "";
    FILE *file = fopen("/proc/self/cmdline", "rbe");
    const size_t length = file ? fread(line, 1, sizeof line - 1, file) : 0;
    if (file)
        fclose(file);
    for (size_t i = 0; i + 1 < length; i++) {
        if (!line[i])
            line[i] = ' ';
    }
    gtally_record_writer_add_text(writer, GTALLY_RECORD_PROCESS,
                                  offsetof(gtally_process_record, text), line, sizeof line);
}

static int create_file(const char *directory, const char *suffix)
{
    char *path;
    if ((mkdir(directory, S_IRWXU) != 0 && errno != EEXIST) ||
        asprintf(&path, "%s/%d-XXXXXX%s", directory, (int)getpid(), suffix) < 0)
        return -1;
    const int file = mkostemps(path, (int)strlen(suffix), O_CLOEXEC);
    free(path);
    return file;
}

/* Every submit changes the totals, and a write would cost it a system call and a wait for the
 * file's lock. But where overwriting needs new room, a full disk turns a store into SIGBUS. */
static void map_header(gtally_record_writer *writer)
{
    static const unsigned long overwrite_in_place[] = {TMPFS_MAGIC, EXT4_SUPER_MAGIC,
                                                       XFS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC};
    struct statfs system;
    if (fstatfs(writer->file, &system) != 0)
        return;
    for (size_t i = 0; i < GTALLY_COUNT_OF(overwrite_in_place); i++) {
        if ((unsigned long)system.f_type != overwrite_in_place[i])
            continue;
        void *header =
            mmap(NULL, sizeof *writer->mapped, PROT_READ | PROT_WRITE, MAP_SHARED, writer->file, 0);
        writer->mapped = header == MAP_FAILED ? NULL : header;
    }
}

gtally_status gtally_record_writer_open(const char *directory, const gtally_records_header *header,
                                        gtally_record_writer **writer, gtally_error *error)
{
    return gtally_record_writer_open_as(directory, GTALLY_RECORDS_SUFFIX, header, writer, error);
}

gtally_status gtally_record_writer_open_as(const char *directory, const char *suffix,
                                           const gtally_records_header *header,
                                           gtally_record_writer **writer, gtally_error *error)
{
    gtally_record_writer *made = calloc(1, sizeof *made);
    if (!made || !GTALLY_RESERVE(&made->buffer, BUFFER_BYTES)) {
        free(made);
        return GTALLY_FAIL_MEMORY(error);
    }
    pthread_mutex_init(&made->totals_lock, NULL);
    made->file = create_file(directory, suffix);
    int cause = errno;
    if (made->file >= 0) {
        flock(made->file, LOCK_EX | LOCK_NB);
        gtally_records_header first = {
            .version = GTALLY_RECORDS_VERSION,
            .pid = (uint32_t)getpid(),
            .start_ns = gtally_monotonic_ns(),
            .sampling = header->sampling,
            .pass = header->pass,
            .rotating = header->rotating,
        };
        memcpy(first.magic, GTALLY_RECORDS_MAGIC, sizeof first.magic);
        memcpy(made->buffer.items, &first, sizeof first);
        made->buffer.count = sizeof first;
        add_process_record(made);
        gtally_record_writer_flush(made);
        cause = (int)made->totals.write_errno;
    }
    if (made->file < 0 || made->failed) {
        gtally_record_writer_close(made);
        return GTALLY_FAIL(error, cause == ENOMEM ? GTALLY_ERROR_MEMORY : GTALLY_ERROR_IO,
                           "cannot write records in %s: %s", directory, strerror(cause));
    }
    map_header(made);
    *writer = made;
    return GTALLY_OK;
}

void gtally_record_writer_close(gtally_record_writer *writer)
{
    if (!writer)
        return;
    gtally_record_writer_flush(writer);
    gtally_record_writer_disown(writer);
    pthread_mutex_destroy(&writer->totals_lock);
    free(writer->buffer.items);
    free(writer);
}

void gtally_record_writer_disown(gtally_record_writer *writer)
{
    if (writer->mapped)
        munmap(writer->mapped, sizeof *writer->mapped);
    writer->mapped = NULL;
    if (writer->file >= 0)
        close(writer->file);
    writer->file = -1;
    writer->failed = true;
}

void gtally_record_writer_count_events(gtally_record_writer *writer, int64_t events)
{
    pthread_mutex_lock(&writer->totals_lock);
    writer->totals.submitted_events += (uint64_t)events;
    store_totals(writer);
    pthread_mutex_unlock(&writer->totals_lock);
}

void gtally_record_writer_set_window_closed(gtally_record_writer *writer, bool closed)
{
    gtally_record_writer_flush(writer);
    pthread_mutex_lock(&writer->totals_lock);
    writer->totals.window_closed = closed;
    store_totals(writer);
    pthread_mutex_unlock(&writer->totals_lock);
}
