#include "vulkan/frame_profiler/gpu/gpu_device.h"

#include "core/context/binding.h"
#include "util/error.h"

static gtally_status open_meter(gtally_gpu_device *device, const gtally_plan *plan,
                                const VkDeviceCreateInfo *enabled, gtally_gpu_meter *meter,
                                gtally_error *error)
{
    const gtally_status status =
        gtally_host_device_open_sampler_set(&device->host, plan, 0, enabled, &meter->set, error);
    if (status != GTALLY_OK)
        return status;
    meter->caches = gtally_query_caches_create(&device->host, meter->set);
    return meter->caches ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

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
        open_meter(device, device->plan, enabled, &device->counters, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_sampler_set *set = device->counters.set;
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        if (set->samplers[i].open && (set->samplers[i].planned->flags & GTALLY_SAMPLER_COSTLY))
            device->time_quality = GTALLY_INFLATED;
    }
    if (has_chained_clock(set))
        device->clock = &device->counters;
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
    device->clock = &device->own_clock;
    return status == GTALLY_OK
               ? open_meter(device, device->own_plan, enabled, &device->own_clock, error)
               : status;
}

static gtally_status load_labels(gtally_gpu_device *device, gtally_error *error)
{
    const gtally_vulkan_adapter *vulkan = gtally_adapter_vulkan(device->host.adapter);
    device->begin_label = (PFN_vkCmdBeginDebugUtilsLabelEXT)vulkan->get_instance_proc_addr(
        vulkan->instance, "vkCmdBeginDebugUtilsLabelEXT");
    device->end_label = (PFN_vkCmdEndDebugUtilsLabelEXT)vulkan->get_instance_proc_addr(
        vulkan->instance, "vkCmdEndDebugUtilsLabelEXT");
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

static void close_meter(gtally_gpu_meter *meter)
{
    gtally_query_caches_destroy(meter->caches);
    gtally_sampler_set_close(meter->set);
}

void gtally_gpu_device_close(gtally_gpu_device *device)
{
    close_meter(&device->counters);
    close_meter(&device->own_clock);
    gtally_plan_destroy(device->own_plan);
}
