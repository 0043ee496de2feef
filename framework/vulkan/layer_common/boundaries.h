/* The calls that can carry a VkFrameBoundaryEXT, to the layer beneath. The layers offer that
 * extension on every driver, so the struct is left out for a device that was made without it. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_BOUNDARIES_H
#define GTALLY_VULKAN_LAYER_COMMON_BOUNDARIES_H

#include "vulkan/layer_common/batches.h"

VKAPI_ATTR VkResult VKAPI_CALL gtally_present(VkQueue queue, const VkPresentInfoKHR *info);
VKAPI_ATTR VkResult VKAPI_CALL gtally_bind_sparse(VkQueue queue, uint32_t count,
                                                  const VkBindSparseInfo *infos, VkFence fence);

#endif
