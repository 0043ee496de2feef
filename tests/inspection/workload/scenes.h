/* Work whose resources, contents and trip counts are known. No resource is made copyable unless the
 * scene itself copies from it. */
#ifndef TESTS_INSPECTION_WORKLOAD_SCENES_H
#define TESTS_INSPECTION_WORKLOAD_SCENES_H

#include "workloads/vulkan/internals.h"

#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each gets the words after its name, as one text. */
void run_dispatches(work_vk *vk, const char *words);
void run_draws(work_vk *vk, const char *words);
void run_mesh(work_vk *vk, const char *words);
void run_bindings(work_vk *vk, const char *words);
void run_formats(work_vk *vk, const char *words);

/* Mappable, and for buffers with device addresses. */
VkDeviceMemory allocate_addressed(work_vk *vk, const VkMemoryRequirements *needs);
void set_name(const work_vk *vk, VkObjectType type, uint64_t handle, const char *name);

/* Mapped and zeroed. With a device address if `usage` asks for one. */
work_vk_buffer create_buffer(work_vk *vk, const char *name, VkDeviceSize bytes,
                             VkBufferUsageFlags usage);

/* Counts of 0 in `info` mean 1. */
VkImage create_image(work_vk *vk, const char *name, VkImageCreateInfo info);
VkImageView create_view(work_vk *vk, VkImage image, VkFormat format, VkImageSubresourceRange range);

/* From the undefined layout, if `from` is 0. */
void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                   VkImageLayout from, VkImageLayout to);

VkDescriptorSetLayout create_set_layout(work_vk *vk, VkDescriptorSetLayoutCreateFlags flags,
                                        uint32_t count,
                                        const VkDescriptorSetLayoutBinding *bindings);
VkDescriptorSet create_set(work_vk *vk, VkDescriptorSetLayout layout);
VkPipelineLayout create_layout(work_vk *vk, uint32_t count, const VkDescriptorSetLayout *sets,
                               VkPushConstantRange pushed);
VkPipeline create_compute(work_vk *vk, VkPipelineLayout layout, const uint32_t *code, size_t bytes);

/* The caller destroys its module. */
VkPipelineShaderStageCreateInfo create_stage(const work_vk *vk, VkShaderStageFlagBits stage,
                                             const uint32_t *code, size_t bytes);

#endif
