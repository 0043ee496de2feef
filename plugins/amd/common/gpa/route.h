/* The route through VK_AMD_gpa_interface: what its files share. */
#ifndef GTALLY_AMD_GPA_ROUTE_H
#define GTALLY_AMD_GPA_ROUTE_H

#include "common/source.h"

#include <pthread.h>

enum { GPA_MAX_NEEDS = 5 };

/* Events of the block Clocks. */
enum { GPA_ENGINE_MHZ, GPA_MEMORY_MHZ, GPA_ENGINE_RATIO, GPA_MEMORY_RATIO, GPA_CLOCK_EVENTS };

typedef struct gpa_route {
    uint32_t timing_sampler;
    gtally_range_info range;
    gtally_need needs[GPA_MAX_NEEDS];

    pthread_mutex_t clock_lock;
    uint32_t clock_holders;

    struct gpa_probe *probe;
    bool cannot_probe;
    uint32_t largest_accepted; /* raw counters in a pass */
    uint32_t smallest_refused; /* 0: none was */
} gpa_route;

/* False if the device lacks one of the functions that every driver has. */
bool gpa_functions_load(gpa_functions *functions, VkDevice device,
                        PFN_vkGetDeviceProcAddr get_device_proc_addr);

/* Whether the driver can be asked for this raw counter, and if so how. */
bool gpa_counter_of(const gtally_source *source, const gtally_raw *raw, gpa_counter *counter);

/* A cumulative sample of a pass. `counters` has room for all of its raw counters. */
gpa_sample_info gpa_cumulative_sample(const gtally_source *source, const gtally_sampler_pass *pass,
                                      gpa_counter *counters);

#endif
