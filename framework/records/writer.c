#include "records/writer.h"

#include "records/handover.h"
#include "records/held_file.h"
#include "util/array.h"
#include "util/error.h"
#include "util/shell_words.h"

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
    uint64_t file_bytes;
    bool failed;
    uint32_t uncounted_events;
    GTALLY_ARRAY(char) buffer;
    pthread_mutex_t header_lock; /* guards the rest */
    gtally_held_file file;
    gtally_records_header header;
    /* The file's own, or NULL. It keeps the flock if the program closes our descriptor, and shows
     * the command whose file this is. */
    gtally_records_header *mapped;
    bool overwrites_in_place;
};

/* With the lock held. It overwrites bytes that the file has, so it works on a full disk. */
static void store_header(gtally_record_writer *writer)
{
    const bool prefers_mapping = writer->mapped && writer->overwrites_in_place;
    const int file = prefers_mapping ? -1 : gtally_held_file_descriptor(&writer->file);
    if (file >= 0) {
        const ssize_t written = pwrite(file, &writer->header, sizeof writer->header, 0);
        (void)written; /* there is nowhere left to report a failure */
    } else if (writer->mapped) {
        *writer->mapped = writer->header;
    }
}

static int descriptor_of(gtally_record_writer *writer)
{
    pthread_mutex_lock(&writer->header_lock);
    const int file = gtally_held_file_descriptor(&writer->file);
    pthread_mutex_unlock(&writer->header_lock);
    return file;
}

static void fail(gtally_record_writer *writer, int cause)
{
    writer->failed = true;
    pthread_mutex_lock(&writer->header_lock);
    writer->header.totals.write_errno = (uint32_t)cause;
    /* With no room for a byte, another write could end the program with SIGXFSZ. */
    if (writer->file_bytes)
        store_header(writer);
    pthread_mutex_unlock(&writer->header_lock);
}

void gtally_record_writer_flush(gtally_record_writer *writer)
{
    if (writer->uncounted_events)
        gtally_record_writer_count_events(writer, writer->uncounted_events);
    writer->uncounted_events = 0;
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
        const int file = descriptor_of(writer);
        const ssize_t written =
            file < 0 ? -1
                     : pwrite(file, writer->buffer.items + done, writer->buffer.count - done,
                              (off_t)writer->file_bytes);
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

void gtally_record_writer_add_command(gtally_record_writer *writer, uint32_t command,
                                      const char *name, const char *kind)
{
    gtally_command_record *record = gtally_record_writer_add_text(
        writer, GTALLY_RECORD_COMMAND, offsetof(gtally_command_record, text), name,
        GTALLY_MAX_NAME_BYTES);
    if (record) {
        record->command = command;
        snprintf(record->kind, sizeof record->kind, "%s", kind);
    }
}

gtally_reported_record *gtally_record_writer_add_event(gtally_record_writer *writer,
                                                       uint32_t value_count)
{
    gtally_reported_record *record = gtally_record_writer_add(
        writer, GTALLY_RECORD_REPORTED, sizeof *record + value_count * sizeof(double));
    writer->uncounted_events++;
    return record;
}

static void add_process_record(gtally_record_writer *writer)
{
    char words[MAX_COMMAND_LINE_BYTES] = "";
    FILE *file = fopen("/proc/self/cmdline", "rbe");
    const size_t length = file ? fread(words, 1, sizeof words - 1, file) : 0;
    if (file)
        fclose(file);
    char line[MAX_COMMAND_LINE_BYTES] = "";
    file = fmemopen(line, sizeof line - 1, "w");
    for (size_t at = 0; file && at < length; at += strlen(words + at) + 1) {
        if (at)
            fputc(' ', file);
        gtally_print_shell_word(file, words + at);
    }
    if (file)
        fclose(file);
    gtally_record_writer_add_text(writer, GTALLY_RECORD_PROCESS,
                                  offsetof(gtally_process_record, text), line, sizeof line);
}

/* Root's file must not be closed to the user whose folder it is in. */
static bool give_to_owner_of(const char *directory, int file)
{
    struct stat folder;
    return geteuid() == 0 && stat(directory, &folder) == 0 &&
           fchown(file, folder.st_uid, (gid_t)-1) == 0;
}

/* These give false with errno set. */
static bool create_file(gtally_held_file *held, const char *directory, const char *suffix)
{
    char *path;
    if ((mkdir(directory, S_IRWXU) != 0 && errno != EEXIST) ||
        asprintf(&path, "%s/%d-XXXXXX%s", directory, (int)getpid(), suffix) < 0)
        return false;
    const int file = mkostemps(path, (int)strlen(suffix), O_CLOEXEC);
    const bool is_held = file >= 0 && gtally_held_file_take(held, file, path);
    free(path);
    if (is_held)
        give_to_owner_of(directory, held->descriptor);
    return is_held;
}

static bool create_in_memory(gtally_held_file *held)
{
    const int file = gtally_handover_create();
    return file >= 0 && gtally_held_file_take(held, file, NULL);
}

/* Every submit changes the totals, and a write would cost it a system call and a wait for the
 * file's lock. But where overwriting needs new room, a full disk turns a store into SIGBUS. */
static bool overwrites_in_place(int file)
{
    static const unsigned long types[] = {TMPFS_MAGIC, EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,
                                          OVERLAYFS_SUPER_MAGIC};
    struct statfs system;
    const bool is_known = fstatfs(file, &system) == 0;
    for (size_t i = 0; is_known && i < GTALLY_COUNT_OF(types); i++) {
        if ((unsigned long)system.f_type == types[i])
            return true;
    }
    return false;
}

/* Gives an errno. */
static int begin_file(gtally_record_writer *writer, const gtally_records_header *header)
{
    const int file = writer->file.descriptor;
    flock(file, LOCK_EX | LOCK_NB);
    writer->header = (gtally_records_header){
        .version = GTALLY_RECORDS_VERSION,
        .pid = (uint32_t)getpid(),
        .start_ns = gtally_monotonic_ns(),
        .sampling = header->sampling,
        .pass = header->pass,
        .rotating = header->rotating,
    };
    memcpy(writer->header.magic, GTALLY_RECORDS_MAGIC, sizeof writer->header.magic);
    memcpy(writer->buffer.items, &writer->header, sizeof writer->header);
    writer->buffer.count = sizeof writer->header;
    add_process_record(writer);
    gtally_record_writer_flush(writer);
    if (writer->failed)
        return (int)writer->header.totals.write_errno;
    void *mapped = mmap(NULL, sizeof writer->header, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    writer->mapped = mapped == MAP_FAILED ? NULL : mapped;
    writer->overwrites_in_place = overwrites_in_place(file);
    return 0;
}

/* With no `directory` the file is for a handover. */
static gtally_status open_writer(const char *directory, const char *suffix,
                                 const gtally_records_header *header, gtally_record_writer **writer,
                                 gtally_error *error)
{
    gtally_record_writer *made = calloc(1, sizeof *made);
    if (!made || !GTALLY_RESERVE(&made->buffer, BUFFER_BYTES)) {
        free(made);
        return GTALLY_FAIL_MEMORY(error);
    }
    pthread_mutex_init(&made->header_lock, NULL);
    const bool exists =
        directory ? create_file(&made->file, directory, suffix) : create_in_memory(&made->file);
    int cause = exists ? begin_file(made, header) : errno;
    if (!cause && !directory && !gtally_handover_await(made->file.descriptor))
        cause = ETIMEDOUT;
    if (cause) {
        gtally_record_writer_close(made);
        return GTALLY_FAIL(error, cause == ENOMEM ? GTALLY_ERROR_MEMORY : GTALLY_ERROR_IO,
                           "cannot write records in %s: %s", directory ? directory : "memory",
                           strerror(cause));
    }
    *writer = made;
    return GTALLY_OK;
}

gtally_status gtally_record_writer_open(const char *directory, const gtally_records_header *header,
                                        gtally_record_writer **writer, gtally_error *error)
{
    return open_writer(directory, GTALLY_RECORDS_SUFFIX, header, writer, error);
}

gtally_status gtally_record_writer_open_as(const char *directory, const char *suffix,
                                           const gtally_records_header *header,
                                           gtally_record_writer **writer, gtally_error *error)
{
    return open_writer(directory, suffix, header, writer, error);
}

gtally_status gtally_record_writer_hand_over(const gtally_records_header *header,
                                             gtally_record_writer **writer, gtally_error *error)
{
    return open_writer(NULL, NULL, header, writer, error);
}

void gtally_record_writer_close(gtally_record_writer *writer)
{
    if (!writer)
        return;
    gtally_record_writer_flush(writer);
    gtally_record_writer_disown(writer);
    pthread_mutex_destroy(&writer->header_lock);
    free(writer->buffer.items);
    free(writer);
}

void gtally_record_writer_disown(gtally_record_writer *writer)
{
    if (writer->mapped)
        munmap(writer->mapped, sizeof *writer->mapped);
    writer->mapped = NULL;
    gtally_held_file_release(&writer->file);
    writer->failed = true;
}

void gtally_record_writer_count_events(gtally_record_writer *writer, int64_t events)
{
    pthread_mutex_lock(&writer->header_lock);
    writer->header.totals.submitted_events += (uint64_t)events;
    store_header(writer);
    pthread_mutex_unlock(&writer->header_lock);
}

void gtally_record_writer_set_window_closed(gtally_record_writer *writer, bool closed)
{
    gtally_record_writer_flush(writer);
    pthread_mutex_lock(&writer->header_lock);
    writer->header.totals.window_closed = closed;
    store_header(writer);
    pthread_mutex_unlock(&writer->header_lock);
}

void gtally_record_writer_add_drivers(gtally_record_writer *writer, uint32_t bits)
{
    pthread_mutex_lock(&writer->header_lock);
    writer->header.drivers |= bits;
    store_header(writer);
    pthread_mutex_unlock(&writer->header_lock);
}
