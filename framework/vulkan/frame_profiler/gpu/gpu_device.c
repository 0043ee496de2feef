#include "vulkan/frame_profiler/gpu/gpu_device.h"

#include "core/context/binding.h"
#include "util/error.h"

static bool has_chained_clock(const gtally_sampler_set *set)
{
    for (uint32_t i = 0; i < set->family_count; i++) {
        const gtally_family_samplers *family = &set->families[i];
        if (family->clock_sampler >= 0 && (family->chained >> family->clock_sampler & 1))
            return true;
    }
    return false;
}

static gtally_status open_counters(gtally_gpu_device *device, const VkDeviceCreateInfo *enabled,
                                   gtally_error *error)
{
    if (gtally_plan_pass_count(device->plan) > 1)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_ARGUMENT,
            "the plan needs %u passes, and a frame runs once; choose fewer counters, "
            "or plan with GTALLY_PLAN_ALLOW_INFLATED",
            gtally_plan_pass_count(device->plan));
    const gtally_status status =
        gtally_query_caches_open(&device->host, device->plan, 0, enabled, &device->counters, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_sampler_set *set = device->counters->set;
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        if (set->samplers[i].open && (set->samplers[i].planned->flags & GTALLY_SAMPLER_COSTLY))
            device->time_quality = GTALLY_INFLATED;
    }
    if (has_chained_clock(set))
        device->clock = device->counters;
    return GTALLY_OK;
}

static gtally_status open_own_clock(gtally_gpu_device *device, const VkDeviceCreateInfo *enabled,
                                    gtally_error *error)
{
    const gtally_plan_params time = {.struct_size = sizeof time, .counters = "gpu.time"};
    gtally_catalog *catalog = NULL;
    gtally_status status = gtally_catalog_create(device->host.adapter, NULL, &catalog, error);
    if (status == GTALLY_OK)
        status = gtally_plan_create(catalog, &time, &device->own_plan, error);
    gtally_catalog_destroy(catalog);
    if (status == GTALLY_OK)
        status = gtally_query_caches_open(&device->host, device->own_plan, 0, enabled,
                                          &device->own_clock, error);
    device->clock = device->own_clock;
    return status;
}

static gtally_status load_labels(gtally_gpu_device *device, gtally_error *error)
{
    const gtally_vulkan_adapter *vulkan = gtally_adapter_vulkan(device->host.adapter);
    device->begin_label = GTALLY_INSTANCE_PROC(vulkan, vkCmdBeginDebugUtilsLabelEXT);
    device->end_label = GTALLY_INSTANCE_PROC(vulkan, vkCmdEndDebugUtilsLabelEXT);
    if (device->begin_label && device->end_label)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "GTALLY_PROFILER_DEBUG_LABELS needs an instance with VK_EXT_debug_utils");
}

gtally_status gtally_gpu_device_open(gtally_gpu_device *device,
                                     const gtally_profiler_params *params, gtally_error *error)
{
    device->plan = params->plan;
    gtally_status status =
        gtally_host_device_init(&device->host, params->adapter, params->device, error);
    if (status == GTALLY_OK && device->plan)
        status = open_counters(device, params->device_info, error);
    if (status == GTALLY_OK && !device->clock)
        status = open_own_clock(device, params->device_info, error);
    if (status == GTALLY_OK && (params->flags & GTALLY_PROFILER_DEBUG_LABELS))
        status = load_labels(device, error);
    return status;
}

void gtally_gpu_device_close(gtally_gpu_device *device)
{
    gtally_query_caches_close(device->counters);
    gtally_query_caches_close(device->own_clock);
    gtally_plan_destroy(device->own_plan);
}
