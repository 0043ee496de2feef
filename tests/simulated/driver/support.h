/* Settings, complaints and tables. As this runs only in tests, it aborts when out of memory. */
#ifndef TESTS_SIMULATED_DRIVER_SUPPORT_H
#define TESTS_SIMULATED_DRIVER_SUPPORT_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

/* An environment variable in decimal or 0x hexadecimal, or `fallback` when it is unset. */
int64_t sim_setting(const char *variable, int64_t fallback);

/* Says on stderr that the caller broke a rule of Vulkan. Tests fail on seeing it. */
void sim_violation(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed. */
void *sim_allocate(size_t bytes);

/* The struct of that type in a pNext chain, or NULL. */
void *sim_find_struct(const void *chain, VkStructureType type);

/* Vulkan's way to return a list: sets `count` to the number of items to fill in. */
VkResult sim_list_length(uint32_t available, uint32_t *count, const void *items);

/* State kept by handle. Zeroed, it is empty. Any thread may use it. */
typedef struct sim_table {
    struct sim_entry *entries;
} sim_table;

/* Gives zeroed bytes, which replace any that the handle had and live until they are removed. */
void *sim_table_add(sim_table *table, const void *handle, size_t bytes);
void *sim_table_find(sim_table *table, const void *handle);
void sim_table_remove(sim_table *table, const void *handle);
void sim_table_clear(sim_table *table); /* while no other thread uses it */

/* CLOCK_MONOTONIC. */
uint64_t sim_now_ns(void);

#endif
