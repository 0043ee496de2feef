/* Which of a driver's features a pipeline is compiled with. Some change the code and some exclude
 * others, so a device has only those that the shaders declare and that their program enabled. */
#ifndef GTALLY_SHADER_COMPILER_FEATURES_H
#define GTALLY_SHADER_COMPILER_FEATURES_H

#include "shader/child/message.h"

#include <vulkan/vulkan_core.h>

enum { MAX_FEATURE_ROWS = 512, MAX_FEATURE_STRUCTS = 128, MAX_STRUCT_FEATURES = 64 };

/* By the rows of generated/features.def. */
typedef struct feature_set {
    bool has[MAX_FEATURE_ROWS];
} feature_set;

/* The first struct is VkPhysicalDeviceFeatures2, and leads to the others. */
typedef struct feature_chain {
    struct any_features {
        VkStructureType sType;
        void *pNext;
        VkBool32 features[MAX_STRUCT_FEATURES];
    } structs[MAX_FEATURE_STRUCTS];
    uint32_t count;
} feature_chain;

/* Of all that the tables name, what a driver has. */
typedef struct feature_offers {
    feature_set features;
    feature_chain chain;
    const char *extensions[MAX_FEATURE_ROWS];
    uint32_t extension_count;
} feature_offers;

void features_read(feature_offers *offers, VkPhysicalDevice adapter,
                   PFN_vkEnumerateDeviceExtensionProperties list_extensions,
                   PFN_vkGetPhysicalDeviceFeatures2 get_features);

bool features_have(const feature_set *set, const char *name);

/* Those that every device has, and those offered of `names`, which is a JSON array or NULL. */
feature_set features_of_program(const feature_offers *offers, const json_t *names);

/* Adds what a module declares. It is an error if the driver lacks some of that. */
gtally_status features_add_module(feature_set *set, const feature_offers *offers, gtally_part code,
                                  const char *stage_name, gtally_error *error);

/* For VkDeviceCreateInfo. */
void features_chain(const feature_set *set, const feature_offers *offers, feature_chain *chain);

#endif
