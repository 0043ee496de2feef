/* `current-work MODE [WORD]`, a program that uses Vulkan 1.4 and its extensions. It reads its
 * shaders from the current folder, as NAME.spv for each of shaders/. Failures exit.
 *
 * After naming something that Debian 12's headers lack, run registry/generate.py. */
#ifndef TESTS_LAYER_CURRENT_CURRENT_H
#define TESTS_LAYER_CURRENT_CURRENT_H

#include "names/shader_file.h"

#include "layer/current/generated/declarations.h"

#define CALL(vk, name, ...) ((PFN_##name)vkGetDeviceProcAddr((vk)->device, #name))(__VA_ARGS__)
#define EXTENSIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The feature for the second forms of flags, and for stages with no module. */
extern VkPhysicalDeviceMaintenance5Features wide_flags;

/* With the default features, buffers' addresses, geometry shaders, and the chain `features`. */
work_vk *create_device(const char *const *extensions, void *features);

typedef struct addressed_memory {
    VkDeviceAddress address;
    void *data;
} addressed_memory;

addressed_memory create_memory(work_vk *vk, VkDeviceSize bytes, uint64_t usage);

/* Its module is destroyed with the process. */
VkPipelineShaderStageCreateInfo load_stage(const work_vk *vk, VkShaderStageFlagBits stage,
                                           const char *path);

/* The modes. Each leaves its device alive, as many programs do. */
void draw_meshes(const char *word);
void draw_with_geometry_shader(const char *form);
void make_own_queries_last(const char *word);
void trace_rays(const char *word);
void generate_dispatches(const char *word);
void transfer_by_address(const char *word);
void dispatch_with_heap(const char *word);
void share_queue(const char *word);
void use_cache(const char *kind);
void print_statistics(const char *kind);

#endif
