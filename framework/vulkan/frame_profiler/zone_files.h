/* Writes finished frames to zone files: one for the command, if the program runs under it, and one
 * that becomes the program's own run. One thread at a time. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_ZONE_FILES_H
#define GTALLY_VULKAN_FRAME_PROFILER_ZONE_FILES_H

#include "records/writer.h"
#include "run/writer.h"
#include "util/destination.h"
#include "vulkan/frame_profiler/frame.h"

#include <sys/types.h>

/* Zeroed, it writes nothing. */
typedef struct gtally_zone_files {
    pid_t owner; /* the child of a fork leaves the files alone */
    gtally_record_writer *for_command;
    uint64_t first_frame; /* those that the command wants */
    uint64_t last_frame;
    gtally_record_writer *for_run;
    char *folder; /* of that file */
    gtally_run_writer *run;
    gtally_destination destination;
    uint64_t earlier_frames; /* that the run has from earlier profilers of this process */
    uint64_t frame_count;
} gtally_zone_files;

/* `run_path` may be NULL. `files` needs closing after a failure too. Trouble with
 * the command's file is only a warning. */
gtally_status gtally_zone_files_open(gtally_zone_files *files, const char *run_path,
                                     gtally_error *error);
void gtally_zone_files_close(gtally_zone_files *files);

/* Before the first frame of the GPU. Its zones may have none of the plan's values. */
void gtally_zone_files_set_plan(gtally_zone_files *files, const gtally_plan *plan);

static inline bool gtally_zone_files_are_open(const gtally_zone_files *files)
{
    return files->for_command || files->for_run;
}

void gtally_zone_files_add(gtally_zone_files *files, const gtally_frame *frame);

/* After the last frame. If it fails, the zone file is kept, and the message says where. */
gtally_status gtally_zone_files_save_run(gtally_zone_files *files, gtally_error *error);

#endif
