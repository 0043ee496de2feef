/* The one way in which an output is written: as a private draft, which reaches its destination only
 * once it is whole.
 *
 *     open, write to the draft, commit, close
 *
 * Symbolic links stay, and the file at their end is replaced. It keeps its mode, and its owner as
 * far as we may set that. A stream is sent the draft's bytes. One thread at a time. */
#ifndef GTALLY_UTIL_OUTPUT_FILE_H
#define GTALLY_UTIL_OUTPUT_FILE_H

#include "util/destination.h"

#include <stdio.h>

/* Zeroed, it is closed. */
typedef struct gtally_output_file {
    char name[PATH_MAX]; /* the path as it was given */
    gtally_destination destination;
    FILE *draft;
    char draft_path[PATH_MAX]; /* absolute, for what writes by name; empty once it has been moved */
    /* Set it before the commit for a file's other names to get the new bytes too, and not keep the
     * old ones. Such a file is written over, which only SIGKILL or a crash can leave half done. */
    bool updates_hard_links;
} gtally_output_file;

/* After a failure it is closed. */
gtally_status gtally_output_file_open(gtally_output_file *file, const char *path,
                                      gtally_error *error);

/* Makes a file that another program wrote the draft, by moving it from the draft's file system. */
gtally_status gtally_output_file_adopt(gtally_output_file *file, const char *path,
                                       gtally_error *error);

typedef enum gtally_spare_name {
    GTALLY_SPARE_PARTIAL, /* a.gtally.partial, a.gtally.partial2: no pattern for whole ones fits */
    GTALLY_SPARE_FAILED   /* a.failed-1.gfxr, for a file that is known by its suffix */
} gtally_spare_name;

/* For the result of something that failed: if the commit would replace a file, it changes `name`
 * to a free one beside that. */
gtally_status gtally_output_file_spare(gtally_output_file *file, gtally_spare_name form,
                                       gtally_error *error);

/* Fails if any write to the draft did. */
gtally_status gtally_output_file_commit(gtally_output_file *file, gtally_error *error);

/* Removes the draft, if it is still there. */
void gtally_output_file_close(gtally_output_file *file);

#endif
