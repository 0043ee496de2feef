/* The processes that are writing record files into a folder, seen from outside as they run. Each
 * holds a lock on its file for as long as it lives. */
#ifndef GTALLY_LAUNCH_WRITERS_H
#define GTALLY_LAUNCH_WRITERS_H

#include <stdint.h>

/* How many might still add to their files. */
uint32_t gtally_writers_count_unfinished(const char *folder);

#endif
