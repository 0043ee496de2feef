/* Hardware counters, sensors, steady clocks and shader statistics for GPUs on NVIDIA's own driver.
 */
#include "source.h"
#include "vendor/cuda.h"

#include <stdlib.h>

struct gtally_plugin_instance {
    const gtally_host *host;
};

static gtally_status create_source(const gtally_plugin_instance *instance, const known_chip *target,
                                   const gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error)
{
    gtally_source *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->catalog.host = made->host = instance->host;
    made->target = target;
    made->catalog.target = target ? target->target.name : NULL;
    made->catalog.adapter = adapter;
    made->pci_address = adapter ? adapter->pci_address : NULL;
    *source = made;
    return GTALLY_OK;
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    if (adapter->vendor_id != NVIDIA_VENDOR_ID)
        return GTALLY_ERROR_NOT_FOUND;
    if (vulkan && adapter->driver_id != VK_DRIVER_ID_NVIDIA_PROPRIETARY)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "hardware counters and sensors need NVIDIA's own Vulkan driver, and not "
                           "NVK or, as in WSL, Dozen");
    const gtally_status status = create_source(instance, NULL, adapter, source, error);
    if (status == GTALLY_OK)
        (*source)->catalog.stays_closed = vulkan && (vulkan->flags & GTALLY_VULKAN_BENEATH_LOADER);
    return status;
}

static void detach(gtally_source *source)
{
    catalog_release(&source->catalog);
    free(source);
}

static const gtally_source_info *describe(gtally_source *source)
{
    source_probe(source);
    return &source->info;
}

static bool describe_gpu(nvml_gpu *gpu, uint32_t index, gtally_adapter_info *adapter)
{
    nvmlPciInfo_t pci;
    if (gpu->api.nvmlDeviceGetHandleByIndex_v2(index, &gpu->device) != NVML_SUCCESS ||
        gpu->api.nvmlDeviceGetPciInfo_v3(gpu->device, &pci) != NVML_SUCCESS)
        return false;
    adapter->vendor_id = NVIDIA_VENDOR_ID;
    adapter->device_id = pci.pciDeviceId >> 16;
    adapter->device_type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    snprintf(adapter->pci_address, sizeof adapter->pci_address, "%04x:%02x:%02x.0",
             pci.domain & 0xffffU, pci.bus & 0xffU, pci.device & 0xffU);
    gpu->api.nvmlDeviceGetName(gpu->device, adapter->name, sizeof adapter->name);
    return true;
}

static gtally_status discover(gtally_plugin_instance *instance, uint32_t index,
                              gtally_adapter_info *adapter)
{
    (void)instance;
    nvml_gpu gpu = {0};
    gtally_error ignored;
    const bool found =
        nvml_open(&gpu, NULL, &ignored) == GTALLY_OK && describe_gpu(&gpu, index, adapter);
    nvml_close(&gpu);
    return found ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND;
}

static const gtally_target_info *target_at(gtally_plugin_instance *instance, uint32_t index)
{
    (void)instance;
    const known_chip *chip = chip_at(index);
    return chip ? &chip->target : NULL;
}

static gtally_status attach_target(gtally_plugin_instance *instance, const char *name,
                                   gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error)
{
    const known_chip *chip = chip_named(name);
    if (!chip)
        return GTALLY_ERROR_NOT_FOUND;
    adapter->vendor_id = NVIDIA_VENDOR_ID;
    snprintf(adapter->name, sizeof adapter->name, "NVIDIA %s", chip->target.name);
    return create_source(instance, chip, NULL, source, error);
}

static const gtally_ext_adapters adapters_extension = {
    .struct_size = sizeof adapters_extension,
    .attach = attach,
    .detach = detach,
    .describe = describe,
    .discover = discover,
    .target = target_at,
    .attach_target = attach_target,
};

static const void *extension(const char *id)
{
    static const struct {
        const char *id;
        const void *functions;
    } extensions[] = {
        {GTALLY_EXT_ADAPTERS, &adapters_extension}, {GTALLY_EXT_COUNTERS, &counters_extension},
        {GTALLY_EXT_STREAM, &stream_extension},     {GTALLY_EXT_POWER, &power_extension},
        {GTALLY_EXT_SHADER, &shader_extension},     {GTALLY_EXT_PROCESSES, &processes_extension},
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(extensions); i++)
        if (strcmp(id, extensions[i].id) == 0)
            return extensions[i].functions;
    return NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    gtally_plugin_instance *made = malloc(sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    *made = (gtally_plugin_instance){host};
    *instance = made;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    free(instance);
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = "nvidia",
    .version = GTALLY_VERSION_TEXT,
    .description = "Hardware counters, occupancy, clocks and power of NVIDIA GPUs",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
