#include "plugin_check/ranges/validation.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

#define LAYER "VK_LAYER_KHRONOS_validation"
#define LAYERS_VARIABLE "VK_INSTANCE_LAYERS"

static const char *absence =
    "the validation layer is not installed (on Debian, vulkan-validationlayers)";
static char *other_layers; /* that the user has asked for, or NULL */
static bool is_outdated;
static gtally_error first_error;

void gtally_validation_start(void)
{
    VkLayerProperties layers[128];
    uint32_t count = GTALLY_COUNT_OF(layers);
    if (vkEnumerateInstanceLayerProperties(&count, layers) < 0)
        return;
    bool is_installed = false;
    for (uint32_t i = 0; i < count; i++)
        is_installed |= strcmp(layers[i].layerName, LAYER) == 0;
    const char *given = getenv(LAYERS_VARIABLE);
    other_layers = given ? strdup(given) : NULL;
    char *list = NULL;
    if (!is_installed || asprintf(&list, LAYER "%s%s", given ? ":" : "", given ? given : "") < 0)
        return;
    if (setenv(LAYERS_VARIABLE, list, 1) == 0)
        absence = NULL;
    free(list);
}

void gtally_validation_stop(const char *reason)
{
    if (other_layers)
        setenv(LAYERS_VARIABLE, other_layers, 1);
    else
        unsetenv(LAYERS_VARIABLE);
    absence = reason;
}

const char *gtally_validation_absence(void)
{
    return absence;
}

/* A messenger is left to its instance, so that it hears of what the device's end shows. */
static bool is_about_messenger(const VkDebugUtilsMessengerCallbackDataEXT *data)
{
    return strstr(data->pMessage, "VkDebugUtilsMessengerEXT");
}

/* The usual way to copy a pool takes its unused slots along, which every driver allows. */
static bool is_about_unused_query(const VkDebugUtilsMessengerCallbackDataEXT *data)
{
    static const char *const rules[] = {"VUID-vkCmdCopyQueryPoolResults-None-08752",
                                        "query may return no data"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(rules); i++)
        if (strstr(data->pMessage, rules[i]) ||
            (data->pMessageIdName && strstr(data->pMessageIdName, rules[i])))
            return true;
    return false;
}

/* Older layers put handles and ids first, up to a bar. */
static void keep_error(const VkDebugUtilsMessengerCallbackDataEXT *data)
{
    const char *id = strstr(data->pMessage, "MessageID = ");
    const char *bar = id ? strchr(id, '|') : NULL;
    const char *text = bar ? bar + 1 + strspn(bar + 1, " ") : data->pMessage;
    const char *link = strstr(text, " (https://");
    gtally_error_format(&first_error, "%s: %.*s", data->pMessageIdName ? data->pMessageIdName : "",
                        (int)(link ? (size_t)(link - text) : strlen(text)), text);
    for (char *end = first_error.message; (end = strchr(end, '\n'));)
        *end = ' ';
}

static VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                VkDebugUtilsMessageTypeFlagsEXT types,
                                const VkDebugUtilsMessengerCallbackDataEXT *data, void *user_data)
{
    (void)types, (void)user_data;
    is_outdated |= strstr(data->pMessage, "is not supported by this layer") != NULL;
    if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT && !first_error.message[0] &&
        !is_about_messenger(data) && !is_about_unused_query(data))
        keep_error(data);
    return VK_FALSE;
}

void gtally_validation_listen(VkInstance instance)
{
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = hear};
    const PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VkDebugUtilsMessengerEXT messenger;
    if (!absence && create)
        create(instance, &info, NULL, &messenger);
}

bool gtally_validation_is_outdated(void)
{
    return !absence && is_outdated;
}

const char *gtally_validation_error(void)
{
    return !absence && first_error.message[0] ? first_error.message : NULL;
}

void gtally_validation_forget(void)
{
    first_error.message[0] = '\0';
}
