/* A file that we hold open inside somebody else's program. That program may close every descriptor
 * and then get the same number for a file of its own, so the number alone is never trusted.
 *
 * One thread at a time. */
#ifndef GTALLY_RECORDS_HELD_FILE_H
#define GTALLY_RECORDS_HELD_FILE_H

#include <stdbool.h>
#include <sys/types.h>

/* Zeroed, it is no file. */
typedef struct gtally_held_file {
    int descriptor; /* never that of a standard stream */
    dev_t device;
    ino_t inode;
    char *path; /* absolute; NULL if it has none, and so cannot be opened again */
} gtally_held_file;

/* Takes over `descriptor`, even if it fails. `path` may be NULL. False with errno set. */
bool gtally_held_file_take(gtally_held_file *file, int descriptor, const char *path);

/* A descriptor that is this file's, for reading and writing now. -1 with errno set. */
int gtally_held_file_descriptor(gtally_held_file *file);

void gtally_held_file_release(gtally_held_file *file);

#endif
