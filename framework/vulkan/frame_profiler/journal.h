/* Writes finished frames to zone files: one for the command, if the program runs under it, and one
 * that becomes the program's own run. One thread at a time. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_JOURNAL_H
#define GTALLY_VULKAN_FRAME_PROFILER_JOURNAL_H

#include "records/writer.h"
#include "run/writer.h"
#include "vulkan/frame_profiler/frame.h"

#include <sys/types.h>

/* Zeroed, it writes nothing. */
typedef struct gtally_journal {
    pid_t owner; /* the child of a fork leaves the files alone */
    gtally_record_writer *for_command;
    uint64_t first_frame; /* those that the command wants */
    uint64_t last_frame;
    gtally_record_writer *for_run;
    char *folder; /* of that file */
    gtally_run_writer *run;
} gtally_journal;

/* Both `run_path` and `plan` may be NULL. `journal` needs closing after a failure too. Trouble with
 * the command's file is only a warning. */
gtally_status gtally_journal_open(gtally_journal *journal, const char *run_path,
                                  const gtally_plan *plan, gtally_error *error);
void gtally_journal_close(gtally_journal *journal);

static inline bool gtally_journal_is_open(const gtally_journal *journal)
{
    return journal->for_command || journal->for_run;
}

void gtally_journal_add(gtally_journal *journal, const gtally_frame *frame);

/* After the last frame. If it fails, the zone file is kept, and the message says where. */
gtally_status gtally_journal_save_run(gtally_journal *journal, gtally_error *error);

#endif
