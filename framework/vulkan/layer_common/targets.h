/* What subpasses and graphics pipelines draw to, and that as the fact `target`. Any thread. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_TARGETS_H
#define GTALLY_VULKAN_LAYER_COMMON_TARGETS_H

#include "vulkan/layer_common/device.h"

enum { GTALLY_MOST_COLORS = 8 };

/* All zeros where they are not known. */
typedef struct gtally_attachments {
    VkFormat colors[GTALLY_MOST_COLORS];
    VkFormat depth;   /* or stencil */
    uint32_t samples; /* the most of any */
    uint32_t view_mask;
} gtally_attachments;

gtally_attachments gtally_attachments_of_subpass(gtally_device *device, VkRenderPass pass,
                                                 uint32_t subpass);
/* It needs the views' sizes: see sizes.h. */
gtally_attachments gtally_attachments_of_rendering(gtally_device *device,
                                                   const VkRenderingInfo *info);
/* For a secondary command buffer that continues a pass. */
gtally_attachments gtally_attachments_inherited(gtally_device *device,
                                                const VkCommandBufferInheritanceInfo *info);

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
