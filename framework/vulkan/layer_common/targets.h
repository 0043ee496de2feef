/* What graphics pipelines draw to, as the fact `target`. Any thread. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_TARGETS_H
#define GTALLY_VULKAN_LAYER_COMMON_TARGETS_H

#include "vulkan/layer_common/device.h"

typedef struct gtally_target_text {
    char text[128]; /* such as "RGBA16F+RG16F D32F 4xMSAA" or "depth-only D16"; "" if unknown */
} gtally_target_text;

gtally_target_text gtally_target_of(gtally_device *device,
                                    const VkGraphicsPipelineCreateInfo *info);

/* The base's hooks, for a layer's own to call in place of the driver. */
VkResult gtally_create_render_pass(gtally_device *device, const VkRenderPassCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkRenderPass *handle);
VkResult gtally_create_render_pass2(gtally_device *device, const VkRenderPassCreateInfo2 *info,
                                    const VkAllocationCallbacks *allocator, VkRenderPass *handle);
void gtally_destroy_render_pass(gtally_device *device, VkRenderPass handle,
                                const VkAllocationCallbacks *allocator);

#endif
