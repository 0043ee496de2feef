/* A row of a table of the Vulkan functions that a layer intercepts. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_HOOK_H
#define GTALLY_VULKAN_LAYER_COMMON_HOOK_H

#include <vulkan/vulkan_core.h>

typedef struct gtally_hook {
    const char *name; /* NULL ends a table */
    PFN_vkVoidFunction function;
} gtally_hook;

#define GTALLY_HOOK(name) \
    { \
        "vk" #name, (PFN_vkVoidFunction)hook_##name \
    }

#endif
