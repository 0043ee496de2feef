/* A VkRenderPass, as kept in its device's `render_passes`. */
#ifndef GTALLY_LAYER_OBJECTS_RENDER_PASS_H
#define GTALLY_LAYER_OBJECTS_RENDER_PASS_H

#include <stdint.h>

typedef struct gtally_render_pass {
    uint32_t subpass_count;
    uint32_t view_masks[];
} gtally_render_pass;

#endif
