#include "util/output_file.h"

#include "util/error.h"
#include "util/io.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int create_draft_in(gtally_output_file *file, const char *folder, size_t folder_bytes)
{
    errno = ENAMETOOLONG;
    const bool fits = snprintf(file->draft_path, PATH_MAX, "%.*s/.gputally-XXXXXX",
                               (int)folder_bytes, folder) < PATH_MAX;
    return fits ? mkostemp(file->draft_path, O_CLOEXEC) : -1;
}

static int create_draft_in_tmpdir(gtally_output_file *file, gtally_error *error)
{
    const char *chosen = secure_getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : P_tmpdir;
    char folder[PATH_MAX];
    const int draft = realpath(parent, folder) ? create_draft_in(file, folder, strlen(folder)) : -1;
    if (draft < 0)
        gtally_error_format(error,
                            "cannot write %s by way of %s: %s; set TMPDIR to a folder with room",
                            file->name, parent, strerror(errno));
    return draft;
}

static int create_draft(gtally_output_file *file, gtally_error *error)
{
    const char *path = file->destination.path;
    if (file->destination.is_stream)
        return create_draft_in_tmpdir(file, error);
    const int draft = create_draft_in(file, path, (size_t)(strrchr(path, '/') - path));
    /* A file may be ours to write though its folder is not. */
    if (draft < 0 && (errno == EACCES || errno == EROFS))
        return create_draft_in_tmpdir(file, error);
    if (draft < 0)
        gtally_fail_write(file->name, error);
    return draft;
}

gtally_status gtally_output_file_open(gtally_output_file *file, const char *path,
                                      gtally_error *error)
{
    *file = (gtally_output_file){0};
    snprintf(file->name, sizeof file->name, "%s", path);
    const gtally_status status = gtally_find_destination(path, &file->destination, error);
    if (status != GTALLY_OK)
        return status;
    const int draft = create_draft(file, error);
    if (draft < 0) {
        file->draft_path[0] = '\0';
        return GTALLY_ERROR_IO;
    }
    file->draft = fdopen(draft, "r+");
    if (file->draft)
        return GTALLY_OK;
    close(draft);
    gtally_output_file_close(file);
    return GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_output_file_adopt(gtally_output_file *file, const char *path,
                                       gtally_error *error)
{
    FILE *adopted = rename(path, file->draft_path) == 0 ? fopen(file->draft_path, "r+e") : NULL;
    if (!adopted)
        return gtally_fail_write(file->name, error);
    fclose(file->draft);
    file->draft = adopted;
    return GTALLY_OK;
}

gtally_status gtally_output_file_spare(gtally_output_file *file, gtally_spare_name form,
                                       gtally_error *error)
{
    if (file->destination.is_stream || access(file->destination.path, F_OK) != 0)
        return GTALLY_OK;
    const char *name = file->name;
    const char *suffix = strrchr(name, '.');
    suffix = suffix && !strchr(suffix, '/') ? suffix : strchr(name, '\0');
    char spare[2 * PATH_MAX];
    struct stat taken;
    int number = 1;
    do {
        if (form == GTALLY_SPARE_PARTIAL)
            snprintf(spare, sizeof spare, "%s.partial%.0d", name, number > 1 ? number : 0);
        else
            snprintf(spare, sizeof spare, "%.*s.failed-%d%s", (int)(suffix - name), name, number,
                     suffix);
        number++;
    } while (lstat(spare, &taken) == 0);
    const gtally_status status = gtally_find_destination(spare, &file->destination, error);
    if (status == GTALLY_OK)
        memcpy(file->name, spare, strlen(spare) + 1);
    return status;
}

/* False, with errno set, unless all was written. */
static bool copy_bytes(int from, int to)
{
    char block[1 << 15];
    ssize_t got;
    for (off_t done = 0; (got = pread(from, block, sizeof block, done)) > 0; done += got) {
        struct iovec piece = {block, (size_t)got};
        if (gtally_io_transfer(to, GTALLY_IO_WRITE, &piece, 1, GTALLY_NO_DEADLINE) != GTALLY_OK)
            return false;
    }
    return got == 0;
}

static bool send_to_stream(int draft, const gtally_destination *destination)
{
    const int stream = gtally_open_destination(destination);
    if (stream < 0)
        return false;
    const bool is_sent = copy_bytes(draft, stream);
    return close(stream) == 0 && is_sent;
}

/* The room is claimed first, so that a full disk leaves the file as it was. */
static bool overwrite(int draft, const char *path)
{
    struct stat facts;
    const int file =
        fstat(draft, &facts) == 0 ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE) : -1;
    if (file < 0)
        return false;
    const bool has_room = fallocate(file, FALLOC_FL_KEEP_SIZE, 0, facts.st_size) == 0 ||
                          (errno != ENOSPC && errno != EDQUOT);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const bool is_written =
        has_room && copy_bytes(draft, file) && ftruncate(file, facts.st_size) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return close(file) == 0 && is_written;
}

/* Those of the file that it replaces, or else what any new file would get. Some file systems have
 * none, and the output is still worth keeping there. */
static void give_owner_and_mode(int draft, const char *path)
{
    struct stat replaced;
    if (stat(path, &replaced) == 0) {
        (void)!fchown(draft, (uid_t)-1, replaced.st_gid);
        (void)fchmod(draft, replaced.st_mode & ACCESSPERMS);
        (void)!fchown(draft, replaced.st_uid, (gid_t)-1);
        return;
    }
    const mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    (void)fchmod(draft, DEFFILEMODE & ~mask);
}

static bool replace(gtally_output_file *file, int draft)
{
    const char *path = file->destination.path;
    struct stat replaced;
    if (file->updates_hard_links && stat(path, &replaced) == 0 && replaced.st_nlink > 1)
        return overwrite(draft, path);
    give_owner_and_mode(draft, path);
    if (fsync(draft) != 0)
        return false;
    if (rename(file->draft_path, path) == 0) {
        file->draft_path[0] = '\0';
        return true;
    }
    /* As for a file that is mounted into a container by itself, or in a folder that is not ours. */
    const bool is_fixed_in_place =
        errno == EBUSY || errno == EXDEV || errno == EACCES || errno == EPERM || errno == EROFS;
    return is_fixed_in_place && overwrite(draft, path);
}

/* A measured program may have cleaned or removed the draft's folder, as a build does. */
static gtally_status restore_draft(gtally_output_file *file, gtally_error *error)
{
    if (file->destination.is_stream || access(file->draft_path, F_OK) == 0)
        return GTALLY_OK;
    gtally_make_parents(file->destination.path);
    const int draft = create_draft(file, error);
    if (draft < 0) {
        file->draft_path[0] = '\0';
        return GTALLY_ERROR_IO;
    }
    const int lost = fileno(file->draft);
    const gtally_status status = copy_bytes(lost, draft) && dup3(draft, lost, O_CLOEXEC) >= 0
                                     ? GTALLY_OK
                                     : gtally_fail_write(file->name, error);
    close(draft);
    return status;
}

gtally_status gtally_output_file_commit(gtally_output_file *file, gtally_error *error)
{
    const int draft = fileno(file->draft);
    if (fflush(file->draft) != 0 || ferror(file->draft)) {
        errno = errno ? errno : EIO;
        return gtally_fail_write(file->name, error);
    }
    const gtally_status status = restore_draft(file, error);
    if (status != GTALLY_OK)
        return status;
    const bool is_done = file->destination.is_stream ? send_to_stream(draft, &file->destination)
                                                     : replace(file, draft);
    return is_done ? GTALLY_OK : gtally_fail_write(file->name, error);
}

void gtally_output_file_close(gtally_output_file *file)
{
    if (file->draft)
        fclose(file->draft);
    if (file->draft_path[0])
        unlink(file->draft_path);
    file->draft = NULL;
    file->draft_path[0] = '\0';
}
