#include "run/import/folder.h"

#include "records/conditions.h"
#include "records/settings.h"
#include "run/import/processes.h"
#include "run/import/zones.h"
#include "run/series/import.h"
#include "util/error.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

static void read_conditions(gtally_store *store, gtally_record_file *file)
{
    const gtally_conditions_record *record = (const void *)gtally_record_file_next(file);
    if (!record || record->head.type != GTALLY_RECORD_CONDITIONS ||
        record->head.bytes < sizeof *record)
        return;
    if (record->pause_ns)
        gtally_store_set_fact(store, "isolated", "yes");
    if (record->text[0])
        gtally_store_set_fact(store, "pipeline", record->text);
    const gtally_window_record *window = (const void *)gtally_record_file_next(file);
    if (window && window->head.type == GTALLY_RECORD_WINDOW)
        gtally_store_set_fact(store, "window", window->text);
}

/* False if the file is of no use; a note then says why. */
static bool read_beginning(gtally_store *store, const char *folder, const char *name,
                           gtally_imported_file *recording)
{
    gtally_record_file file;
    const bool opened = gtally_record_file_open(&file, folder, name);
    if (opened) {
        const gtally_process_record *first = (const void *)gtally_record_file_next(&file);
        const bool is_process = first && first->head.type == GTALLY_RECORD_PROCESS;
        *recording = (gtally_imported_file){
            .name = name, .command = strdup(is_process ? first->text : ""), .header = file.header};
        if (!recording->command)
            gtally_store_lack_memory(store);
        read_conditions(store, &file);
    } else {
        gtally_store_note(store, GTALLY_NOTE_FAILURE, "%s was left out: %s", name, file.problem);
    }
    gtally_record_file_close(&file);
    return opened && recording->command;
}

static int by_pass_and_start(const void *left, const void *right)
{
    const gtally_records_header *a = &((const gtally_imported_file *)left)->header;
    const gtally_records_header *b = &((const gtally_imported_file *)right)->header;
    if (a->pass != b->pass)
        return a->pass < b->pass ? -1 : 1;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return (a->pid > b->pid) - (a->pid < b->pid);
}

static gtally_status check_alike(const gtally_records_header *first,
                                 const gtally_imported_file *recording, gtally_error *error)
{
    const gtally_records_header *header = &recording->header;
    if (header->sampling == first->sampling && !header->rotating == !first->rotating)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "%s was sampled by %s%s, but other records by %s%s: give each measurement "
                       "a folder of its own",
                       recording->name, gtally_sampling_name(header->sampling),
                       header->rotating ? " with rotation" : "",
                       gtally_sampling_name(first->sampling),
                       first->rotating ? " with rotation" : "");
}

static void register_recording(gtally_store *store, gtally_import_history *history,
                               const gtally_import_params *params, gtally_imported_file *recording)
{
    const gtally_records_header *header = &recording->header;
    recording->see_plan = params->see_plan;
    recording->user_data = params->user_data;
    if (!history->started) {
        history->started = true;
        history->first = *header;
        gtally_store_set_fact(store, "command", recording->command);
        gtally_store_set_fact(store, "sampling", gtally_sampling_name(header->sampling));
        gtally_store_set_fact(store, "rotating", header->rotating ? "yes" : "no");
    }
    /* Nobody saw these start, so they may be the runs of a user who meant them to be apart. */
    if (recording->is_command_repeated && !params->wall_ns && header->totals.submitted_events)
        gtally_store_note(store, GTALLY_NOTE_WARNING,
                          "'%.80s' ran more than once, and totals add its runs up; to measure each "
                          "alone, run 'gputally env' before it",
                          recording->command);
    recording->id = gtally_store_add(
        store, GTALLY_TABLE_RECORDINGS,
        &(gtally_columns){.numbers = {params->repeat, header->pass, recording->process, header->pid,
                                      header->start_ns,
                                      MIN(header->totals.submitted_events, INT64_MAX),
                                      params->wall_ns}});
}

static gtally_status add_recordings(gtally_store *store, gtally_import_history *history,
                                    const char *folder, const gtally_import_params *params,
                                    gtally_imported_file *recordings,
                                    gtally_import_summary *summary, gtally_error *error)
{
    const uint32_t count = summary->processes;
    qsort(recordings, count, sizeof *recordings, by_pass_and_start);
    for (uint32_t i = 0; i < count; i++) {
        const gtally_status status = check_alike(
            history->started ? &history->first : &recordings[0].header, &recordings[i], error);
        if (status != GTALLY_OK)
            return status;
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && recordings[end].header.pass == recordings[first].header.pass)
            end++;
        gtally_identify_processes(store, &history->starts, params->repeat, recordings + first,
                                  end - first);
    }
    /* In a stage of their own, so that if the disk fills the run knows how much it lacks. */
    for (uint32_t i = 0; i < count; i++)
        register_recording(store, history, params, &recordings[i]);
    gtally_store_commit(store);
    for (uint32_t i = 0; i < count; i++)
        gtally_import_recording(store, folder, &recordings[i], params->interrupted, summary);
    for (size_t i = 0; count && i < params->spool_count; i++) {
        gtally_import_series(store, &params->spools[i], recordings[0].id, params);
        summary->failed |= params->spools[i].write_errno != 0;
    }
    return GTALLY_OK;
}

gtally_status gtally_import_folder(gtally_store *store, gtally_import_history *history,
                                   const char *folder, const gtally_import_params *params,
                                   gtally_import_summary *summary, gtally_error *error)
{
    struct dirent **names = NULL;
    const int count = gtally_list_record_files(folder, &names);
    if (count < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read the folder %s: %s", folder,
                           strerror(errno));
    gtally_imported_file *recordings = calloc((size_t)count + 1, sizeof *recordings);
    for (int i = 0; recordings && i < count; i++) {
        if (read_beginning(store, folder, names[i]->d_name, &recordings[summary->processes]))
            summary->processes++;
        else
            summary->failed = true;
    }
    const gtally_status status =
        recordings ? add_recordings(store, history, folder, params, recordings, summary, error)
                   : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        gtally_import_zones(store, folder, params->repeat, summary);
    for (int i = 0; i < count; i++) {
        if (recordings)
            free(recordings[i].command);
        free(names[i]);
    }
    free(recordings);
    free(names);
    return status;
}
