#include "vulkan/frame_profiler/gpu/gpu_device.h"

#include "core/context/binding.h"
#include "util/error.h"

#include <stdlib.h>

static const gtally_pass_sampler *find_chained_clock(const gtally_sampler_set *set)
{
    for (uint32_t i = 0; i < set->family_count; i++) {
        const gtally_family_samplers *family = &set->families[i];
        if (family->clock_sampler >= 0 && (family->chained >> family->clock_sampler & 1))
            return set->samplers[family->clock_sampler].planned;
    }
    return NULL;
}

static gtally_status open_counters(gtally_gpu_device *device, const VkDeviceCreateInfo *enabled,
                                   gtally_error *error)
{
    const gtally_status status =
        gtally_query_caches_open(&device->host, device->plan, 0, enabled, &device->counters, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_sampler_set *set = device->counters->set;
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        if (set->samplers[i].open && (set->samplers[i].planned->flags & GTALLY_SAMPLER_COSTLY))
            device->time_quality = GTALLY_INFLATED;
    }
    device->clock_columns = find_chained_clock(set);
    if (device->clock_columns)
        device->clock = device->counters;
    return gtally_streamed_open(&device->streamed, device->host.adapter, device->plan, 0, error);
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

/* A plan names events by their ids, which another kind of GPU gives to others. */
static const gtally_plan *plan_for(const gtally_gpu_device_params *params)
{
    if (!params->plan)
        return NULL;
    const gtally_adapter_info *planned = gtally_plan_adapter(params->plan);
    const gtally_adapter_info *adapter = gtally_adapter_describe(params->adapter);
    if (planned->vendor_id == adapter->vendor_id && planned->device_id == adapter->device_id &&
        planned->driver_id == adapter->driver_id)
        return params->plan;
    gtally_log(gtally_adapter_context(params->adapter), GTALLY_LOG_WARNING,
               "zones on %s have times but no counters, since those were planned for %s; to count "
               "there, start the profiler on that device",
               adapter->name, planned->name);
    return NULL;
}

gtally_status gtally_gpu_device_create(const gtally_gpu_device_params *params,
                                       gtally_gpu_device **made, gtally_error *error)
{
    gtally_gpu_device *device = calloc(1, sizeof *device);
    if (!device)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status =
        gtally_host_device_init(&device->host, params->adapter, params->handle, error);
    device->plan = status == GTALLY_OK ? plan_for(params) : NULL;
    if (device->plan)
        status = open_counters(device, params->enabled, error);
    if (status == GTALLY_OK && !device->clock)
        status = open_own_clock(device, params->enabled, error);
    if (status == GTALLY_OK)
        status = gtally_run_markers_open(&device->markers, device->clock, error);
    if (status == GTALLY_OK && params->debug_labels)
        status = load_labels(device, error);
    if (status == GTALLY_OK)
        *made = device;
    else
        gtally_gpu_device_destroy(device);
    return status;
}

gtally_missing gtally_gpu_device_check(gtally_gpu_device *device)
{
    if (!device->released && !device->failure)
        device->failure = gtally_run_markers_failure(&device->markers);
    return device->failure;
}

void gtally_gpu_device_release(gtally_gpu_device *device)
{
    if (device->released)
        return;
    gtally_streamed_stop(&device->streamed);
    gtally_run_markers_close(&device->markers);
    gtally_query_caches_close(device->counters);
    gtally_query_caches_close(device->own_clock);
    gtally_plan_destroy(device->own_plan);
    gtally_adapter_close(device->own_adapter);
    device->released = true;
}

void gtally_gpu_device_destroy(gtally_gpu_device *device)
{
    gtally_gpu_device_release(device);
    gtally_streamed_close(&device->streamed);
    free(device);
}
