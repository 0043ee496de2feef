/* From a Vulkan handle to the layer's state for it. Every recorded command looks its buffer up, so
 * finding takes no lock. Any thread. Zeroed, a map is empty. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_HANDLE_MAP_H
#define GTALLY_VULKAN_LAYER_COMMON_HANDLE_MAP_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Handles that are not dispatchable are pointers or integers, by platform. */
#define GTALLY_KEY(handle) ((uint64_t)(handle))

typedef struct gtally_handle_table gtally_handle_table;

typedef struct gtally_handle_map {
    _Atomic(gtally_handle_table *) table;
    atomic_uint version; /* odd while entries move */
    uint32_t count;
    pthread_mutex_t lock;
} gtally_handle_map;

/* NULL if there is none. */
void *gtally_handle_map_find(gtally_handle_map *map, uint64_t key);

/* Neither may be 0. It replaces the key's earlier value. False if memory ran out. */
bool gtally_handle_map_put(gtally_handle_map *map, uint64_t key, void *value);

/* Gives the value that it removed, or NULL. */
void *gtally_handle_map_take(gtally_handle_map *map, uint64_t key);

/* While no other thread uses the map. `release` may be NULL. */
void gtally_handle_map_clear(gtally_handle_map *map, void (*release)(void *value));

/* The same for a dispatchable object and all that is made from it. */
static inline uint64_t gtally_dispatch_key(const void *object)
{
    return *(const uintptr_t *)object;
}

#endif
