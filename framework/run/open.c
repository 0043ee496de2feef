/* Opening a run file, which somebody else may have written, or a folder of record files. */
#include "run/read/contents.h"
#include "run/store/checksum.h"
#include "run/store/header.h"
#include "run/store/schema.h"
#include "run/writer.h"
#include "util/params.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a checkout in CI leaves of a base run, unless it is told to fetch large files. */
#define LFS_POINTER "version https://git-lfs."

/* SQLite itself would read a file that is cut within its last page as if the rest were zeros. */
static gtally_status check_header(const char *path, const gtally_database_header *header,
                                  uint64_t bytes, gtally_error *error)
{
    const uint64_t page_bytes =
        be16toh(header->page_bytes) == 1 ? 65536 : be16toh(header->page_bytes);
    const uint64_t whole_bytes = page_bytes * be32toh(header->page_count);
    const bool is_database = memcmp(header->magic, "SQLite format 3", sizeof header->magic) == 0;
    if (bytes == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s is empty: it holds no run", path);
    if (memcmp(header->magic, GTALLY_RECORDS_MAGIC, strlen(GTALLY_RECORDS_MAGIC)) == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s holds one process's records, not a run: name its folder", path);
    if (memcmp(header, LFS_POINTER, strlen(LFS_POINTER)) == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s is a Git LFS pointer, not the run itself: run 'git lfs pull'", path);
    if (!is_database ||
        (bytes >= sizeof *header && be32toh(header->application_id) != GTALLY_RUN_APPLICATION_ID))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s is not a gputally run file: 'gputally record' makes them", path);
    if (bytes < sizeof *header || bytes < whole_bytes)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s is cut short after %" PRIu64 " bytes: copy or record it again", path,
                           bytes);
    if (be32toh(header->user_version) > GTALLY_RUN_VERSION)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "%s has run format %u, which is newer than this gputally's %d: upgrade "
                           "gputally",
                           path, be32toh(header->user_version), GTALLY_RUN_VERSION);
    return GTALLY_OK;
}

static gtally_status refuse_read(const char *path, const char *cause, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read %s: %s", path, cause);
}

static gtally_status check_bytes(const char *path, int file, bool *is_edited, gtally_error *error)
{
    const gtally_checksum_finding finding = gtally_verify_checksum(file);
    if (finding == GTALLY_CHECKSUM_UNREADABLE)
        return refuse_read(path, strerror(errno), error);
    if (finding == GTALLY_CHECKSUM_WRONG)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s is damaged (its bytes do not match its checksum): copy or record it "
                           "again",
                           path);
    *is_edited = finding == GTALLY_CHECKSUM_OUTDATED;
    return GTALLY_OK;
}

static gtally_status check_file(const char *path, uint64_t bytes, bool *is_edited,
                                gtally_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return refuse_read(path, strerror(errno), error);
    gtally_database_header header = {0};
    gtally_status status = read(file, &header, sizeof header) < 0
                               ? refuse_read(path, strerror(errno), error)
                               : check_header(path, &header, bytes, error);
    if (status == GTALLY_OK)
        status = check_bytes(path, file, is_edited, error);
    close(file);
    return status;
}

/* Nothing that the file defines may run. */
static int distrust(sqlite3 *database)
{
    static const int options[][2] = {{SQLITE_DBCONFIG_DEFENSIVE, 1},
                                     {SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0},
                                     {SQLITE_DBCONFIG_ENABLE_VIEW, 0},
                                     {SQLITE_DBCONFIG_ENABLE_TRIGGER, 0}};
    int result = sqlite3_drop_modules(database, NULL);
    for (size_t i = 0; result == SQLITE_OK && i < GTALLY_COUNT_OF(options); i++)
        result = sqlite3_db_config(database, options[i][0], options[i][1], NULL);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, GTALLY_MAX_RECORD_BYTES);
    if (result != SQLITE_OK)
        return result;
    /* One transaction, so that the file is locked once and cannot change between queries. */
    return sqlite3_exec(database, "PRAGMA cell_size_check = ON; BEGIN", NULL, NULL, NULL);
}

gtally_status gtally_run_open_database(const char *path, const char *name, gtally_run **run,
                                       gtally_error *error)
{
    /* SQLite gives some relative names a meaning of their own. */
    char *absolute = realpath(path, NULL);
    if (!absolute)
        return refuse_read(name, strerror(errno), error);
    sqlite3 *database = NULL;
    int result =
        sqlite3_open_v2(absolute, &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    free(absolute);
    if (result == SQLITE_OK)
        result = distrust(database);
    if (result == SQLITE_OK)
        return gtally_run_load(database, name, run, error);
    sqlite3_close(database);
    return refuse_read(name, sqlite3_errstr(result), error);
}

static gtally_status open_folder(const char *path, gtally_run **run, gtally_error *error)
{
    gtally_run_writer *writer = NULL;
    gtally_import_summary summary;
    gtally_status status = gtally_run_writer_create(NULL, NULL, &writer, error);
    if (status == GTALLY_OK)
        status = gtally_run_writer_import_measured(writer, path, &summary, error);
    if (status == GTALLY_OK)
        status = gtally_run_writer_read(writer, run, error);
    gtally_run_writer_destroy(writer);
    return status;
}

gtally_status gtally_run_open(const char *path, gtally_run **run, gtally_error *error)
{
    if (!path || !run)
        return GTALLY_FAIL_NULL(error);
    struct stat file;
    if (stat(path, &file))
        return refuse_read(path, strerror(errno), error);
    if (S_ISDIR(file.st_mode))
        return open_folder(path, run, error);
    if (!S_ISREG(file.st_mode))
        return refuse_read(path, "a run must be a regular file, not a pipe or a device", error);
    bool is_edited = false;
    gtally_run *opened = NULL;
    gtally_status status = check_file(path, (uint64_t)file.st_size, &is_edited, error);
    if (status == GTALLY_OK)
        status = gtally_run_open_database(path, path, &opened, error);
    if (status == GTALLY_OK && is_edited) {
        opened->facts.is_edited = true;
        status = gtally_run_add_note(opened, error, GTALLY_NOTE_WARNING, GTALLY_EDITED_NOTE);
    }
    if (status == GTALLY_OK)
        *run = opened;
    else
        gtally_run_close(opened);
    return status;
}
