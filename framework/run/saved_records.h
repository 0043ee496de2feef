/* A run file from records that the caller writes on the spot, with no command around it. */
#ifndef GTALLY_RUN_SAVED_RECORDS_H
#define GTALLY_RUN_SAVED_RECORDS_H

#include <gputally/plan.h>

/* Writes one repeat's record files into an empty folder. Repeats come in order. */
typedef gtally_status (*gtally_repeat_writer)(void *user_data, uint32_t repeat, const char *folder,
                                              gtally_error *error);

/* `plan` is that of the samples, or NULL if there are none. Their streamed values are marked as
 * estimates. After a failure, a file that was at `path` is still there. */
gtally_status gtally_save_records(const char *path, const gtally_plan *plan, uint32_t repeat_count,
                                  gtally_repeat_writer write_repeat, void *user_data,
                                  gtally_error *error);

#endif
