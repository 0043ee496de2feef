/* Folders of .rgp files: saving one, and picking up those that another process writes. */
#ifndef GTALLY_AMD_RGP_FOLDER_H
#define GTALLY_AMD_RGP_FOLDER_H

#include "common/rgp/file.h"

#include <gputally/abi/status.h>
#include <limits.h>
#include <sys/inotify.h>

/* Names the folder that traces are kept in. */
#define RGP_ENV_FOLDER "GPUTALLY_AMD_TRACE_DIR"

/* Makes the folder if need be. It never leaves a part of a file, and gives GTALLY_ERROR_BUSY if
 * there is one of that name. Any thread. */
gtally_status rgp_save(const char *folder, const char *name, rgp_bytes bytes, gtally_error *error);

/* For one thread at a time. Zeroed, it is closed. */
typedef struct rgp_inbox {
    const char *folder;
    int descriptor;
    _Alignas(struct inotify_event) char events[4096];
    size_t event_bytes;
    size_t next_event;
    bool has_missed_files;

    /* The file that rgp_inbox_next last gave. */
    char path[PATH_MAX];
    const char *name;
    rgp_bytes bytes;
    rgp_file file;
    const char *problem; /* as rgp_parse gives it; `file` means nothing if this is set */
} rgp_inbox;

/* `folder` must outlive the inbox. */
gtally_status rgp_inbox_open(rgp_inbox *inbox, const char *folder, gtally_error *error);
void rgp_inbox_close(rgp_inbox *inbox);

/* Reads the next of this user's .rgp files that have been written since the inbox was opened. False
 * if none is waiting. */
bool rgp_inbox_next(rgp_inbox *inbox);

#endif
