#include "plugin_check/ranges/device.h"

#include "plugin_check/ranges/validation.h"
#include "plugin_check/verdicts.h"
#include "vulkan/queries/needs.h"

#include <stdlib.h>

enum { MOST_NEEDS = 64, TARGET_SIZE = 16, UNWRITTEN = 0x5a5a5a5a };

static void attach(gtally_trial_device *device, const work_vk *vk)
{
    const gtally_trial_device_params *params = &device->params;
    const gtally_vulkan_adapter vulkan = {sizeof vulkan, VK_API_VERSION_1_3, vk->instance,
                                          vk->physical,
                                          .get_instance_proc_addr = vkGetInstanceProcAddr};
    const gtally_counter_table *table = NULL;
    if (gtally_adapter_open_vulkan(params->context, &vulkan, &device->adapter, NULL) != GTALLY_OK ||
        !(device->binding = gtally_adapter_find_binding(device->adapter, params->plugin)) ||
        gtally_binding_table(device->binding, &table, NULL) != GTALLY_OK ||
        params->sampler >= table->sampler_count)
        return;
    device->sampler = &table->samplers[params->sampler];
    device->range = device->binding->plugin->extension(GTALLY_EXT_RANGE);
    device->info = device->range->describe(device->binding->source, params->sampler);
}

static void add_needs(void *user_data, const work_vk *vk, VkDeviceCreateInfo *info)
{
    gtally_trial_device *device = user_data;
    gtally_validation_listen(vk->instance);
    attach(device, vk);
    gtally_validation_forget(); /* a plugin may ask about structs that are newer than the layer */
    if (!device->info || device->params.needs == GTALLY_NO_NEEDS)
        return;
    const gtally_need *needs = device->info->needs, *wanted[MOST_NEEDS];
    size_t count = 0;
    for (uint32_t i = 0; i < device->info->need_count; i++)
        if (device->params.needs == GTALLY_ALL_NEEDS || !(needs[i].flags & GTALLY_NEED_OPTIONAL))
            wanted[count++] = &needs[i];
    const VkDeviceCreateInfo *amended = NULL;
    device->requirements = gtally_requirements_of(wanted, count);
    if (gtally_requirements_apply(device->requirements, info, &amended, NULL) == GTALLY_OK)
        device->enabled = *info = *amended;
    for (uint32_t i = 0; i < device->info->need_count; i++)
        if ((!needs[i].extension || gtally_device_has_extension(info, needs[i].extension)) &&
            gtally_device_has_feature(info, &needs[i]))
            device->met_needs |= UINT64_C(1) << i;
}

void gtally_trial_device_open(gtally_trial_device *device, const gtally_trial_device_params *params)
{
    static const char *const messages[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, NULL};
    *device = (gtally_trial_device){.params = *params};
    work_vk *vk = device->vk = work_vk_create(&(work_vk_options){.bare = true,
                                                                 .instance_extensions = messages,
                                                                 .adapter = params->adapter_index,
                                                                 .amend = add_needs,
                                                                 .user = device});
    if (gtally_validation_is_outdated())
        return;
    device->target = work_vk_create_target(vk, &(work_vk_target_options){.size = TARGET_SIZE});
    device->compute = work_vk_compute_pipeline(vk, NULL, 0);
    device->graphics = work_vk_graphics_pipeline(vk, NULL, 0, device->target, 0);
}

void gtally_trial_device_close(gtally_trial_device *device)
{
    gtally_adapter_close(device->adapter);
    gtally_requirements_destroy(device->requirements);
    work_vk_destroy(device->vk);
}

static bool has_extension(VkPhysicalDevice physical, const char *name)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    if (!extensions || vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions) < 0)
        count = 0;
    bool is_found = false;
    for (uint32_t i = 0; i < count; i++)
        is_found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return is_found;
}

/* How far the driver fills a struct of that type shows its true size. */
static gtally_status check_feature(VkPhysicalDevice physical, const gtally_feature *feature,
                                   const char *name, gtally_error *detail)
{
    union {
        VkPhysicalDeviceFeatures2 base;
        VkBool32 words[GTALLY_LINK_BYTES / sizeof(VkBool32)];
    } link;
    for (size_t i = 0; i < GTALLY_COUNT_OF(link.words); i++)
        link.words[i] = UNWRITTEN;
    link.base.sType = (VkStructureType)feature->structure_type;
    link.base.pNext = NULL;
    VkPhysicalDeviceFeatures2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      .pNext = &link};
    vkGetPhysicalDeviceFeatures2(physical, link.base.sType == head.sType ? &link.base : &head);
    size_t bytes = sizeof link.words;
    while (link.words[bytes / sizeof(VkBool32) - 1] == UNWRITTEN)
        bytes -= sizeof(VkBool32);
    if (bytes <= sizeof(VkBaseOutStructure))
        return GTALLY_OK; /* it is only for making a device, or of a later version */
    if (feature->structure_bytes < bytes || feature->offset >= bytes)
        return GTALLY_FAULT(detail,
                            "the struct of %s has %zu bytes of members, which do not suit its size "
                            "of %u and offset of %u; use sizeof and offsetof",
                            name, bytes, feature->structure_bytes, feature->offset);
    if (!link.words[feature->offset / sizeof(VkBool32)])
        return GTALLY_FAULT(detail, "it needs %s, which the adapter lacks; list only what it has",
                            name);
    return GTALLY_OK;
}

static gtally_status check_need(VkPhysicalDevice physical, const gtally_need *need,
                                gtally_error *detail)
{
    if (need->struct_size != sizeof *need)
        return GTALLY_FAULT(detail, "a need has the wrong struct_size");
    if (need->extension && !has_extension(physical, need->extension))
        return GTALLY_FAULT(detail, "it needs %s, which the adapter lacks; list only what it has",
                            need->extension);
    gtally_status status = GTALLY_OK;
    if (need->feature.structure_bytes)
        status = check_feature(physical, &need->feature, need->feature_name, detail);
    if (status == GTALLY_OK && need->feature.structure_bytes && need->promoted.structure_bytes)
        status = check_feature(physical, &need->promoted, need->feature_name, detail);
    return status;
}

gtally_status gtally_check_needs(const gtally_trial_device *device, gtally_error *detail)
{
    if (!device->info)
        return GTALLY_FAULT(detail,
                            "describe gives NULL for it, or the plugin cannot attach again");
    const char *fault = gtally_range_fault(device->info);
    gtally_status status = fault ? GTALLY_FAULT(detail, "%s", fault) : GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < device->info->need_count; i++)
        status = check_need(device->vk->physical, &device->info->needs[i], detail);
    return status;
}
