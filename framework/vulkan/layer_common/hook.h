/* The Vulkan functions that a layer intercepts. Each file that has some lists them in a table. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_HOOK_H
#define GTALLY_VULKAN_LAYER_COMMON_HOOK_H

#include "vulkan/layer_common/dispatch.h"

typedef struct gtally_hook {
    const char *name; /* NULL ends a table */
    PFN_vkVoidFunction function;
} gtally_hook;

/* The row for hook_NAME. It compiles only if that has the type of vkNAME, or of its alias. */
#define GTALLY_HOOK(name) GTALLY_ALIAS_HOOK(name, name)
#define GTALLY_ALIAS_HOOK(name, alias) \
    { \
        "vk" #name, (PFN_vkVoidFunction) _Generic(&hook_##name, PFN_vk##alias : hook_##name) \
    }

/* Starts the definition of a command's hook, with the registry's names for its parameters. */
#define GTALLY_COMMAND_HOOK(name) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(GTALLY_PARAMETERS_##name)

/* `tables` ends with NULL. A hook also serves those of its function's aliases that have none. */
PFN_vkVoidFunction gtally_hook_find(const gtally_hook *const *tables, const char *name);

/* The base's hook for a device function, or NULL. */
PFN_vkVoidFunction gtally_base_hook_find(const char *name);

extern const gtally_hook gtally_instance_hooks[], gtally_device_hooks[], gtally_queue_hooks[],
    gtally_command_buffer_hooks[], gtally_pipeline_hooks[], gtally_label_hooks[],
    gtally_event_hooks[], gtally_offer_hooks[], gtally_target_hooks[], gtally_size_hooks[],
    gtally_cached_hooks[];

#endif
