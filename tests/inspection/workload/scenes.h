/* Work whose resources, contents and trip counts are known. No resource is made copyable unless the
 * scene itself copies from it. */
#ifndef TESTS_INSPECTION_WORKLOAD_SCENES_H
#define TESTS_INSPECTION_WORKLOAD_SCENES_H

#include "workloads/vulkan/internals.h"

#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each gets the words after its name, as one text. */
void run_dispatches(test_vk *vk, const char *words);
void run_draws(test_vk *vk, const char *words);
void run_mesh(test_vk *vk, const char *words);
void run_bindings(test_vk *vk, const char *words);
void run_formats(test_vk *vk, const char *words);

/* Mapped and zeroed. */
test_vk_buffer create_buffer(test_vk *vk, const char *name, VkDeviceSize bytes,
                             VkBufferUsageFlags usage);

/* Counts of 0 in `info` mean 1. */
VkImage create_image(test_vk *vk, const char *name, VkImageCreateInfo info);
VkImageView create_view(test_vk *vk, VkImage image, VkFormat format, VkImageSubresourceRange range);

/* From the undefined layout, if `from` is 0. */
void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                   VkImageLayout from, VkImageLayout to);

VkDescriptorSetLayout create_set_layout(test_vk *vk, VkDescriptorSetLayoutCreateFlags flags,
                                        uint32_t count,
                                        const VkDescriptorSetLayoutBinding *bindings);
VkDescriptorSet create_set(test_vk *vk, VkDescriptorSetLayout layout);
VkPipelineLayout create_layout(test_vk *vk, uint32_t count, const VkDescriptorSetLayout *sets,
                               VkPushConstantRange pushed);
VkPipeline create_compute(test_vk *vk, VkPipelineLayout layout, const uint32_t *code, size_t bytes);

/* The caller destroys its module. */
VkPipelineShaderStageCreateInfo create_stage(const test_vk *vk, VkShaderStageFlagBits stage,
                                             const uint32_t *code, size_t bytes);

#endif
