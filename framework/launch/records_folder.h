/* The folder that `gputally env` names, before anything records into it. */
#ifndef GTALLY_LAUNCH_RECORDS_FOLDER_H
#define GTALLY_LAUNCH_RECORDS_FOLDER_H

#include <gputally/abi/status.h>
#include <limits.h>

/* Makes its parents, and fails unless this user can write there: GTALLY_ERROR_PERMISSION if another
 * might. The folder itself is left for the layer to make, so that it is the program's user's. */
gtally_status gtally_records_folder_check(const char *folder, gtally_error *error);

/* Moves the records that a run of `pass`, from 0, would be mixed with to a new folder inside, whose
 * path `moved_to` gets; it is empty if there are none. Those of the other passes below `pass_count`
 * stay. */
gtally_status gtally_records_folder_clear(const char *folder, uint32_t pass, uint32_t pass_count,
                                          char moved_to[PATH_MAX], gtally_error *error);

#endif
