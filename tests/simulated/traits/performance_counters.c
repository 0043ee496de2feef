#include "simulated/traits/performance_counters.h"

#include "simulated/driver/support.h"

#include <stdio.h>
#include <string.h>

typedef struct counter_definition {
    const char *name;
    VkPerformanceCounterStorageKHR storage;
    VkPerformanceCounterUnitKHR unit;
    double per_dispatch;
    double per_workgroup;
    double per_vertex;
    bool is_per_dispatch; /* the total is divided by their number */
} counter_definition;

#define KIND(storage, unit) \
    VK_PERFORMANCE_COUNTER_STORAGE_##storage##_KHR, VK_PERFORMANCE_COUNTER_UNIT_##unit##_KHR

/* Each gives values that would come out wrong if read as any other storage type. */
static const counter_definition definitions[SIM_COUNTER_COUNT] = {
    {"Workgroups", KIND(UINT32, GENERIC), .per_workgroup = 1},
    {"Bytes Moved", KIND(UINT64, BYTES), .per_workgroup = 5e9},
    {"Half Workgroups", KIND(FLOAT32, CYCLES), .per_workgroup = 0.5},
    {"Quarter Workgroups / Dispatch", KIND(FLOAT64, GENERIC), .per_workgroup = 0.25,
     .is_per_dispatch = true},
    {"Dispatch Credit", KIND(INT32, GENERIC), .per_dispatch = -1},
    {"Vertex Credit", KIND(INT64, GENERIC), .per_vertex = -5e9},
};

uint32_t sim_family_counter_count(uint32_t family)
{
    return sim_family(family).queueFlags & VK_QUEUE_COMPUTE_BIT ? SIM_COUNTER_COUNT : 0;
}

uint32_t sim_counter_slots(void)
{
    const int64_t slots = sim_setting(SIM_PERFORMANCE_VARIABLE, 1);
    return slots > 1 ? (uint32_t)slots : 1;
}

uint32_t sim_counter_passes(uint32_t counter_count)
{
    return (counter_count + sim_counter_slots() - 1) / sim_counter_slots();
}

VkPerformanceCounterResultKHR sim_count(uint32_t counter, const sim_work *before,
                                        const sim_work *after)
{
    const counter_definition *definition = &definitions[counter];
    const uint64_t dispatches = after->dispatches - before->dispatches;
    const double total =
        definition->per_dispatch * (double)dispatches +
        definition->per_workgroup * (double)(after->workgroups - before->workgroups) +
        definition->per_vertex * (double)(after->vertices - before->vertices);
    const double value =
        definition->is_per_dispatch && dispatches ? total / (double)dispatches : total;
    VkPerformanceCounterResultKHR result;
    memset(&result, 0x5a, sizeof result);
    switch (definition->storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
        result.int32 = (int32_t)value;
        break;
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
        result.int64 = (int64_t)value;
        break;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
        result.uint32 = (uint32_t)value;
        break;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
        result.uint64 = (uint64_t)value;
        break;
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
        result.float32 = (float)value;
        break;
    default:
        result.float64 = value;
        break;
    }
    return result;
}

VkResult sim_list_counters(VkPhysicalDevice adapter, uint32_t family, uint32_t *count,
                           VkPerformanceCounterKHR *counters,
                           VkPerformanceCounterDescriptionKHR *descriptions)
{
    (void)adapter;
    const VkResult result = sim_list_length(sim_family_counter_count(family), count,
                                            counters ? (void *)counters : descriptions);
    for (uint32_t i = 0; counters && i < *count; i++) {
        counters[i].unit = definitions[i].unit;
        counters[i].scope = VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR;
        counters[i].storage = definitions[i].storage;
        memset(counters[i].uuid, (int)i + 1, VK_UUID_SIZE);
    }
    for (uint32_t i = 0; descriptions && i < *count; i++) {
        descriptions[i].flags = 0;
        snprintf(descriptions[i].name, VK_MAX_DESCRIPTION_SIZE, "%s", definitions[i].name);
        snprintf(descriptions[i].category, VK_MAX_DESCRIPTION_SIZE, "Simulated");
        snprintf(descriptions[i].description, VK_MAX_DESCRIPTION_SIZE,
                 "Worked out from the sizes of draws and dispatches");
    }
    return result;
}
