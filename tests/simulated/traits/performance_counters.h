/* The counters behind the simulated VK_KHR_performance_query. */
#ifndef TESTS_SIMULATED_TRAITS_PERFORMANCE_COUNTERS_H
#define TESTS_SIMULATED_TRAITS_PERFORMANCE_COUNTERS_H

#include "simulated/driver/objects.h"

/* Its value is how many counters fit in one pass. */
#define SIM_PERFORMANCE_VARIABLE "GTALLY_SIM_PERFORMANCE_SLOTS"

enum { SIM_COUNTER_COUNT = 6 };

uint32_t sim_family_counter_count(uint32_t family);
uint32_t sim_counter_slots(void);
uint32_t sim_counter_passes(uint32_t counter_count);

/* The bytes that the counter's storage type leaves over hold rubbish. */
VkPerformanceCounterResultKHR sim_count(uint32_t counter, const sim_work *before,
                                        const sim_work *after);

VkResult sim_list_counters(VkPhysicalDevice adapter, uint32_t family, uint32_t *count,
                           VkPerformanceCounterKHR *counters,
                           VkPerformanceCounterDescriptionKHR *descriptions);

#endif
