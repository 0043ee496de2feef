/* A dispatch table: the device functions that the layers call, each with the type that the Vulkan
 * registry gives it. A function and its aliases share a member, which is NULL if the device has
 * none of them. After naming a new function, type or constant of Vulkan's in a layer, run
 * registry/generate.py. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_DISPATCH_H
#define GTALLY_VULKAN_LAYER_COMMON_DISPATCH_H

#include <vulkan/vk_layer.h>

/* These come after Vulkan's own header, since they add what it lacks. */
#include "vulkan/registry/generated/declarations.h"
#include "vulkan/registry/generated/signatures.h"

typedef struct gtally_dispatch {
#define FUNCTION(member, name) PFN_vk##member member;
#define ALIAS(...)
#include "vulkan/registry/generated/functions.def"
#undef ALIAS
#undef FUNCTION
} gtally_dispatch;

struct gtally_device;

/* Fills a zeroed table with what `find` gives for each name. `enabled` made the device. */
void gtally_dispatch_load(gtally_dispatch *dispatch, const struct gtally_device *device,
                          const VkDeviceCreateInfo *enabled,
                          PFN_vkVoidFunction (*find)(const struct gtally_device *, const char *));

/* "vk" and the member that serves a function's name; or that name, if the table has none. */
const char *gtally_dispatch_member_of(const char *name);

#endif
