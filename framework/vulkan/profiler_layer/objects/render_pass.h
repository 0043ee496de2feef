/* A VkRenderPass, as kept in its device's `render_passes`. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_RENDER_PASS_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_RENDER_PASS_H

#include <vulkan/vulkan_core.h>

enum { GTALLY_KEPT_COLOR_FORMATS = 8 };

typedef struct gtally_render_pass {
    uint32_t subpass_count;
    VkFormat (*color_formats)[GTALLY_KEPT_COLOR_FORMATS]; /* for each subpass, after the masks */
    uint32_t view_masks[];
} gtally_render_pass;

#endif
