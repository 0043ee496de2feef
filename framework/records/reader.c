#include "records/reader.h"

#include "records/calls.h"
#include "records/shaders.h"
#include "records/zones.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const size_t least_bytes[] = {
    [GTALLY_RECORD_PROCESS] = sizeof(gtally_process_record),
    [GTALLY_RECORD_COMMAND] = sizeof(gtally_command_record),
    [GTALLY_RECORD_DEVICE] = sizeof(gtally_device_record),
    [GTALLY_RECORD_QUEUE] = sizeof(gtally_queue_record),
    [GTALLY_RECORD_PIPELINE] = sizeof(gtally_pipeline_record),
    [GTALLY_RECORD_PIPELINE_NAME] = sizeof(gtally_pipeline_name_record),
    [GTALLY_RECORD_SUBMIT] = sizeof(gtally_submit_record),
    [GTALLY_RECORD_LABEL] = sizeof(gtally_label_record),
    [GTALLY_RECORD_SAMPLE] = sizeof(gtally_sample_record),
    [GTALLY_RECORD_FRAME] = sizeof(gtally_frame_record),
    [GTALLY_RECORD_NOTE] = sizeof(gtally_note_record),
    [GTALLY_RECORD_CALL] = sizeof(gtally_call_record),
    [GTALLY_RECORD_REPORTED] = sizeof(gtally_reported_record),
    [GTALLY_RECORD_REPORTED_LABEL] = sizeof(gtally_reported_label_record),
    [GTALLY_RECORD_MODULE] = sizeof(gtally_module_record),
    [GTALLY_RECORD_DESCRIPTION] = sizeof(gtally_description_record),
    [GTALLY_RECORD_PIPELINE_FACT] = sizeof(gtally_pipeline_fact_record),
};

static int is_record_file(const struct dirent *entry)
{
    return fnmatch("*" GTALLY_RECORDS_SUFFIX, entry->d_name, 0) == 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

int gtally_list_record_files(const char *folder, struct dirent ***names)
{
    return scandir(folder, names, is_record_file, by_bytes);
}

static int is_zone_file(const struct dirent *entry)
{
    return fnmatch("*" GTALLY_ZONES_SUFFIX, entry->d_name, 0) == 0;
}

int gtally_list_zone_files(const char *folder, struct dirent ***names)
{
    return scandir(folder, names, is_zone_file, by_bytes);
}

static bool refuse(gtally_record_file *file, const char *problem)
{
    file->problem = problem;
    return false;
}

static bool read_bytes(gtally_record_file *file, void *to, size_t bytes)
{
    return fread_unlocked(to, 1, bytes, file->stream) == bytes ||
           refuse(file, ferror(file->stream) ? strerror(errno) : "it is cut short");
}

static bool read_header(gtally_record_file *file)
{
    const gtally_records_header *header = &file->header;
    if (!read_bytes(file, &file->header, sizeof *header))
        return false;
    if (memcmp(header->magic, GTALLY_RECORDS_MAGIC, sizeof header->magic) != 0)
        return refuse(file, "it is not a record file");
    if (header->version != GTALLY_RECORDS_VERSION)
        return refuse(file, "another version of gputally wrote it; import it with that one");
    return header->sampling <= GTALLY_SAMPLE_SUBMITS || refuse(file, "its header is damaged");
}

bool gtally_record_file_open(gtally_record_file *file, const char *folder, const char *name)
{
    *file = (gtally_record_file){.next_offset = sizeof file->header};
    char *path = NULL;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        return refuse(file, strerror(ENOMEM));
    /* Without O_NONBLOCK, a FIFO of this name would hang us. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    free(path);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    if (file->stream)
        return read_header(file);
    refuse(file, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return false;
}

void gtally_record_file_close(gtally_record_file *file)
{
    if (file->stream)
        fclose(file->stream);
    free(file->buffer.items);
}

static bool read_record(gtally_record_file *file)
{
    gtally_record head;
    if (!read_bytes(file, &head, sizeof head))
        return false;
    const bool known = head.type < GTALLY_COUNT_OF(least_bytes);
    if (head.bytes < sizeof head || head.bytes % sizeof(uint64_t) ||
        head.bytes > GTALLY_MAX_RECORD_BYTES || (known && head.bytes < least_bytes[head.type]))
        return refuse(file, "a record has an impossible size");
    if (!GTALLY_RESERVE(&file->buffer, head.bytes / sizeof(uint64_t) + 1))
        return refuse(file, strerror(ENOMEM));
    char *record = memcpy(file->buffer.items, &head, sizeof head);
    if (!read_bytes(file, record + sizeof head, head.bytes - sizeof head))
        return false;
    record[head.bytes] = '\0';
    file->next_offset += head.bytes;
    return true;
}

const gtally_record *gtally_record_file_next(gtally_record_file *file)
{
    if (file->problem)
        return NULL;
    file->offset = file->next_offset;
    const int first = getc_unlocked(file->stream);
    if (first == EOF && !ferror(file->stream))
        return NULL;
    ungetc(first, file->stream);
    return read_record(file) ? (const gtally_record *)file->buffer.items : NULL;
}

void gtally_record_file_rewind(gtally_record_file *file)
{
    file->next_offset = sizeof file->header;
    file->problem = fseek(file->stream, sizeof file->header, SEEK_SET) ? strerror(errno) : NULL;
}

void gtally_record_file_seek(gtally_record_file *file, uint64_t offset)
{
    if (offset != file->next_offset && fseeko(file->stream, (off_t)offset, SEEK_SET) != 0)
        file->problem = strerror(errno);
    file->next_offset = offset;
}

static bool is_running(uint32_t pid)
{
    return (pid_t)pid > 0 && (kill((pid_t)pid, 0) == 0 || errno == EPERM);
}

bool gtally_records_window_closed(const char *folder)
{
    struct dirent **names = NULL;
    const int count = gtally_list_record_files(folder, &names);
    bool any_closed = false;
    bool any_measuring = false;
    for (int i = 0; i < count; i++) {
        gtally_record_file file;
        if (gtally_record_file_open(&file, folder, names[i]->d_name)) {
            const gtally_records_totals *totals = &file.header.totals;
            any_closed |= totals->window_closed != 0;
            any_measuring |=
                !totals->window_closed && totals->submitted_events && is_running(file.header.pid);
        }
        gtally_record_file_close(&file);
        free(names[i]);
    }
    free(names);
    return any_closed && !any_measuring;
}
