/* A run file from records that the caller writes on the spot, with no command around it. */
#ifndef GTALLY_RUN_SAVED_RECORDS_H
#define GTALLY_RUN_SAVED_RECORDS_H

#include <gputally/abi/status.h>

/* Writes one repeat's record files into an empty folder. Repeats come in order. */
typedef gtally_status (*gtally_repeat_writer)(void *user_data, uint32_t repeat, const char *folder,
                                              gtally_error *error);

/* After a failure, a file that was at `path` is still there. */
gtally_status gtally_save_records(const char *path, uint32_t repeat_count,
                                  gtally_repeat_writer write_repeat, void *user_data,
                                  gtally_error *error);

#endif
