/* The kernels, copies and fills of CUDA programs. This is the half that runs in the command, and
 * program/ has the half that CUDA's driver and NVTX load. */
#include "cuda/counters.h"
#include "vendor/cuda.h"

#include <gputally/abi/events.h>

struct gtally_plugin_instance {
    const gtally_host *host;
};

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    if (adapter->vendor_id != NVIDIA_VENDOR_ID ||
        (vulkan && adapter->driver_id == VK_DRIVER_ID_MESA_NVK))
        return GTALLY_ERROR_NOT_FOUND;
    if (!(*source = calloc(1, sizeof **source)))
        return GTALLY_FAIL_MEMORY(error);
    (*source)->catalog = (metric_catalog){
        .host = instance->host,
        .adapter = adapter,
        .stays_closed = vulkan && (vulkan->flags & GTALLY_VULKAN_BENEATH_LOADER),
        .replays = true,
    };
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
    catalog_release(&source->catalog);
    free(source);
}

static const gtally_source_info *describe(gtally_source *source)
{
    (void)source;
    static const gtally_source_info info = {
        sizeof info, "CUPTI's activity records, and kernel replay under --isolate", NULL};
    return &info;
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {
        .struct_size = sizeof adapters, .attach = attach, .detach = detach, .describe = describe};
    static const gtally_event_variable variables[] = {{.name = "CUDA_INJECTION64_PATH"},
                                                      {.name = "NVTX_INJECTION64_PATH"}};
    static const gtally_ext_events events = {sizeof events, "CUDA", variables,
                                             GTALLY_COUNT_OF(variables)};
    if (strcmp(id, GTALLY_EXT_ADAPTERS) == 0)
        return &adapters;
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &cuda_counters_extension;
    return strcmp(id, GTALLY_EXT_EVENTS) == 0 ? &events : NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    if (!(*instance = malloc(sizeof **instance)))
        return GTALLY_FAIL_MEMORY(error);
    (*instance)->host = host;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    free(instance);
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = PLUGIN_NAME,
    .version = GTALLY_VERSION_TEXT,
    .description = "Kernels, copies, fills and NVTX ranges of CUDA programs",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
