#include "records/executables.h"

#include <float.h>
#include <math.h>
#include <string.h>

bool gtally_statistic_value(const VkPipelineExecutableStatisticKHR *statistic, double *value)
{
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        *value = statistic->value.b32;
        return true;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        *value = (double)statistic->value.i64;
        return true;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        *value = (double)statistic->value.u64;
        return !(statistic->value.u64 >> DBL_MANT_DIG);
    default:
        *value = statistic->value.f64;
        return isfinite(*value);
    }
}

/* Vulkan has no stage for it, so RADV calls it an intersection shader. */
bool gtally_executable_traverses(const VkPipelineExecutablePropertiesKHR *executable)
{
    return executable->stages == VK_SHADER_STAGE_INTERSECTION_BIT_KHR &&
           strstr(executable->description, "travers");
}

json_t *gtally_executable_to_json(const VkPipelineExecutablePropertiesKHR *executable)
{
    return json_pack("{sI sI so*}", "stages", (json_int_t)executable->stages, "wave_size",
                     (json_int_t)executable->subgroupSize, "traverses",
                     gtally_executable_traverses(executable) ? json_true() : NULL);
}

json_t *gtally_recording_adapter_json(const gtally_adapter_info *adapter)
{
    return json_pack("[III]", (json_int_t)adapter->vendor_id, (json_int_t)adapter->device_id,
                     (json_int_t)adapter->driver_id);
}

bool gtally_is_recording_adapter(const json_t *json, const gtally_adapter_info *adapter)
{
    const gtally_adapter_info recorded = {.vendor_id = json_integer_value(json_array_get(json, 0)),
                                          .device_id = json_integer_value(json_array_get(json, 1)),
                                          .driver_id = json_integer_value(json_array_get(json, 2))};
    return json && gtally_are_adapters_alike(&recorded, adapter);
}
