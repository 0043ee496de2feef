/* What an adapter says of itself: lavapipe's answers, changed by the traits. */
#include "common/gpa/extension.h"
#include "simulated/driver/trait.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    SIM_NEXT(GetPhysicalDeviceProperties);
    SIM_NEXT(GetPhysicalDeviceProperties2);
    SIM_NEXT(GetPhysicalDeviceFeatures);
    SIM_NEXT(GetPhysicalDeviceFeatures2);
    SIM_NEXT(GetPhysicalDeviceQueueFamilyProperties);
    SIM_NEXT(GetPhysicalDeviceQueueFamilyProperties2);
    SIM_NEXT(EnumerateDeviceExtensionProperties);
} next;

uint32_t sim_adapter_number(VkPhysicalDevice adapter)
{
    const sim_instance *instance = sim_instance_of(adapter);
    uint32_t number = 0;
    while (number < instance->adapter_count && instance->adapters[number] != adapter)
        number++;
    return number;
}

static void describe(VkPhysicalDevice adapter, void *chain)
{
    const uint32_t number = sim_adapter_number(adapter);
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++)
        for (VkBaseOutStructure *item = chain; item && (*trait)->describe; item = item->pNext)
            (*trait)->describe(number, item);
}

static void get_properties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties)
{
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    next.GetPhysicalDeviceProperties(adapter, &head.properties);
    describe(adapter, &head);
    *properties = head.properties;
}

/* Lavapipe 26.2 knows AMD's struct, and clears the array that the caller has put in it. */
static void get_properties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2 *properties)
{
    gpa_properties *blocks = properties->pNext;
    while (blocks && blocks->sType != GPA_TYPE_PROPERTIES)
        blocks = blocks->pNext;
    const gpa_properties asked = blocks ? *blocks : (gpa_properties){0};
    next.GetPhysicalDeviceProperties2(adapter, properties);
    if (blocks)
        *blocks = asked;
    describe(adapter, properties);
}

static void get_features(VkPhysicalDevice adapter, VkPhysicalDeviceFeatures *features)
{
    VkPhysicalDeviceFeatures2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    next.GetPhysicalDeviceFeatures(adapter, &head.features);
    describe(adapter, &head);
    *features = head.features;
}

static void get_features2(VkPhysicalDevice adapter, VkPhysicalDeviceFeatures2 *features)
{
    next.GetPhysicalDeviceFeatures2(adapter, features);
    describe(adapter, features);
}

static void get_families(VkPhysicalDevice adapter, uint32_t *count,
                         VkQueueFamilyProperties *families)
{
    sim_list_length(sim_family_count(), count, families);
    for (uint32_t i = 0; families && i < *count; i++) {
        VkQueueFamilyProperties2 head = {VK_STRUCTURE_TYPE_QUEUE_FAMILY_PROPERTIES_2, NULL,
                                         sim_family(i)};
        describe(adapter, &head);
        families[i] = head.queueFamilyProperties;
    }
}

static void get_families2(VkPhysicalDevice adapter, uint32_t *count,
                          VkQueueFamilyProperties2 *families)
{
    sim_list_length(sim_family_count(), count, families);
    for (uint32_t i = 0; families && i < *count; i++) {
        families[i].queueFamilyProperties = sim_family(i);
        describe(adapter, &families[i]);
    }
}

static VkResult list_extensions(VkPhysicalDevice adapter, const char *layer, uint32_t *count,
                                VkExtensionProperties *extensions)
{
    if (layer && *layer)
        return next.EnumerateDeviceExtensionProperties(adapter, layer, count, extensions);

    uint32_t total = 0;
    next.EnumerateDeviceExtensionProperties(adapter, NULL, &total, NULL);
    VkExtensionProperties *all = sim_allocate((total + SIM_MAX_TRAITS) * sizeof *all);
    next.EnumerateDeviceExtensionProperties(adapter, NULL, &total, all);
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++) {
        if (!(*trait)->extension)
            continue;
        snprintf(all[total].extensionName, VK_MAX_EXTENSION_NAME_SIZE, "%s", (*trait)->extension);
        all[total++].specVersion = 1;
    }
    const VkResult result = sim_list_length(total, count, extensions);
    if (extensions)
        memcpy(extensions, all, *count * sizeof *all);
    free(all);
    return result;
}

static const sim_hook hooks[] = {
    SIM_HOOK(GetPhysicalDeviceProperties, get_properties),
    SIM_HOOK(GetPhysicalDeviceProperties2, get_properties2),
    SIM_HOOK(GetPhysicalDeviceFeatures, get_features),
    SIM_HOOK(GetPhysicalDeviceFeatures2, get_features2),
    SIM_HOOK(GetPhysicalDeviceQueueFamilyProperties, get_families),
    SIM_HOOK(GetPhysicalDeviceQueueFamilyProperties2, get_families2),
    SIM_HOOK(EnumerateDeviceExtensionProperties, list_extensions),
    {0},
};

const sim_trait sim_adapters_trait = {.hooks = hooks};
