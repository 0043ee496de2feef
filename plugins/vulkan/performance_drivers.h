/* What particular drivers need of those who use their VK_KHR_performance_query. */
#ifndef GTALLY_VULKAN_PERFORMANCE_DRIVERS_H
#define GTALLY_VULKAN_PERFORMANCE_DRIVERS_H

#include <stdint.h>

typedef struct performance_driver {
    uint32_t id; /* VkDriverId */
    /* The size of the pool that all command buffers share, where each may use only one. */
    uint32_t shared_queries;
    const char *unlocking; /* advice for when it offers no counters that we can take, or NULL */
} performance_driver;

/* Never NULL. */
const performance_driver *performance_driver_of(uint32_t id);

#endif
