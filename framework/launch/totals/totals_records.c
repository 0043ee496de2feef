#include "launch/totals/totals_records.h"

#include "core/plan/plan_json.h"
#include "records/reader.h"
#include "records/totals.h"
#include "util/error.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define FILE_NAME "totals" GTALLY_RECORDS_SUFFIX

enum { COMMAND_ID = 1, RECORD_ALIGNMENT = 8 };

gtally_records_survey gtally_survey_records(const char *folder)
{
    gtally_records_survey survey = {0};
    struct dirent **names = NULL;
    const int count = gtally_list_record_files(folder, &names);
    for (int i = 0; i < count; i++) {
        gtally_record_file file;
        survey.processes++;
        survey.has_events |= !gtally_record_file_open(&file, folder, names[i]->d_name) ||
                             file.header.totals.submitted_events || file.header.totals.write_errno;
        gtally_record_file_close(&file);
        free(names[i]);
    }
    free(names);
    const int zone_files = gtally_list_zone_files(folder, &names);
    survey.has_events |= zone_files > 0;
    for (int i = 0; i < zone_files; i++)
        free(names[i]);
    if (zone_files >= 0)
        free(names);
    return survey;
}

/* `fixed` starts with the head, whose type is set. */
static void put(FILE *out, void *fixed, size_t fixed_bytes, const void *rest, size_t rest_bytes)
{
    static const char zeros[RECORD_ALIGNMENT];
    const size_t bytes = roundup(fixed_bytes + rest_bytes, RECORD_ALIGNMENT);
    ((gtally_record *)fixed)->bytes = (uint32_t)bytes;
    fwrite(fixed, 1, fixed_bytes, out);
    fwrite(rest, 1, rest_bytes, out);
    fwrite(zeros, 1, bytes - fixed_bytes - rest_bytes, out);
}

#define PUT(out, type, ...) put((out), &(type){__VA_ARGS__}, sizeof(type), "", 0)
#define PUT_TEXT(out, words, type, ...) \
    put((out), &(type){__VA_ARGS__}, offsetof(type, text), (words), strlen(words) + 1)

static void take_notes(FILE *out, const char *folder, const char *name)
{
    gtally_record_file file;
    const bool is_open = gtally_record_file_open(&file, folder, name);
    for (const gtally_record *record; is_open && (record = gtally_record_file_next(&file));) {
        if (record->type == GTALLY_RECORD_NOTE)
            fwrite(record, 1, record->bytes, out);
    }
    gtally_record_file_close(&file);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    unlink(path);
}

static gtally_status put_device(FILE *out, const gtally_totals_records *records, uint32_t device,
                                gtally_error *error)
{
    const gtally_records_header *header = &records->header;
    const gtally_pass *pass = gtally_plan_pass(records->plans[device], header->pass);
    const uint32_t count = pass ? pass->column_count : 0;
    char *json = NULL;
    double *values = calloc(count + 1, sizeof *values);
    const gtally_status status = values ? gtally_plan_to_json(records->plans[device], &json, error)
                                        : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
        if (header->pass == 0)
            values[0] = (double)records->wall_ns;
        PUT_TEXT(out, json, gtally_device_record, .head.type = GTALLY_RECORD_DEVICE,
                 .device = device);
        PUT(out, gtally_queue_record, .head.type = GTALLY_RECORD_QUEUE, .device = device);
        PUT(out, gtally_submit_record, .head.type = GTALLY_RECORD_SUBMIT, .device = device,
            .submit_ns = header->start_ns, .thread = header->pid);
        gtally_sample_record sample = {.head.type = GTALLY_RECORD_SAMPLE,
                                       .event_count = 1,
                                       .command = COMMAND_ID,
                                       .pass = header->pass,
                                       .start_ns = header->start_ns,
                                       .end_ns = header->start_ns + records->wall_ns};
        put(out, &sample, sizeof sample, values, count * sizeof *values);
    }
    free(json);
    free(values);
    return status;
}

gtally_status gtally_totals_records_write(const gtally_totals_records *records, const char *folder,
                                          gtally_error *error)
{
    struct dirent **names = NULL;
    const int count = gtally_list_record_files(folder, &names);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" FILE_NAME, folder);
    FILE *out = fopen(path, "wxe");
    gtally_status status = GTALLY_OK;
    if (out) {
        gtally_records_header header = records->header;
        memcpy(header.magic, GTALLY_RECORDS_MAGIC, sizeof header.magic);
        header.version = GTALLY_RECORDS_VERSION;
        header.totals.submitted_events = records->plan_count;
        fwrite(&header, sizeof header, 1, out);
        PUT_TEXT(out, records->command, gtally_process_record, .head.type = GTALLY_RECORD_PROCESS);
        PUT_TEXT(out, "whole program", gtally_command_record, .head.type = GTALLY_RECORD_COMMAND,
                 .command = COMMAND_ID, .kind = GTALLY_TOTALS_KIND);
        for (uint32_t i = 0; status == GTALLY_OK && i < records->plan_count; i++)
            status = put_device(out, records, i, error);
    }
    for (int i = 0; i < count; i++) {
        if (out)
            take_notes(out, folder, names[i]->d_name);
        free(names[i]);
    }
    free(names);
    if (!out || (ferror(out) | fclose(out)))
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot write %s: %s; set TMPDIR to a folder with room", path,
                           strerror(errno));
    return status;
}
