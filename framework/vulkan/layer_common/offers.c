#include "vulkan/layer_common/offers.h"

#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/hook.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { TOOLING_INFO, FRAME_BOUNDARY, OFFER_COUNT };

/* Not VK_EXT_debug_marker: engines take that for a frame debugger, and slow down to suit one. */
static const VkExtensionProperties offers[OFFER_COUNT] = {
    [TOOLING_INFO] = {"VK_EXT_tooling_info", 1},
    [FRAME_BOUNDARY] = {"VK_EXT_frame_boundary", 1},
};

#define BENEATH(instance, name) ((PFN_##name)(instance)->next_proc_addr((instance)->handle, #name))

void gtally_offers_prepare(gtally_instance *instance)
{
    instance->next_extensions = BENEATH(instance, vkEnumerateDeviceExtensionProperties);
    instance->next_features = BENEATH(instance, vkGetPhysicalDeviceFeatures2);
    instance->next_features_khr = BENEATH(instance, vkGetPhysicalDeviceFeatures2KHR);
    instance->next_tools = BENEATH(instance, vkGetPhysicalDeviceToolProperties);
    instance->next_tools_ext = BENEATH(instance, vkGetPhysicalDeviceToolPropertiesEXT);
}

typedef struct known_extensions {
    VkExtensionProperties *items; /* NULL if they could not be listed */
    uint32_t count;
    uint32_t beneath_count; /* the rest are ours alone */
} known_extensions;

static bool has(const VkExtensionProperties *items, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(items[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

static known_extensions list_extensions(VkPhysicalDevice physical_device, gtally_arena *arena)
{
    const gtally_instance *instance = gtally_instance_of(physical_device);
    known_extensions list = {0};
    if (instance->next_extensions(physical_device, NULL, &list.count, NULL) < VK_SUCCESS)
        return (known_extensions){0};
    list.items = GTALLY_ARENA_NEW(arena, VkExtensionProperties, list.count + OFFER_COUNT);
    if (!list.items ||
        instance->next_extensions(physical_device, NULL, &list.count, list.items) < VK_SUCCESS)
        return (known_extensions){0};
    list.beneath_count = list.count;
    for (int i = 0; !instance->is_ours && i < OFFER_COUNT; i++) {
        if (!has(list.items, list.beneath_count, offers[i].extensionName))
            list.items[list.count++] = offers[i];
    }
    return list;
}

bool gtally_driver_has_extension(VkPhysicalDevice physical_device, const char *name)
{
    gtally_arena arena = {0};
    const known_extensions list = list_extensions(physical_device, &arena);
    const bool found = list.items && has(list.items, list.beneath_count, name);
    gtally_arena_release(&arena);
    return found;
}

static bool is_ours_alone(known_extensions list, const char *name)
{
    return list.items &&
           has(list.items + list.beneath_count, list.count - list.beneath_count, name);
}

static VkResult hand_out(const VkExtensionProperties *all, uint32_t all_count, uint32_t *count,
                         VkExtensionProperties *wanted)
{
    *count = wanted ? MIN(*count, all_count) : all_count;
    if (wanted)
        memcpy(wanted, all, *count * sizeof *all);
    return *count < all_count ? VK_INCOMPLETE : VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_EnumerateDeviceExtensionProperties(VkPhysicalDevice physical_device, const char *layer,
                                        uint32_t *count, VkExtensionProperties *wanted)
{
    if (layer && strcmp(layer, gtally_layer_name()) == 0)
        return hand_out(offers, OFFER_COUNT, count, wanted);
    if (layer && *layer)
        return gtally_instance_of(physical_device)
            ->next_extensions(physical_device, layer, count, wanted);
    gtally_arena arena = {0};
    const known_extensions list = list_extensions(physical_device, &arena);
    const VkResult result =
        list.items ? hand_out(list.items, list.count, count, wanted) : VK_ERROR_OUT_OF_HOST_MEMORY;
    gtally_arena_release(&arena);
    return result;
}

/* The layers beneath are not shown a struct that they have not offered. */
static void get_features(PFN_vkGetPhysicalDeviceFeatures2 beneath, VkPhysicalDevice physical_device,
                         VkPhysicalDeviceFeatures2 *features)
{
    VkBaseOutStructure *before = (VkBaseOutStructure *)features;
    while (before->pNext &&
           before->pNext->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT)
        before = before->pNext;
    VkPhysicalDeviceFrameBoundaryFeaturesEXT *asked = (void *)before->pNext;
    gtally_arena arena = {0};
    const bool is_ours = asked && is_ours_alone(list_extensions(physical_device, &arena),
                                                offers[FRAME_BOUNDARY].extensionName);
    gtally_arena_release(&arena);
    if (is_ours)
        before->pNext = asked->pNext;
    beneath(physical_device, features);
    if (is_ours) {
        before->pNext = (VkBaseOutStructure *)asked;
        asked->frameBoundary = VK_TRUE;
    }
}

static VKAPI_ATTR void VKAPI_CALL
hook_GetPhysicalDeviceFeatures2(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2 *features)
{
    get_features(gtally_instance_of(handle)->next_features, handle, features);
}

static VKAPI_ATTR void VKAPI_CALL
hook_GetPhysicalDeviceFeatures2KHR(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2 *features)
{
    get_features(gtally_instance_of(handle)->next_features_khr, handle, features);
}

/* Ours comes first, since tools are listed from the program down to the driver. */
static VkResult list_tools(PFN_vkGetPhysicalDeviceToolProperties beneath,
                           VkPhysicalDevice physical_device, uint32_t *count,
                           VkPhysicalDeviceToolProperties *tools)
{
    if (tools && !*count)
        return VK_INCOMPLETE;
    uint32_t others = tools ? *count - 1 : 0;
    const VkResult result = beneath(physical_device, &others, tools ? tools + 1 : NULL);
    *count = others + 1;
    if (!tools)
        return result;
    *tools = (VkPhysicalDeviceToolProperties){
        .sType = tools->sType,
        .pNext = tools->pNext,
        .name = "gputally",
        .version = GTALLY_VERSION_TEXT,
        .purposes = VK_TOOL_PURPOSE_PROFILING_BIT | VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT,
        .description = "Measures GPU work, and shows objects' names and debug labels",
    };
    snprintf(tools->layer, sizeof tools->layer, "%s", gtally_layer_name());
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetPhysicalDeviceToolProperties(
    VkPhysicalDevice handle, uint32_t *count, VkPhysicalDeviceToolProperties *tools)
{
    return list_tools(gtally_instance_of(handle)->next_tools, handle, count, tools);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetPhysicalDeviceToolPropertiesEXT(
    VkPhysicalDevice handle, uint32_t *count, VkPhysicalDeviceToolProperties *tools)
{
    return list_tools(gtally_instance_of(handle)->next_tools_ext, handle, count, tools);
}

bool gtally_offers_withdraw(VkPhysicalDevice physical_device, VkDeviceCreateInfo *info,
                            gtally_arena *arena)
{
    const known_extensions list = list_extensions(physical_device, arena);
    const char **kept = GTALLY_ARENA_NEW(arena, const char *, info->enabledExtensionCount);
    if (!list.items || !kept)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (!is_ours_alone(list, info->ppEnabledExtensionNames[i]))
            kept[count++] = info->ppEnabledExtensionNames[i];
    }
    info->ppEnabledExtensionNames = kept;
    info->enabledExtensionCount = count;
    /* If the chain cannot be copied the struct stays, and a driver passes over one that it lacks.
     */
    if (is_ours_alone(list, offers[FRAME_BOUNDARY].extensionName))
        gtally_chain_drop(arena, &info->pNext,
                          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT);
    return !arena->failed;
}

const gtally_hook gtally_offer_hooks[] = {
    GTALLY_HOOK(EnumerateDeviceExtensionProperties), GTALLY_HOOK(GetPhysicalDeviceFeatures2),
    GTALLY_HOOK(GetPhysicalDeviceFeatures2KHR),      GTALLY_HOOK(GetPhysicalDeviceToolProperties),
    GTALLY_HOOK(GetPhysicalDeviceToolPropertiesEXT), {0},
};
