/* What a driver tells of a compiled pipeline, by VK_KHR_pipeline_executable_properties. The layer
 * and the compiler program describe it alike. */
#ifndef GTALLY_RECORDS_EXECUTABLES_H
#define GTALLY_RECORDS_EXECUTABLES_H

#include <gputally/abi/adapters.h>
#include <jansson.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* False for a hash, which a double would round, and for what is no number. */
bool gtally_statistic_value(const VkPipelineExecutableStatisticKHR *statistic, double *value);

/* Whether it is the driver's own code that walks an acceleration structure. */
bool gtally_executable_traverses(const VkPipelineExecutablePropertiesKHR *executable);

/* All but its statistics. NULL when memory runs out. */
json_t *gtally_executable_to_json(const VkPipelineExecutablePropertiesKHR *executable);

/* What a pipeline's state has of the adapter that made its executables. Any GPU of one model makes
 * the same code with one driver. */
json_t *gtally_recording_adapter_json(const gtally_adapter_info *adapter);
bool gtally_is_recording_adapter(const json_t *json, const gtally_adapter_info *adapter);

static inline bool gtally_are_adapters_alike(const gtally_adapter_info *a,
                                             const gtally_adapter_info *b)
{
    return a->vendor_id == b->vendor_id && a->device_id == b->device_id &&
           a->driver_id == b->driver_id;
}

#endif
