/* The command's side of records/handover.h. While a process writes, a link in the folder of records
 * leads to its file in memory. When it has done, a copy takes the link's place. */
#ifndef GTALLY_LAUNCH_WATCH_TAKEN_RECORDS_H
#define GTALLY_LAUNCH_WATCH_TAKEN_RECORDS_H

#include <gputally/abi/status.h>
#include <stdbool.h>
#include <sys/types.h>

/* Zeroed, it is none. */
typedef struct gtally_taken_records {
    char *path; /* in the folder */
    int file;
} gtally_taken_records;

/* False if the process has none on offer. */
bool gtally_records_take(pid_t process, const char *folder, gtally_taken_records *taken);

/* Makes the copy, and zeroes `taken` even if that fails. */
gtally_status gtally_taken_records_keep(gtally_taken_records *taken, gtally_error *error);

#endif
