#include "launch/watch/taken_records.h"

#include "launch/watch/proc.h"
#include "records/format.h"
#include "records/handover.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_offer(pid_t process)
{
    gtally_number_list descriptors = {0};
    gtally_proc_list(gtally_proc_path_of(process, "fd").text, &descriptors);
    int file = -1;
    for (size_t i = 0; file < 0 && i < descriptors.count; i++) {
        if (gtally_proc_leads_to(process, descriptors.items[i], GTALLY_HANDOVER_PATH))
            file = gtally_handover_take(
                gtally_proc_path_of(process, "fd/%d", descriptors.items[i]).text);
    }
    free(descriptors.items);
    return file;
}

bool gtally_records_take(pid_t process, const char *folder, gtally_taken_records *taken)
{
    const int file = open_offer(process);
    if (file < 0)
        return false;
    char *path;
    if (asprintf(&path, "%s/%d-%" PRIu64 GTALLY_RECORDS_SUFFIX, folder, process,
                 gtally_monotonic_ns()) < 0) {
        close(file);
        return false;
    }
    /* Without the link we only fail to see its window close. The copy reports a lasting cause. */
    const int linked = symlink(gtally_proc_path_of(getpid(), "fd/%d", file).text, path);
    (void)linked;
    *taken = (gtally_taken_records){path, file};
    return true;
}

gtally_status gtally_taken_records_keep(gtally_taken_records *taken, gtally_error *error)
{
    enum { PIECE_BYTES = 1 << 30 };
    if (!taken->path)
        return GTALLY_OK;
    unlink(taken->path);
    const int copy = open(taken->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ssize_t copied = -1;
    while (copy >= 0 && (copied = sendfile(copy, taken->file, NULL, PIECE_BYTES)) > 0)
        continue;
    const gtally_status status =
        copied == 0 ? GTALLY_OK
                    : GTALLY_FAIL(error, GTALLY_ERROR_IO,
                                  "cannot keep a process's records: %s; set TMPDIR to a folder "
                                  "with room",
                                  strerror(errno));
    if (copy >= 0)
        close(copy);
    close(taken->file);
    free(taken->path);
    *taken = (gtally_taken_records){0};
    return status;
}
