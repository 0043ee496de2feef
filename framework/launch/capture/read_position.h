/* How far another process has read in a file: the only sign of progress that GFXReconstruct's
 * replayer gives. */
#ifndef GTALLY_LAUNCH_CAPTURE_READ_POSITION_H
#define GTALLY_LAUNCH_CAPTURE_READ_POSITION_H

#include <stdint.h>
#include <sys/types.h>

/* 0 unless the process has `path` open. */
uint64_t gtally_read_position(pid_t process, const char *path);

#endif
