#include "inspect/inspection.h"

#include "inspect/answer_check.h"
#include "launch/inspector_setup.h"
#include "records/environment.h"
#include "records/reader.h"
#include "util/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void gtally_request_init(gtally_request *request, gtally_event_range range)
{
    *request =
        (gtally_request){.first_event = range.first, .last_event = range.last, .queue_count = 1};
}

static gtally_status write_request(const char *folder, const gtally_request *request,
                                   gtally_error *error)
{
    char path[PATH_MAX + sizeof GTALLY_REQUEST_FILE];
    snprintf(path, sizeof path, "%s/" GTALLY_REQUEST_FILE, folder);
    FILE *file = fopen(path, "wbe");
    const bool is_written =
        file && fwrite(request, sizeof *request + request->region_count * sizeof *request->regions,
                       1, file) == 1;
    if ((file && fclose(file) != 0) || !is_written)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
    return GTALLY_OK;
}

static bool is_claimed(const gtally_inspection *self, uint32_t process)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/" GTALLY_PROCESS_CLAIM, self->folder.path, process);
    return access(path, F_OK) == 0;
}

static gtally_status read_file(gtally_inspection *self, const char *name,
                               gtally_answer_visitor visit, void *user_data)
{
    gtally_record_file file;
    bool has_memory = true;
    if (gtally_record_file_open(&file, self->folder.path, name) &&
        !is_claimed(self, file.header.pass))
        file.problem = "its header is damaged";
    for (const gtally_record *record; has_memory && (record = gtally_record_file_next(&file));) {
        if (gtally_answer_is_sound(record))
            has_memory = visit(user_data, file.header.pass, record);
        else
            file.problem = "a record is damaged";
    }
    /* A program that is killed leaves a file cut short, which its outcome explains. */
    const bool is_damaged = file.problem && !(file.stream && feof(file.stream));
    gtally_record_file_close(&file);
    self->is_answered |= file.header.totals.window_closed != 0;
    if (file.header.totals.write_errno)
        return GTALLY_INSPECTION_FAIL(
            self, GTALLY_ERROR_IO, "cannot write in %s: %s; set TMPDIR to a folder with room",
            self->folder.path, strerror((int)file.header.totals.write_errno));
    if (is_damaged)
        return GTALLY_INSPECTION_FAIL(self, GTALLY_ERROR_IO,
                                      "cannot read what the layer wrote: %s; check that the "
                                      "program does not overwrite memory or files of others",
                                      file.problem);
    return has_memory ? GTALLY_OK
                      : GTALLY_INSPECTION_FAIL(self, GTALLY_ERROR_MEMORY, "out of memory");
}

gtally_status gtally_inspection_read(gtally_inspection *self, gtally_answer_visitor visit,
                                     void *user_data)
{
    struct dirent **names = NULL;
    const int count = gtally_list_record_files(self->folder.path, &names);
    gtally_status status = GTALLY_OK;
    for (int i = 0; i < count; i++) {
        if (status == GTALLY_OK)
            status = read_file(self, names[i]->d_name, visit, user_data);
        free(names[i]);
    }
    free(names);
    return status;
}

static int by_identity(const void *left, const void *right)
{
    const gtally_queue_place *a = left, *b = right;
    if (a->process != b->process)
        return a->process < b->process ? -1 : 1;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->queue > b->queue) - (a->queue < b->queue);
}

const gtally_queue_place *gtally_inspection_queue(const gtally_inspection *self, uint32_t process,
                                                  uint32_t device, uint32_t queue)
{
    const gtally_queue_place wanted = {process, device, queue, 0, 0};
    for (size_t i = self->queues.count; i-- > 0;) {
        if (by_identity(&self->queues.items[i], &wanted) == 0)
            return &self->queues.items[i];
    }
    return NULL;
}

typedef struct survey {
    gtally_inspection *inspection;
    bool used_vulkan;
    gtally_error failure; /* the first */
} survey;

static void add_gap(gtally_inspection *self, const char *reason)
{
    const char *known = self->gaps.message;
    if (!strstr(known, reason))
        gtally_error_format(&self->gaps, "%s%s%s", known, *known ? ". Also, " : "", reason);
}

static bool count_record(void *user_data, uint32_t process, const gtally_record *record)
{
    survey *found = user_data;
    gtally_inspection *self = found->inspection;
    found->used_vulkan = true;
    if (record->type == GTALLY_RECORD_NOTE) {
        const gtally_note_record *note = (const void *)record;
        if (note->severity == GTALLY_NOTE_WARNING)
            self->warn(note->text);
        else if (note->severity == GTALLY_NOTE_GAP)
            add_gap(self, note->text);
        else if (!*found->failure.message)
            gtally_error_format(&found->failure, "%s", note->text);
    }
    if (record->type != GTALLY_RECORD_QUEUE_PLACE)
        return true;
    const gtally_queue_place *place = &((const gtally_queue_place_record *)record)->place;
    const gtally_queue_place *known =
        gtally_inspection_queue(self, process, place->device, place->queue);
    if (known)
        self->queues.items[known - self->queues.items] = *place;
    return known || GTALLY_APPEND(&self->queues, *place);
}

static gtally_status take_answers(gtally_inspection *self)
{
    survey found = {.inspection = self};
    const gtally_status status = gtally_inspection_read(self, count_record, &found);
    if (status != GTALLY_OK)
        return status;
    if (self->queues.count)
        qsort(self->queues.items, self->queues.count, sizeof *self->queues.items, by_identity);
    for (size_t i = 0; i < self->queues.count; i++) {
        self->queues.items[i].first_event = self->event_count;
        self->event_count += self->queues.items[i].event_count;
    }
    /* What the program does once it has answered, with its draws left out, is nothing against it.
     */
    if (self->is_answered && self->outcome.ending != GTALLY_ENDED_INTERRUPTED)
        self->outcome = (gtally_outcome){0};
    if (*found.failure.message)
        return GTALLY_INSPECTION_FAIL(self, GTALLY_ERROR_UNSUPPORTED, "%s", found.failure.message);
    if (!found.used_vulkan && self->outcome.ending == GTALLY_ENDED_WELL &&
        !self->workload->may_do_no_work)
        return GTALLY_INSPECTION_FAIL(
            self, GTALLY_ERROR_STATE,
            "'%s' never used Vulkan, so there is nothing to look into: " GTALLY_VULKAN_ONLY,
            gtally_workload_name(self->workload));
    return GTALLY_OK;
}

gtally_status gtally_inspection_run(gtally_inspection *self, const char *tool,
                                    const gtally_request *request)
{
    gtally_scratch_remove(&self->folder);
    self->outcome = (gtally_outcome){.ending = GTALLY_ENDED_MEASURING_FAILED};
    self->is_answered = false;
    self->gaps = (gtally_error){0};
    self->queues.count = self->event_count = 0;
    self->workload->exit_after_window = true;

    gtally_error *error = &self->outcome.reason;
    gtally_environment environment = {0};
    gtally_environment_copy(&environment, gtally_launcher_environment(self->launcher));
    gtally_environment_unset(&environment, GTALLY_ENV_ENABLE);
    gtally_workload_end end;
    gtally_status status = gtally_scratch_create(&self->folder, error);
    if (status == GTALLY_OK)
        status = write_request(self->folder.path, request, error);
    /* These are the requests after which the program may run again. */
    if (request->follows_layouts || request->weighs_events)
        gtally_launcher_keep_input(self->launcher);
    if (status == GTALLY_OK)
        status = gtally_inspector_enable(&environment, tool, self->folder.path, error);
    if (status == GTALLY_OK) {
        status = gtally_workload_run(self->workload, self->launcher, &environment,
                                     self->folder.path, &end, error);
        self->outcome.ending = gtally_ending_of_start(status);
    }
    gtally_environment_release(&environment);
    if (status != GTALLY_OK)
        return status;
    if (*end.findings.hidden.message && !*end.findings.failure.message)
        self->warn(end.findings.hidden.message);
    if (*end.findings.remaining.message)
        self->warn(end.findings.remaining.message);
    self->outcome.ending =
        gtally_workload_judge(self->workload, self->launcher, &end, &self->outcome);
    return take_answers(self);
}

gtally_status gtally_inspection_require(gtally_inspection *self, uint64_t event)
{
    if (event < self->event_count)
        return GTALLY_OK;
    gtally_inspection_heed_gaps(self, "events");
    if (self->outcome.ending == GTALLY_ENDED_MEASURING_FAILED)
        return GTALLY_ERROR_STATE;
    if (self->outcome.ending != GTALLY_ENDED_WELL)
        return GTALLY_FAIL(&self->outcome.reason, GTALLY_ERROR_STATE, "%s before event %" PRIu64,
                           self->outcome.reason.message, event);
    if (!self->event_count && self->workload->may_do_no_work)
        return GTALLY_OK;
    if (!self->event_count)
        return GTALLY_INSPECTION_FAIL(self, GTALLY_ERROR_STATE, "'%s' submitted no work to the GPU",
                                      gtally_workload_name(self->workload));
    return GTALLY_FAIL(&self->outcome.reason, GTALLY_ERROR_INPUT,
                       "there is no event %" PRIu64 ": those of '%s' are 0 to %" PRIu64, event,
                       gtally_workload_name(self->workload), self->event_count - 1);
}

void gtally_inspection_heed_gaps(gtally_inspection *self, const char *answers)
{
    if (!*self->gaps.message || self->outcome.ending != GTALLY_ENDED_WELL)
        return;
    self->outcome.ending = GTALLY_ENDED_MEASURING_FAILED;
    gtally_error_format(&self->outcome.reason, "the %s are incomplete: %s", answers,
                        self->gaps.message);
}

void gtally_inspection_release(gtally_inspection *self)
{
    gtally_scratch_remove(&self->folder);
    free(self->queues.items);
}
