/* What a GFXReconstruct capture holds, read from its blocks' headers and a few small blocks. */
#ifndef GTALLY_LAUNCH_CAPTURE_CAPTURE_FILE_H
#define GTALLY_LAUNCH_CAPTURE_CAPTURE_FILE_H

#include "util/array.h"

#include <gputally/abi/status.h>
#include <limits.h>

#define GTALLY_CAPTURE_SUFFIX ".gfxr"

typedef struct gtally_capture_file {
    uint64_t bytes;
    uint64_t header_bytes;
    uint64_t whole_bytes; /* up to the end of the last whole block */
    uint64_t submits;     /* these leave out the saved state */
    uint64_t frames;
    bool has_state;        /* it starts within the program, from a saved state */
    bool state_is_cut;     /* and ends before that state does */
    bool lacks_end;        /* it was sealed, and has lost its closing seal */
    bool has_swapchain;    /* so a replay needs a window, or a stand-in for it */
    bool is_finished;      /* it is sealed, or ends with a frame or a closed device */
    bool has_unread_polls; /* they are compressed in a way that we cannot read, and given as 0 */
    GTALLY_ARRAY(uint32_t) frame_ends; /* before the first submit, and then after each */
    GTALLY_ARRAY(uint64_t) polls;      /* what each vkGetSemaphoreCounterValue gave */
    char asset_name[NAME_MAX + 1];     /* of a file beside it that holds its resources, or "" */
    uint64_t asset_bytes;              /* the least that that file must have */
} gtally_capture_file;

/* Fails if it is no capture, but not if it is cut short. Release it even after a failure. */
gtally_status gtally_capture_file_read(const char *path, gtally_capture_file *capture,
                                       gtally_error *error);

/* Fails if it is cut short, holds no work, or lacks its asset file. */
gtally_status gtally_capture_file_check(const gtally_capture_file *capture, const char *path,
                                        gtally_error *error);

/* Marks both ends of a whole capture, so that any later cut shows. The file is replaced by way of a
 * copy on the same file system. If that fails it stays as it was, and the copy may be left. */
bool gtally_capture_file_seal(gtally_capture_file *capture, const char *path,
                              const char *copy_path);

void gtally_capture_file_release(gtally_capture_file *capture);

/* Whether a workload's first word names a capture: by its suffix, or else by its first bytes. */
bool gtally_is_capture(const char *path);

#endif
