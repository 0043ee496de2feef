/* What the layers offer a program beyond its driver: VK_EXT_tooling_info, which says that a tool
 * listens to names and labels, and VK_EXT_frame_boundary. Any thread.
 *
 * The manifests list neither: the loader would add them to the driver's own list, and a layer could
 * no longer tell whether the driver has them. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_OFFERS_H
#define GTALLY_VULKAN_LAYER_COMMON_OFFERS_H

#include "util/arena.h"
#include "vulkan/layer_common/instance.h"

/* As in the manifest that loaded this layer. Each layer defines it. */
const char *gtally_layer_name(void);

/* While the instance is being created. */
void gtally_offers_prepare(gtally_instance *instance);

/* Also true if a layer beneath has it. */
bool gtally_driver_has_extension(VkPhysicalDevice physical_device, const char *name);

/* Takes what the driver lacks out of a copy of the program's info. False if memory ran out. */
bool gtally_offers_withdraw(VkPhysicalDevice physical_device, VkDeviceCreateInfo *info,
                            gtally_arena *arena);

#endif
