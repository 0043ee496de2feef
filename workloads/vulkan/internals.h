/* What the files of work_vulkan share. */
#ifndef WORKLOADS_VULKAN_INTERNALS_H
#define WORKLOADS_VULKAN_INTERNALS_H

#include "workloads/work_vulkan.h"

#include <pthread.h>
#include <stddef.h>

/* With no type, the handle is heap memory. */
typedef struct owned_object {
    struct owned_object *next;
    VkObjectType type;
    void *handle;
} owned_object;

typedef struct listed_buffer {
    struct listed_buffer *next;
    work_vk_buffer buffer;
} listed_buffer;

struct work_vk_internals {
    pthread_mutex_t lock; /* guards both lists, which have the newest first */
    owned_object *objects;
    listed_buffer *buffers;
    bool debug_utils;
};

/* Zeroed, or the program ends. */
void *work_vk_allocate(size_t bytes);

/* Memory with the `required` properties, and with the `preferred` ones if there is such. */
VkDeviceMemory work_vk_allocate_memory(work_vk *vk, const VkMemoryRequirements *needs,
                                       VkMemoryPropertyFlags required,
                                       VkMemoryPropertyFlags preferred);

/* The same, with a chain for VkMemoryAllocateInfo. */
VkDeviceMemory work_vk_allocate_chained(work_vk *vk, const VkMemoryRequirements *needs,
                                        VkMemoryPropertyFlags required,
                                        VkMemoryPropertyFlags preferred, const void *chain);

/* Fills in the target's image and view. */
void work_vk_create_image(work_vk *vk, const VkImageCreateInfo *info, VkImageViewType view_type,
                          work_vk_target *target);

/* A set whose first binding is `sums`, and its layout. */
VkDescriptorSet work_vk_create_set(work_vk *vk, uint32_t count,
                                   const VkDescriptorSetLayoutBinding *bindings,
                                   VkDescriptorSetLayout *layout);
VkPipelineLayout work_vk_create_layout(work_vk *vk, VkDescriptorSetLayout set_layout,
                                       VkPushConstantRange constants);

/* A compute pipeline. `variant` is its first specialization constant. */
VkPipeline work_vk_compile(work_vk *vk, const char *name, uint32_t variant, VkPipelineLayout layout,
                           const uint32_t *code, size_t bytes);

work_vk_buffer *work_vk_create_buffer_in(work_vk *vk, VkDeviceSize bytes,
                                         VkMemoryPropertyFlags preferred);
void work_vk_create_bindings(work_vk *vk);
void work_vk_destroy_objects(work_vk *vk);

#endif
