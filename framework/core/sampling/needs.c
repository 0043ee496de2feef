#include "core/sampling/needs.h"

#include "core/support/error.h"

#include <stddef.h>

bool gtally_uses_range(gtally_delivery delivery, uint32_t flags)
{
    return delivery == GTALLY_DELIVERY_GPU_COPY || delivery == GTALLY_DELIVERY_HOST_READ ||
           (flags & GTALLY_SAMPLER_IN_PROGRAM);
}

gtally_status gtally_sampler_find(gtally_adapter *adapter, const char *plugin, const char *sampler,
                                  gtally_found_sampler *found, gtally_error *error)
{
    *found = (gtally_found_sampler){.binding = gtally_adapter_find_binding(adapter, plugin)};
    if (!found->binding)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "the plugin '%s' does not serve this adapter; `gputally adapters` says why", plugin);
    const gtally_status status = gtally_binding_table(found->binding, &found->table, error);
    if (status != GTALLY_OK)
        return status;

    while (found->index < found->table->sampler_count &&
           strcmp(found->table->samplers[found->index].name, sampler) != 0)
        found->index++;
    found->range = found->binding->plugin->extension(GTALLY_EXT_RANGE);
    if (found->index < found->table->sampler_count && found->range)
        found->info = found->range->describe(found->binding->source, found->index);
    if (!found->info)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "the plugin '%s' has no sampler '%s' on this adapter; make the plan for "
                           "the adapter that runs it",
                           plugin, sampler);
    return GTALLY_OK;
}

bool gtally_device_has_extension(const VkDeviceCreateInfo *info, const char *extension)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (strcmp(info->ppEnabledExtensionNames[i], extension) == 0)
            return true;
    }
    return false;
}

static bool is_on(const VkDeviceCreateInfo *info, const gtally_feature *feature)
{
    if (!feature->structure_bytes)
        return false;
    const char *features = gtally_chain_find(info->pNext, feature->structure_type);
    size_t offset = feature->offset;
    if (!features && feature->structure_type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
        features = (const char *)info->pEnabledFeatures;
        offset -= offsetof(VkPhysicalDeviceFeatures2, features);
    }
    return features && *(const VkBool32 *)(features + offset);
}

bool gtally_device_has_feature(const VkDeviceCreateInfo *info, const gtally_need *need)
{
    return !need->feature.structure_bytes || is_on(info, &need->feature) ||
           is_on(info, &need->promoted);
}
