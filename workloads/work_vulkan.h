/* Headless Vulkan work with known answers, for `gputally selftest`, tests and benchmarks. Link
 * `work_vulkan`.
 *
 * Nothing here records or submits GPU work unless its name says so, so a test knows every event.
 * Any failure prints its cause and exits. The device owns all that is made with it, until
 * work_vk_destroy. Threads may share a device if each records from a command pool of its own. */
#ifndef WORKLOADS_WORK_VULKAN_H
#define WORKLOADS_WORK_VULKAN_H

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

enum {
    WORK_VK_GROUP_SIZE = 64, /* compute invocations in a work group */
    WORK_VK_MAX_QUEUES = 16,
    WORK_VK_MAX_SUBPASSES = 4
};

#define WORK_VK_FORMAT VK_FORMAT_R32_SFLOAT

/* Exits unless a Vulkan call succeeds. */
#define WORK_VK_OK(call) work_vk_require((call), #call)
void work_vk_require(VkResult result, const char *call);

/* ---- Instance and device ---- */

typedef struct work_vk work_vk;

/* All zero gives Vulkan 1.3 with VK_EXT_debug_utils, one queue, and these features:
 * multiDrawIndirect, multiview, timelineSemaphore, synchronization2 and dynamicRendering. */
typedef struct work_vk_options {
    uint32_t api_version; /* below 1.3, only multiDrawIndirect is enabled */
    const char *engine;   /* for VkApplicationInfo; may be NULL */
    bool bare;            /* no extension and no feature unless given here */
    bool query_features;  /* pipelineStatisticsQuery and occlusionQueryPrecise too */
    const char *const *instance_extensions; /* both end with NULL */
    const char *const *device_extensions;
    const void *features; /* a chain for VkDeviceCreateInfo, in place of the default features */
    /* Push constants go to these stages too, besides the one that reads them. */
    VkShaderStageFlags extra_push_stages;
    uint32_t adapter;     /* the index of the physical device */
    uint32_t queue_count; /* from the first family, as far as it has them */
    bool every_family;    /* also a queue from each other family */
    /* Called before vkCreateDevice, with `instance`, `physical` and `properties` set. */
    void (*amend)(void *user, const work_vk *vk, VkDeviceCreateInfo *info);
    void *user;
} work_vk_options;

typedef struct work_vk_queue {
    VkQueue handle;
    uint32_t family;
    VkQueueFlags flags;
} work_vk_queue;

/* Mapped, coherent and zeroed; fit for storage, transfers, indices and indirect arguments. */
typedef struct work_vk_buffer {
    VkBuffer handle;
    VkDeviceSize bytes;
    void *data;
} work_vk_buffer;

struct work_vk {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkQueue queue; /* queues[0], which can draw and dispatch */
    uint32_t family;
    VkCommandPool pool; /* for that family; its buffers can be reset one by one */
    uint32_t queue_count;
    work_vk_queue queues[WORK_VK_MAX_QUEUES];

    work_vk_buffer *sums;    /* every compute invocation adds to it, so order does not matter */
    VkPipelineLayout layout; /* for compute; both have the cost as their one push constant */
    VkPipelineLayout graphics_layout;
    VkShaderStageFlags extra_push_stages;
    VkDescriptorSet set;
    struct work_vk_internals *internals;
};

work_vk *work_vk_create(const work_vk_options *options); /* NULL for the defaults */
void work_vk_destroy(work_vk *vk);                       /* waits for the device first */

/* Hands a query pool, semaphore, fence or event to the device, to be destroyed with it. */
void work_vk_own(work_vk *vk, VkObjectType type, void *handle);

work_vk_buffer *work_vk_create_buffer(work_vk *vk, VkDeviceSize bytes);
VkQueryPool work_vk_create_queries(work_vk *vk, VkQueryType type, uint32_t count,
                                   VkQueryPipelineStatisticFlags statistics);
VkSemaphore work_vk_create_timeline(work_vk *vk);
VkFence work_vk_create_fence(work_vk *vk);

/* Waits for the device, then hashes every buffer: `sums`, saved targets and the caller's. */
uint64_t work_vk_checksum(work_vk *vk);

/* ---- Targets and pipelines ---- */

typedef struct work_vk_target_options {
    uint32_t size;      /* pixels a side; 0: 64 */
    uint32_t views;     /* above 1: multiview */
    uint32_t subpasses; /* 0: 1. All draw to the one image */
    bool dynamic;       /* dynamic rendering, in place of a VkRenderPass */
    bool multisampled;  /* four samples; such a target can be resolved, and not saved */
} work_vk_target_options;

/* A colour image. A pass clears it and leaves it in VK_IMAGE_LAYOUT_GENERAL; draws add to it. */
typedef struct work_vk_target {
    work_vk_target_options options; /* with the defaults filled in */
    uint32_t view_mask;
    VkSampleCountFlagBits samples;
    VkImage image;
    VkImageView view;
    VkRenderPass pass; /* both null when dynamic */
    VkFramebuffer framebuffer;
    work_vk_buffer *saved;
} work_vk_target;

work_vk_target *work_vk_create_target(work_vk *vk, const work_vk_target_options *options);

/* `name` is the object name, or NULL. Each `variant` is a different specialization constant. */
VkPipeline work_vk_compute_pipeline(work_vk *vk, const char *name, uint32_t variant);
VkPipeline work_vk_graphics_pipeline(work_vk *vk, const char *name, uint32_t variant,
                                     const work_vk_target *target, uint32_t subpass);

/* ---- Command buffers ---- */

VkCommandPool work_vk_create_pool(work_vk *vk, uint32_t family);

/* These allocate and begin a buffer. A null `pool` is the device's own. A secondary with a
 * `target` continues that subpass; without one, it is for use outside a pass. */
VkCommandBuffer work_vk_begin(work_vk *vk, VkCommandPool pool, VkCommandBufferUsageFlags usage);
VkCommandBuffer work_vk_begin_secondary(work_vk *vk, VkCommandPool pool,
                                        VkCommandBufferUsageFlags usage,
                                        const work_vk_target *target, uint32_t subpass);
void work_vk_end(VkCommandBuffer commands);

/* One vkQueueSubmit of ended buffers. It does not wait. */
void work_vk_submit(VkQueue queue, uint32_t count, const VkCommandBuffer *commands);

/* Ends a buffer, submits it to the first queue, and waits. */
void work_vk_run(work_vk *vk, VkCommandBuffer commands);

/* ---- Recording ---- */

/* An invocation's time is about proportional to `cost`. Lavapipe cuts loops at 65,535 rounds. */
void work_vk_bind_compute(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                          uint32_t cost);
void work_vk_bind_graphics(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                           uint32_t cost);

/* Bind, then one event. Each triangle covers the target once: size * size samples a view. */
void work_vk_dispatch(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                      uint32_t groups, uint32_t cost);
void work_vk_draw(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                  uint32_t triangles, uint32_t cost);

/* Of `flags`, a VkRenderPass heeds only VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT. */
void work_vk_begin_pass(VkCommandBuffer commands, const work_vk_target *target,
                        VkRenderingFlags flags);
void work_vk_end_pass(VkCommandBuffer commands, const work_vk_target *target);

/* Makes the image usable without a pass; what it held is lost. No event. */
void work_vk_discard_target(VkCommandBuffer commands, const work_vk_target *target);

/* Copies the image to `saved`, for the checksum: one copy event. */
void work_vk_save_target(VkCommandBuffer commands, const work_vk_target *target);

/* All earlier work, before all later work and the host's reads. */
void work_vk_barrier(VkCommandBuffer commands);

/* ---- Kernels with known answers for the hardware's counters ---- */

enum {
    WORK_VK_ONE_WAVE =
        32, /* a group of this size is one wave, whether waves have 32 threads or 64 */
    WORK_VK_COPY_ROUND_BYTES = 16 * 4 * WORK_VK_ONE_WAVE
};

/* The device that these need. Each makes its pipeline, and binds it for vkCmdDispatch. */
extern const work_vk_options work_vk_kernel_options;

/* In a round, a group of one wave does 16 loads and 16 stores through buffer addresses. The two
 * buffers are made to fit, and are no part of the checksum. */
void work_vk_bind_copy(work_vk *vk, VkCommandBuffer commands, uint32_t groups, uint32_t rounds);

/* In a round, a thread does 128 multiply-adds. */
void work_vk_bind_arithmetic(work_vk *vk, VkCommandBuffer commands, uint32_t group_size,
                             uint32_t rounds);

/* In a round, a thread takes one bilinear sample of a small image. Clearing that is one event. */
void work_vk_bind_sampling(work_vk *vk, VkCommandBuffer commands, uint32_t rounds);

/* ---- Labels ---- */

/* They do nothing on a bare device. */
void work_vk_begin_label(const work_vk *vk, VkCommandBuffer commands, const char *text);
void work_vk_end_label(const work_vk *vk, VkCommandBuffer commands);
void work_vk_insert_label(const work_vk *vk, VkCommandBuffer commands, const char *text);
void work_vk_begin_queue_label(const work_vk *vk, VkQueue queue, const char *text);
void work_vk_end_queue_label(const work_vk *vk, VkQueue queue);
void work_vk_insert_queue_label(const work_vk *vk, VkQueue queue, const char *text);
void work_vk_name_pipeline(const work_vk *vk, VkPipeline pipeline, const char *name);

#endif
