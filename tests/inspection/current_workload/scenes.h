/* Known work by way of Vulkan 1.4 and current extensions. */
#ifndef TESTS_INSPECTION_CURRENT_WORKLOAD_SCENES_H
#define TESTS_INSPECTION_CURRENT_WORKLOAD_SCENES_H

#include "inspection/workload/scenes.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CALL(name) ((PFN_##name)vkGetDeviceProcAddr(vk->device, #name))

/* Each gets the words after its name, as one text. */
void run_compute(work_vk *vk, const char *words);
void run_graphics(work_vk *vk, const char *words);
void run_rays(work_vk *vk, const char *words);
void run_descriptors(work_vk *vk, const char *words);
void run_transfers(work_vk *vk, const char *words);

typedef struct addressed_buffer {
    VkBuffer handle;
    VkDeviceAddress address;
    VkDeviceSize bytes;
    uint32_t *words;
} addressed_buffer;

addressed_buffer create_addressed(work_vk *vk, const char *name, VkDeviceSize bytes,
                                  VkBufferUsageFlags usage);

static inline VkDeviceAddressRangeKHR range_of(addressed_buffer buffer, VkDeviceSize offset,
                                               VkDeviceSize bytes)
{
    return (VkDeviceAddressRangeKHR){buffer.address + offset, bytes};
}

/* By the name that CMakeLists.txt gives it, or by a path that has a slash. */
VkShaderModuleCreateInfo load_shader(const char *name);
VkPipelineShaderStageCreateInfo load_stage(const work_vk *vk, VkShaderStageFlagBits stage,
                                           const char *name);

/* A scene of trips.glsl has two events that run it: with 3 trips, and then with 5. */
enum { FIRST_TRIPS = 3, SECOND_TRIPS = 5, PUSH_BYTES = 256, LAST_WORD = 100 };

typedef struct trips_push {
    VkDeviceAddress total;
    uint32_t trips;
    VkDeviceAddress scene;
} trips_push;

/* As push data if there is no layout. */
void push_bytes(const work_vk *vk, VkCommandBuffer commands, VkPipelineLayout layout,
                uint32_t offset, uint32_t bytes, const void *data);

/* Runs the commands, and prints the total. */
void finish_trips(work_vk *vk, VkCommandBuffer commands, addressed_buffer total);

#endif
