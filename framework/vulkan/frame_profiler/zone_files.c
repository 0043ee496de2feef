#include "vulkan/frame_profiler/zone_files.h"

#include "core/plan/plan_json.h"
#include "records/environment.h"
#include "records/settings.h"
#include "records/zones.h"
#include "util/destination.h"
#include "util/error.h"
#include "util/scratch.h"
#include "vulkan/frame_profiler/earlier_zones.h"
#include "vulkan/frame_profiler/guard.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

static gtally_status open_file(const char *folder, gtally_record_writer **writer,
                               gtally_error *error)
{
    return gtally_record_writer_open_as(folder, GTALLY_ZONES_SUFFIX, &(gtally_records_header){0},
                                        writer, error);
}

/* The layer reports settings that are malformed. Passes after the first repeat its zones. */
static void open_for_command(gtally_zone_files *files)
{
    const char *enable = secure_getenv(GTALLY_ENV_ENABLE);
    const char *folder = secure_getenv(GTALLY_ENV_OUTPUT);
    const char *pass = secure_getenv(GTALLY_ENV_PASS);
    const char *frames = secure_getenv(GTALLY_ENV_FRAMES);
    const bool is_on =
        enable && (strcmp(enable, "1") == 0 || strcmp(enable, GTALLY_ENABLE_OWN) == 0);
    if (!is_on || !folder || !*folder || (pass && strtoul(pass, NULL, 10) > 0))
        return;
    gtally_error error;
    files->last_frame = UINT64_MAX;
    if (frames)
        gtally_parse_frames(frames, &files->first_frame, &files->last_frame, &error);
    if (open_file(folder, &files->for_command, &error))
        gtally_profiler_warn(error.message);
}

/* The zones wait beside the run, where a program that never stops its profiler leaves them. */
static gtally_status make_folder(const gtally_destination *run, gtally_scratch *folder,
                                 gtally_error *error)
{
    if (run->is_stream)
        return gtally_scratch_create(folder, error);
    errno = ENAMETOOLONG;
    if (snprintf(folder->path, PATH_MAX, "%s.zones-XXXXXX", run->path) < PATH_MAX &&
        mkdtemp(folder->path))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make %s: %s", folder->path, strerror(errno));
}

static void write_mark(gtally_record_writer *writer, uint32_t type)
{
    gtally_record_writer_add(writer, (gtally_record_type)type, sizeof(gtally_record));
    gtally_record_writer_flush(writer);
}

static gtally_status open_for_run(gtally_zone_files *files, const char *run_path,
                                  gtally_error *error)
{
    gtally_scratch folder;
    gtally_status status = gtally_run_writer_create(run_path, NULL, &files->run, error);
    if (status == GTALLY_OK)
        status = gtally_find_destination(run_path, &files->destination, error);
    if (status == GTALLY_OK)
        status = make_folder(&files->destination, &folder, error);
    if (status != GTALLY_OK)
        return status;
    files->folder = strdup(folder.path);
    if (!files->folder) {
        gtally_scratch_remove(&folder);
        return GTALLY_FAIL_MEMORY(error);
    }
    status = open_file(files->folder, &files->for_run, error);
    if (status != GTALLY_OK)
        return status;
    files->earlier_frames = gtally_earlier_zones_restore(files->destination.path, files->for_run);
    write_mark(files->for_run, GTALLY_RECORD_PROFILER_START);
    return GTALLY_OK;
}

gtally_status gtally_zone_files_open(gtally_zone_files *files, const char *run_path,
                                     gtally_error *error)
{
    files->owner = getpid();
    const gtally_status status = run_path ? open_for_run(files, run_path, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        open_for_command(files);
    return status;
}

static void write_plan(gtally_record_writer *writer, const char *json)
{
    if (!writer)
        return;
    gtally_record_writer_add_text(writer, (gtally_record_type)GTALLY_RECORD_ZONE_PLAN,
                                  offsetof(gtally_zone_plan_record, text), json,
                                  GTALLY_MAX_RECORD_BYTES);
    gtally_record_writer_flush(writer);
}

void gtally_zone_files_set_plan(gtally_zone_files *files, const gtally_plan *plan)
{
    if (!gtally_zone_files_are_open(files) || files->owner != getpid())
        return;
    char *json = NULL;
    gtally_error error;
    if (gtally_plan_to_json(plan, &json, &error) != GTALLY_OK) {
        gtally_profiler_warn(error.message);
        return;
    }
    write_plan(files->for_command, json);
    write_plan(files->for_run, json);
    free(json);
}

/* The buffers are empty between frames, so closing writes nothing. */
void gtally_zone_files_close(gtally_zone_files *files)
{
    gtally_record_writer_close(files->for_command);
    gtally_record_writer_close(files->for_run);
    if (files->owner == getpid()) {
        gtally_run_writer_destroy(files->run);
        if (files->folder)
            gtally_remove_folder(files->folder);
    }
    free(files->folder);
}

static void write_zone(gtally_record_writer *writer, const gtally_frame *frame, size_t index)
{
    const gtally_zone_info *zone = &frame->zones.items[index];
    const size_t row_bytes = frame->column_count * sizeof(double);
    gtally_zone_record *record = gtally_record_writer_add_text(
        writer, (gtally_record_type)GTALLY_RECORD_ZONE, sizeof *record + row_bytes, zone->name,
        GTALLY_ZONE_NAME_BYTES);
    if (!record)
        return;
    *record = (gtally_zone_record){.head = record->head,
                                   .depth = zone->depth,
                                   .value_count = frame->column_count,
                                   .flags = zone->flags,
                                   .missing = (uint16_t)zone->time_ns.missing,
                                   .quality = (uint16_t)zone->time_ns.quality,
                                   .start_ns = zone->start_ns,
                                   .time_ns = (uint64_t)llrint(zone->time_ns.number)};
    if (row_bytes)
        memcpy(record->values, gtally_frame_row(frame, index), row_bytes);
}

static void write_frame(gtally_record_writer *writer, const gtally_frame *frame, uint64_t number)
{
    const gtally_frame_info *info = &frame->info;
    gtally_zone_frame_record *record = gtally_record_writer_add(
        writer, (gtally_record_type)GTALLY_RECORD_ZONE_FRAME, sizeof *record);
    if (!record)
        return;
    *record = (gtally_zone_frame_record){
        record->head, info->side, 0, number, info->begin_ns, info->end_ns, info->dropped_zones};
    for (size_t i = 0; i < frame->zones.count; i++) {
        const gtally_zone_info *zone = &frame->zones.items[i];
        gtally_zone_lane_record *lane = NULL;
        if (i == 0 || zone->lane_name != zone[-1].lane_name)
            lane = gtally_record_writer_add_text(
                writer, (gtally_record_type)GTALLY_RECORD_ZONE_LANE, sizeof *lane, zone->lane_name,
                GTALLY_ZONE_NAME_BYTES);
        if (lane)
            lane->lane = zone->lane;
        write_zone(writer, frame, i);
    }
    gtally_record_writer_flush(writer);
}

void gtally_zone_files_add(gtally_zone_files *files, const gtally_frame *frame)
{
    if (!gtally_zone_files_are_open(files) || (!frame->zones.count && !frame->info.dropped_zones) ||
        files->owner != getpid())
        return;
    if (files->for_command && frame->info.number >= files->first_frame &&
        frame->info.number <= files->last_frame)
        write_frame(files->for_command, frame, frame->info.number);
    if (files->for_run)
        write_frame(files->for_run, frame, files->earlier_frames + frame->info.number);
    files->frame_count = MAX(files->frame_count, frame->info.number + 1);
}

gtally_status gtally_zone_files_save_run(gtally_zone_files *files, gtally_error *error)
{
    if (!files->run || files->owner != getpid())
        return GTALLY_OK;
    write_mark(files->for_run, GTALLY_RECORD_PROFILER_STOP);
    gtally_record_writer_close(files->for_run);
    files->for_run = NULL;
    gtally_import_summary summary;
    const char *saved = NULL;
    gtally_status status =
        gtally_run_writer_import(files->run, files->folder, NULL, &summary, error);
    if (status == GTALLY_OK)
        status = gtally_run_writer_save(files->run, summary.failed, &saved, error);
    if (status == GTALLY_OK && !summary.failed) {
        if (!files->destination.is_stream)
            gtally_earlier_zones_keep(files->destination.path, files->folder,
                                      files->earlier_frames + files->frame_count);
        return GTALLY_OK;
    }
    if (status == GTALLY_OK)
        gtally_error_format(error, "%s lacks some zones, and its notes say why", saved);
    gtally_error_format(error, "%s; `gputally report` can read those in %s", error->message,
                        files->folder);
    free(files->folder);
    files->folder = NULL;
    return status == GTALLY_OK ? GTALLY_ERROR_IO : status;
}
