/* The plugin for any Vulkan driver: its entry point, adapters and counter table. */
#include "performance_catalog.h"
#include "sampler.h"
#include "shader/extension.h"

#include <stdio.h>
#include <strings.h>

static const gtally_target_info generic_target = {
    sizeof generic_target, "vulkan",
    "any Vulkan GPU: timestamps, pipeline statistics and occlusion"};

static gtally_status explain(gtally_status status, gtally_error *error)
{
    if (status != GTALLY_OK)
        gtally_error_format(
            error, "%s",
            status == GTALLY_ERROR_MEMORY
                ? "out of memory"
                : "the driver cannot list its extensions; check it with vulkaninfo");
    return status;
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)instance;
    if (!vulkan)
        return GTALLY_ERROR_NOT_FOUND;
    capabilities found;
    const gtally_status status = capabilities_probe(adapter, vulkan, &found);
    return explain(status == GTALLY_OK ? source_create(vulkan, &found, source) : status, error);
}

static const gtally_source_info *describe(gtally_source *source)
{
    return &source->info;
}

static const gtally_target_info *target(gtally_plugin_instance *instance, uint32_t index)
{
    (void)instance;
    return index == 0 ? &generic_target : NULL;
}

static gtally_status attach_target(gtally_plugin_instance *instance, const char *name,
                                   gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error)
{
    (void)instance;
    if (strcasecmp(name, generic_target.name) != 0)
        return GTALLY_ERROR_NOT_FOUND;
    snprintf(adapter->name, sizeof adapter->name, "any Vulkan GPU");
    const capabilities typical = capabilities_typical();
    return explain(source_create(NULL, &typical, source), error);
}

static gtally_status table(gtally_source *source, const gtally_counter_table **result,
                           gtally_error *error)
{
    (void)error;
    *result = &source->table;
    return GTALLY_OK;
}

static const gtally_ext_adapters adapters_extension = {
    .struct_size = sizeof adapters_extension,
    .attach = attach,
    .detach = source_destroy,
    .describe = describe,
    .target = target,
    .attach_target = attach_target,
};

static const gtally_ext_counters counters_extension = {
    .struct_size = sizeof counters_extension,
    .table = table,
    .fits = performance_fits,
};

static const void *extension(const char *id)
{
    if (strcmp(id, GTALLY_EXT_ADAPTERS) == 0)
        return &adapters_extension;
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &counters_extension;
    if (strcmp(id, GTALLY_EXT_SHADER) == 0)
        return &shader_extension;
    if (strcmp(id, GTALLY_EXT_RANGE_BEGIN) == 0)
        return &range_begin_extension;
    return strcmp(id, GTALLY_EXT_RANGE) == 0 ? &range_extension : NULL;
}

/* All state is in the sources. */
static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    (void)host, (void)error;
    *instance = NULL;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    (void)instance;
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = "vulkan",
    .version = GTALLY_VERSION_TEXT,
    .description =
        "Timestamps, pipeline statistics, occlusion and VK_KHR_performance_query on any driver",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
