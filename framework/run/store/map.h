/* A hash table from a few numbers and a text to a block of memory. */
#ifndef GTALLY_RUN_STORE_MAP_H
#define GTALLY_RUN_STORE_MAP_H

#include "util/array.h"

#include <stdint.h>

typedef struct gtally_key {
    uint64_t numbers[3];
    const char *text; /* may be NULL */
} gtally_key;

/* Zeroed, it is empty. */
typedef struct gtally_map {
    struct gtally_map_entry *entries;
    GTALLY_ARRAY(char) scratch;
} gtally_map;

/* The key's block, which is zeroed when new and never moves. NULL when memory runs out. */
void *gtally_map_obtain(gtally_map *map, gtally_key key, size_t value_bytes);

/* For a key with no text. NULL if it is absent. */
void *gtally_map_find(const gtally_map *map, gtally_key key);

/* The blocks in the order in which they were added: NULL gives the first, and follows the last. */
void *gtally_map_next(const gtally_map *map, const void *value);

void gtally_map_clear(gtally_map *map);

#endif
