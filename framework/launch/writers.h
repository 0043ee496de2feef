/* The processes that are writing record files into a folder, seen from outside as they run. Each
 * holds a lock on its file for as long as it lives. */
#ifndef GTALLY_LAUNCH_WRITERS_H
#define GTALLY_LAUNCH_WRITERS_H

#include <stdbool.h>
#include <stdint.h>

/* How many might still add to their files. */
uint32_t gtally_writers_count_unfinished(const char *folder);

/* Whether any has made a device on that VkDriverId. */
bool gtally_writers_used_driver(const char *folder, uint32_t driver_id);

#endif
