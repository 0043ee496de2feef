/* Telemetry and steady clocks for every card that the amdgpu kernel driver runs. It depends on
 * neither the generation nor the Vulkan driver, so it serves beside the generations' plugins. */
#include "source.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <strings.h>

struct gtally_plugin_instance {
    const gtally_host *host;
};

static const gtally_target_info any_card = {sizeof any_card, "amdgpu",
                                            "any AMD GPU: the kernel's telemetry"};

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)vulkan;
    amd_card card;
    if (adapter->vendor_id != AMD_VENDOR_ID || !card_at_address(adapter->pci_address, &card))
        return GTALLY_ERROR_NOT_FOUND;
    *source = source_create(instance->host, &card);
    return *source ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static void detach(gtally_source *source)
{
    free(source);
}

static const gtally_source_info *describe(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "telemetry through sysfs and libdrm",
                                            NULL};
    (void)source;
    return &info;
}

static gtally_status discover(gtally_plugin_instance *instance, uint32_t index,
                              gtally_adapter_info *adapter)
{
    (void)instance;
    amd_card card;
    if (!card_at_index(index, &card))
        return GTALLY_ERROR_NOT_FOUND;
    card_describe(&card, adapter);
    return GTALLY_OK;
}

static const gtally_target_info *target(gtally_plugin_instance *instance, uint32_t index)
{
    (void)instance;
    return index == 0 ? &any_card : NULL;
}

static gtally_status attach_target(gtally_plugin_instance *instance, const char *name,
                                   gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error)
{
    if (strcasecmp(name, any_card.name) != 0)
        return GTALLY_ERROR_NOT_FOUND;
    adapter->vendor_id = AMD_VENDOR_ID;
    snprintf(adapter->name, sizeof adapter->name, "any AMD GPU");
    *source = source_create(instance->host, NULL);
    return *source ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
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
    .detach = detach,
    .describe = describe,
    .discover = discover,
    .target = target,
    .attach_target = attach_target,
};

static const gtally_ext_counters counters_extension = {
    .struct_size = sizeof counters_extension,
    .table = table,
};

static const void *extension(const char *id)
{
    if (strcmp(id, GTALLY_EXT_ADAPTERS) == 0)
        return &adapters_extension;
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &counters_extension;
    if (strcmp(id, GTALLY_EXT_STREAM) == 0)
        return &stream_extension;
    if (strcmp(id, GTALLY_EXT_PROCESSES) == 0)
        return &processes_extension;
    return strcmp(id, GTALLY_EXT_POWER) == 0 ? &power_extension : NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    *instance = malloc(sizeof **instance);
    if (!*instance)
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
    .name = "amd-telemetry",
    .version = GTALLY_VERSION_TEXT,
    .description = "Clocks, power, temperatures, busy blocks and engine time of any AMD GPU",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
