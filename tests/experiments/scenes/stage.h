/* What the scenes are drawn with: a target with depth, a large texture, and pipelines. */
#ifndef TESTS_EXPERIMENTS_SCENES_STAGE_H
#define TESTS_EXPERIMENTS_SCENES_STAGE_H

#include "workloads/work_vulkan.h"

enum { RED_OF_FIRST_LEVEL = 200, RED_OF_LAST_LEVEL = 100 };

typedef struct costs {
    uint32_t vertex;
    uint32_t fragment;
    float depth;
    uint32_t stray_share;
} costs;

typedef struct stage {
    work_vk *vk;
    uint32_t size;
    bool dynamic_viewport;
    VkImage colour;
    VkImageView views[2]; /* colour and depth */
    VkPipelineLayout layout;
    VkDescriptorSet set;
} stage;

/* Fills in all after `dynamic_viewport`. It submits the texture's upload. */
void stage_create(stage *self, uint32_t texture_size);

VkPipeline stage_pipeline(const stage *self, const char *name, const uint32_t *fragment_code,
                          size_t bytes);

/* A pass that clears, and binds all that a draw needs but its costs. */
void stage_begin(const stage *self, VkCommandBuffer commands, VkPipeline pipeline);

/* Four bytes a pixel, red first. */
void stage_save(const stage *self, VkCommandBuffer commands, const work_vk_buffer *pixels);

#endif
