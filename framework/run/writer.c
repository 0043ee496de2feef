#include "run/writer.h"

#include "records/environment.h"
#include "run/import/folder.h"
#include "run/own_command.h"
#include "run/read/contents.h"
#include "run/store/checksum.h"
#include "run/store/schema.h"
#include "util/error.h"
#include "util/output_file.h"

#include <stdlib.h>
#include <time.h>

struct gtally_run_writer {
    gtally_store store;
    gtally_import_history history;
    gtally_output_file file; /* closed once it is saved, and for a run that leaves no file */
    bool has_command;        /* given by the caller */
    bool has_imported;
    bool stopped; /* by a failed write */
    bool finished;
};

static const char *name_of(const gtally_run_writer *writer)
{
    return writer->file.name[0] ? writer->file.name : "the temporary run file";
}

gtally_status gtally_run_writer_status(const gtally_run_writer *writer, gtally_error *error)
{
    if (writer->store.result == SQLITE_OK)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot write %s: %s", name_of(writer),
                       gtally_store_problem(&writer->store));
}

static gtally_status start_store(gtally_run_writer *writer, const char *command,
                                 gtally_error *error)
{
    char date[32];
    struct tm fields;
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &fields));

    gtally_store *store = &writer->store;
    gtally_store_create(store, writer->file.draft_path);
    gtally_store_set_fact(store, "version", GTALLY_VERSION_TEXT);
    gtally_store_set_fact(store, "date", date);
    writer->has_command = command != NULL;
    if (command)
        gtally_store_set_fact(store, "command", command);
    gtally_store_commit(store);
    return gtally_run_writer_status(writer, error);
}

gtally_status gtally_run_writer_create(const char *path, const char *command,
                                       gtally_run_writer **writer, gtally_error *error)
{
    gtally_run_writer *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = path ? gtally_output_file_open(&made->file, path, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        status = start_store(made, command, error);
    if (status == GTALLY_OK)
        *writer = made;
    else
        gtally_run_writer_destroy(made);
    return status;
}

void gtally_run_writer_keep_private(gtally_run_writer *writer)
{
    writer->store.keeps_private = true;
}

void gtally_run_writer_destroy(gtally_run_writer *writer)
{
    if (!writer)
        return;
    sqlite3_close(gtally_store_close(&writer->store));
    gtally_map_clear(&writer->history.starts);
    gtally_output_file_close(&writer->file);
    free(writer);
}

/* Ends a stage; or, after a failed write, goes back to the last one and says so. */
static gtally_status settle(gtally_run_writer *writer, gtally_error *error)
{
    gtally_store *store = &writer->store;
    gtally_store_commit(store);
    if (store->result == SQLITE_OK)
        return GTALLY_OK;
    const char *cause = gtally_store_problem(store);
    writer->stopped = true;
    gtally_store_recover(store);
    gtally_store_note(store, GTALLY_NOTE_FAILURE,
                      "the run could not be written to its end (%s): it holds only the work "
                      "before that. Make room, or measure less",
                      cause);
    gtally_store_commit(store);
    return gtally_run_writer_status(writer, error);
}

static gtally_status refuse_finished(gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the run is already finished");
}

gtally_status gtally_run_writer_import(gtally_run_writer *writer, const char *folder,
                                       const gtally_import_params *params,
                                       gtally_import_summary *summary, gtally_error *error)
{
    const gtally_import_params chosen = params ? *params : (gtally_import_params){0};
    *summary = (gtally_import_summary){.failed = writer->stopped};
    if (writer->finished)
        return refuse_finished(error);
    if (chosen.repeat >= GTALLY_MAX_REPEATS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "a run holds at most %d repeats",
                           GTALLY_MAX_REPEATS);
    if (writer->stopped)
        return GTALLY_OK;
    writer->has_imported = true;
    const gtally_status imported =
        gtally_import_folder(&writer->store, &writer->history, folder, &chosen, summary, error);
    const gtally_status settled = settle(writer, error);
    summary->failed |= writer->stopped;
    return settled != GTALLY_OK ? settled : imported;
}

gtally_status gtally_run_writer_note(gtally_run_writer *writer, uint32_t severity, const char *text,
                                     gtally_error *error)
{
    if (writer->finished)
        return refuse_finished(error);
    gtally_store_note(&writer->store, severity, "%s", text);
    return settle(writer, error);
}

static gtally_status finish(gtally_run_writer *writer, gtally_error *error)
{
    if (!writer->finished) {
        if (writer->has_imported && !writer->has_command)
            gtally_drop_runs_from_command(&writer->store, writer->file.name);
        gtally_store_finish(&writer->store);
    }
    writer->finished = true;
    return gtally_run_writer_status(writer, error);
}

gtally_status gtally_run_writer_lend(gtally_run_writer *writer, gtally_store **store,
                                     const char **path, gtally_error *error)
{
    if (!writer->file.draft || writer->history.started)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "merging needs a new writer with a file");
    *store = &writer->store;
    *path = writer->file.draft_path;
    return GTALLY_OK;
}

gtally_status gtally_run_writer_set_shard(gtally_run_writer *writer, uint32_t shard,
                                          uint32_t shard_count, gtally_error *error)
{
    char text[32];
    snprintf(text, sizeof text, "%u/%u", shard, shard_count);
    gtally_store_set_fact(&writer->store, "shard", text);
    return settle(writer, error);
}

gtally_status gtally_run_writer_set_power_state(gtally_run_writer *writer, const char *state,
                                                gtally_error *error)
{
    gtally_store_set_fact(&writer->store, "power_state", state);
    return settle(writer, error);
}

gtally_status gtally_run_writer_save(gtally_run_writer *writer, bool failed,
                                     const char **saved_path, gtally_error *error)
{
    if (!writer->file.draft)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the run has no file to be saved to");
    gtally_output_file *file = &writer->file;
    gtally_status status = finish(writer, error);
    if (status == GTALLY_OK && !gtally_write_checksum(fileno(file->draft)))
        status = gtally_fail_write(file->name, error);
    if (status == GTALLY_OK && (failed || writer->stopped))
        status = gtally_output_file_spare(file, GTALLY_SPARE_PARTIAL, error);
    if (status == GTALLY_OK)
        status = gtally_output_file_commit(file, error);
    if (status != GTALLY_OK)
        return status;
    gtally_output_file_close(file);
    *saved_path = file->name;
    return GTALLY_OK;
}

gtally_status gtally_run_writer_peek(gtally_run_writer *writer, const char *name, gtally_run **run,
                                     gtally_error *error)
{
    if (!writer->file.draft)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the run has no file to be read from");
    return gtally_run_open_database(writer->file.draft_path, name, run, error);
}

gtally_status gtally_run_writer_read(gtally_run_writer *writer, gtally_run **run,
                                     gtally_error *error)
{
    const gtally_status status = finish(writer, error);
    if (status != GTALLY_OK)
        return status;
    return gtally_run_load(gtally_store_close(&writer->store), name_of(writer), run, error);
}

gtally_status gtally_run_writer_import_measured(gtally_run_writer *writer, const char *folder,
                                                gtally_import_summary *summary, gtally_error *error)
{
    gtally_status status = gtally_run_writer_import(writer, folder, NULL, summary, error);
    if (status != GTALLY_OK || summary->devices || summary->zone_sources)
        return status;
    gtally_run *run = NULL;
    status = gtally_run_writer_read(writer, &run, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_run_note *note = gtally_run_note_at(run, 0);
    const char *cause = summary->processes ? "no process made a device that could be measured"
                                           : "it has no " GTALLY_RECORDS_SUFFIX
                                             " files. Name the folder that " GTALLY_ENV_OUTPUT
                                             " named";
    gtally_error_format(error, "%s holds no measurements: %s", folder, note ? note->text : cause);
    gtally_run_close(run);
    return GTALLY_ERROR_NOT_FOUND;
}
