/* How a plugin takes on a GPU, present or only described. Every plugin has this extension. */
#ifndef GPUTALLY_ABI_ADAPTERS_H
#define GPUTALLY_ABI_ADAPTERS_H

#include <gputally/abi/plugin.h>
#include <vulkan/vulkan_core.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_ADAPTERS "gtally.adapters/1"

/* Match adapters by `uuid` or `pci_address`, never by name or position. */
typedef struct gtally_adapter_info {
    uint32_t struct_size;
    uint32_t vendor_id;
    uint32_t device_id;
    uint32_t device_type; /* VkPhysicalDeviceType */
    uint32_t api_version;
    uint32_t driver_id; /* VkDriverId, or 0 */
    uint32_t driver_version;
    uint8_t uuid[16];     /* Vulkan's deviceUUID; all zeros when unknown */
    char pci_address[20]; /* "0000:03:00.0"; empty when unknown */
    char name[256];
    char driver_name[256];
    char driver_info[256];
} gtally_adapter_info;

enum {
    /* get_instance_proc_addr bypasses the loader, as inside a layer: a plugin must not make a
     * device of its own. */
    GTALLY_VULKAN_BENEATH_LOADER = 1 << 0,
    /* The host sets the GPU's clocks itself: a plugin must leave them as they are. */
    GTALLY_VULKAN_HOST_SETS_CLOCKS = 1 << 1,
    /* Nobody is to set them. A sampler that cannot count at the present clocks fails to open. */
    GTALLY_VULKAN_CLOCKS_UNCHANGED = 1 << 2
};

/* The way to an adapter's Vulkan driver. Inside the layer these lead to the layers beneath it. */
typedef struct gtally_vulkan_adapter {
    uint32_t struct_size;
    /* The version that the instance was made for. Below 1.1 it has
     * VK_KHR_get_physical_device_properties2 instead: ask for the KHR names. */
    uint32_t instance_version;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    uint32_t flags;
} gtally_vulkan_adapter;

/* A chip that the plugin can describe, plan for and compile for with no such GPU present. */
typedef struct gtally_target_info {
    uint32_t struct_size;
    const char *name;
    const char *description;
} gtally_target_info;

/* One plugin's hold on one adapter or target. The plugin defines the struct, and every other
 * extension starts from it. Calls that take a source come from one thread at a time. */
typedef struct gtally_source gtally_source;

typedef struct gtally_source_info {
    uint32_t struct_size;
    const char *route; /* how this plugin reads the adapter, in a few words */
    /* What another driver or setting would add, or NULL. If it speaks of "PREFIX.*", it also
     * answers a user who asks for an unknown counter with that prefix. */
    const char *advice;
} gtally_source_info;

typedef struct gtally_ext_adapters {
    uint32_t struct_size;
    /* GTALLY_ERROR_NOT_FOUND means "not my hardware" and is passed over in silence; any other
     * failure is shown beside the adapter. `vulkan` is NULL for an adapter with no Vulkan driver.
     * Both structs outlive the source. */
    gtally_status (*attach)(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error);
    void (*detach)(gtally_source *source);
    /* Valid until detach. */
    const gtally_source_info *(*describe)(gtally_source *source);

    /* Optional. The GPUs that the plugin finds without Vulkan, from index 0 until
     * GTALLY_ERROR_NOT_FOUND. The host drops those that Vulkan lists too. */
    gtally_status (*discover)(gtally_plugin_instance *instance, uint32_t index,
                              gtally_adapter_info *adapter);

    /* Optional, both or neither. `target` gives NULL past the last one; its result lives as long
     * as the instance. `attach_target` may accept more names than are listed, such as PCI ids, and
     * gives GTALLY_ERROR_NOT_FOUND for the rest. It fills in what it knows of `adapter`. */
    const gtally_target_info *(*target)(gtally_plugin_instance *instance, uint32_t index);
    gtally_status (*attach_target)(gtally_plugin_instance *instance, const char *name,
                                   gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error);
} gtally_ext_adapters;

GTALLY_END_DECLS

#endif
