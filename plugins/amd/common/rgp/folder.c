#include "common/rgp/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

gtally_status rgp_save(const char *folder, const char *name, rgp_bytes bytes, gtally_error *error)
{
    char path[PATH_MAX];
    mkdir(folder, 0777);
    errno = ENAMETOOLONG;
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "wxe") : NULL;
    bool is_saved = file && fwrite(bytes.start, 1, bytes.length, file) == bytes.length;
    is_saved &= file && fclose(file) == 0;
    if (is_saved)
        return GTALLY_OK;
    const int cause = errno;
    if (file)
        unlink(path);
    return GTALLY_FAIL(error, cause == EEXIST ? GTALLY_ERROR_BUSY : GTALLY_ERROR_IO,
                       "cannot save %.200s in %.600s: %s", name, folder, strerror(cause));
}

gtally_status rgp_inbox_open(rgp_inbox *inbox, const char *folder, gtally_error *error)
{
    const int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor >= 0 && inotify_add_watch(descriptor, folder, IN_CLOSE_WRITE) >= 0) {
        *inbox = (rgp_inbox){.folder = folder, .descriptor = descriptor};
        return GTALLY_OK;
    }
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    return GTALLY_FAIL(
        error, GTALLY_ERROR_IO,
        "cannot watch %.600s for traces: %s; check the limits in /proc/sys/fs/inotify", folder,
        strerror(cause));
}

static void forget_file(rgp_inbox *inbox)
{
    free((void *)inbox->bytes.start);
    inbox->bytes = (rgp_bytes){0};
    inbox->file = (rgp_file){0};
}

void rgp_inbox_close(rgp_inbox *inbox)
{
    forget_file(inbox);
    if (inbox->folder)
        close(inbox->descriptor);
}

static const struct inotify_event *next_event(rgp_inbox *inbox)
{
    if (inbox->next_event == inbox->event_bytes) {
        const ssize_t length = read(inbox->descriptor, inbox->events, sizeof inbox->events);
        if (length <= 0)
            return NULL;
        inbox->event_bytes = (size_t)length;
        inbox->next_event = 0;
    }
    const struct inotify_event *event = (const void *)(inbox->events + inbox->next_event);
    inbox->next_event += sizeof *event + event->len;
    return event;
}

static void read_file(rgp_inbox *inbox, int descriptor, size_t length)
{
    uint8_t *bytes = malloc(length + 1);
    size_t done = 0;
    for (ssize_t got; bytes && (got = read(descriptor, bytes + done, length - done)) > 0;)
        done += (size_t)got;
    inbox->bytes = (rgp_bytes){bytes, done};
    inbox->problem = bytes ? rgp_parse(bytes, done, &inbox->file) : "does not fit in memory";
}

/* The folder may be one that every user can write to. */
static bool read_if_ours(rgp_inbox *inbox, const char *name)
{
    snprintf(inbox->path, sizeof inbox->path, "%s/%s", inbox->folder, name);
    inbox->name = strrchr(inbox->path, '/') + 1;
    const int descriptor = open(inbox->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    const bool is_ours =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid();
    if (is_ours)
        read_file(inbox, descriptor, (size_t)status.st_size);
    close(descriptor);
    return is_ours;
}

bool rgp_inbox_next(rgp_inbox *inbox)
{
    forget_file(inbox);
    for (const struct inotify_event *event; (event = next_event(inbox));) {
        inbox->has_missed_files |= event->mask & IN_Q_OVERFLOW;
        if (event->len && fnmatch("*.rgp", event->name, 0) == 0 && read_if_ours(inbox, event->name))
            return true;
    }
    return false;
}
