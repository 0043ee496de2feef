/* Sampling a range of commands in a command buffer.
 *
 * The host opens a sampler on a device for one pass, and makes pools of slots from it. A sample
 * takes one slot, or one for each view in a multiview render pass. A pool serves one command buffer
 * at a time:
 *
 *     recording    cmd_open_pool, (cmd_begin, the work, cmd_end)..., cmd_close_pool
 *     each run     cmd_reset or host_reset, the command buffer, cmd_copy or read, decode
 *
 * The host may leave slots unused. Calls on one pool never overlap; calls on different pools, and
 * calls on the sampler, come from any thread at any time. No call may wait for the GPU. */
#ifndef GPUTALLY_ABI_RANGE_H
#define GPUTALLY_ABI_RANGE_H

#include <gputally/abi/counters.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_RANGE "gtally.range/1"

/* Both are the plugin's to define. */
typedef struct gtally_range_sampler gtally_range_sampler;
typedef struct gtally_pool gtally_pool;

enum {
    GTALLY_NEED_OPTIONAL = 1 << 0, /* the sampler works without it, less well */
    /* Never turn `extension` on: the feature is wanted only where the program has it on. */
    GTALLY_NEED_IF_PROGRAM_HAS_EXTENSION = 1 << 1,
    /* The layer leaves the sampler closed when the program turns `extension` on for itself. */
    GTALLY_NEED_UNSHARED = 1 << 2
};

/* A VkBool32 in a struct that can extend VkDeviceCreateInfo. Vulkan 1.0's features are named
 * within VkPhysicalDeviceFeatures2. */
typedef struct gtally_feature {
    uint32_t structure_type;
    uint32_t structure_bytes; /* 0: no feature */
    uint32_t offset;
} gtally_feature;

/* Something to enable in vkCreateDevice. List only what the adapter has. */
typedef struct gtally_need {
    uint32_t struct_size;
    uint32_t flags;
    const char *extension;    /* may be NULL */
    const char *feature_name; /* NULL when only the extension is needed */
    gtally_feature feature;
    gtally_feature promoted; /* the same feature in a VkPhysicalDeviceVulkan1xFeatures */
} gtally_need;

enum {
    /* A sample's values run from the end of the one before it on the queue, so neighbours share
     * one reading. The host records an empty sample to start a chain. cmd_begin may be left out,
     * or be on the other side of a render pass's edge from cmd_end. */
    GTALLY_RANGE_CHAINED = 1 << 0,
    /* A sample may begin and end on different sides of a render pass's edge. */
    GTALLY_RANGE_CROSSES_PASSES = 1 << 1,
    /* cmd_reset must not be in the command buffer that holds the samples. */
    GTALLY_RANGE_RESET_APART = 1 << 2,
    /* cmd_begin and cmd_end must never be given a secondary command buffer. */
    GTALLY_RANGE_PRIMARY_ONLY = 1 << 3
};

#define GTALLY_NO_QUERY_TYPE UINT32_MAX

typedef struct gtally_range_info {
    uint32_t struct_size;
    uint32_t flags;
    /* The VkQueryType that a sample keeps active. The layer yields to the program's queries of it.
     */
    uint32_t query_type;
    uint32_t need_count; /* at most 64 */
    const gtally_need *needs;
} gtally_range_info;

/* Valid only during `open`. */
typedef struct gtally_range_config {
    uint32_t struct_size;
    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    uint64_t met_needs; /* bit i: needs[i] is enabled. Those not optional always are. */
    const gtally_sampler_pass *pass;
} gtally_range_config;

/* Classes of GPU work, as a mask. */
typedef uint32_t gtally_work;
enum {
    GTALLY_WORK_DRAW = 1 << 0,
    GTALLY_WORK_MESH_DRAW = 1 << 1,
    GTALLY_WORK_DISPATCH = 1 << 2,
    GTALLY_WORK_RAYS = 1 << 3,      /* tracing rays, and building their structures */
    GTALLY_WORK_TRANSFER = 1 << 4,  /* copies, clears, blits and resolves */
    GTALLY_WORK_PASS = 1 << 5,      /* a render pass's load, store and resolve */
    GTALLY_WORK_GENERATED = 1 << 6, /* commands that the device wrote: any of the above */
    GTALLY_WORK_OTHER = 1 << 7,     /* video, graphs and the like, which run no bound pipeline */
    GTALLY_WORK_ANY = 0x7fffffff
};

enum {
    GTALLY_QUEUE_HOST_RESET = 1 << 0, /* use host_reset, not cmd_reset */
    GTALLY_QUEUE_HOST_READ = 1 << 1,  /* use read, not cmd_copy */
    /* Once there has been a render pass, later work can overtake cmd_end. A host that knows it is
     * outside one then follows it with an execution barrier. */
    GTALLY_QUEUE_AWAIT_END = 1 << 2,
    /* host_reset and read work too, and never wait. The host may use them where it can. */
    GTALLY_QUEUE_HOST_OPTIONAL = 1 << 3,
    /* cmd_begin makes the driver forget constants that were pushed for a pipeline not yet bound. A
     * host that sees the pushes repeats those of up to 256 bytes after it. */
    GTALLY_QUEUE_LOSES_CONSTANTS = 1 << 4,
    /* Mesh draws take a query of their own, so a sample holds either only those or none. */
    GTALLY_QUEUE_MESH_APART = 1 << 5,
    /* Sampling can crash the driver at a draw whose geometry shader has no live instruction that
     * emits. A host that sees the shaders adds one that does nothing. */
    GTALLY_QUEUE_NEEDS_EMITS = 1 << 6
};

/* What an open sampler can do on one queue family. Work in neither mask is missing as unsupported.
 */
typedef struct gtally_queue_support {
    uint32_t struct_size;
    uint32_t flags;
    gtally_work measured_work;   /* 0: make no pool for this family */
    gtally_work irrelevant_work; /* work that cannot move the sampler's counters */
    uint32_t slot_bytes;         /* one slot's results, a multiple of 8 */
    /* The width and period of the clock behind gtally_span; 0 bits if `decode` gives no span. */
    uint32_t clock_bits;
    double tick_ns;
} gtally_queue_support;

enum {
    GTALLY_SAMPLE_NO_BEGIN = 1 << 0,  /* chained, and cmd_begin did not come before its work */
    GTALLY_SAMPLE_MESH_DRAWS = 1 << 1 /* it begins with a mesh draw */
};

typedef struct gtally_sample_bytes {
    uint32_t struct_size;
    uint32_t flags;
    uint32_t queue_family;
    uint32_t slot_count;
    const void *slots;    /* slot_count times slot_bytes */
    const void *previous; /* chained: the first slot of the sample before; otherwise NULL */
} gtally_sample_bytes;

/* When a sample ran, on the device's clock. The host zeroes it before `decode`. */
typedef struct gtally_span {
    uint64_t start_ticks;
    uint64_t end_ticks;
    uint32_t known;
} gtally_span;

typedef struct gtally_ext_range {
    uint32_t struct_size;
    /* Valid until the source is detached. */
    const gtally_range_info *(*describe)(gtally_source *source, uint32_t sampler);
    /* Called before anything is recorded, so this is the place to take a profiling lock. Several
     * may be open on one device, one for each pass. */
    gtally_status (*open)(gtally_source *source, const gtally_range_config *config,
                          gtally_range_sampler **sampler, gtally_error *error);
    /* After its pools are destroyed, and before the device is. */
    void (*close)(gtally_range_sampler *sampler);
    void (*queue_support)(gtally_range_sampler *sampler, uint32_t queue_family,
                          gtally_queue_support *support);

    gtally_status (*create_pool)(gtally_range_sampler *sampler, uint32_t queue_family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error);
    void (*destroy_pool)(gtally_pool *pool);

    /* Optional. Around a pool's samples in one recording, inside or outside a render pass. Opening
     * forgets the recording before, which may have been abandoned without a close. */
    void (*cmd_open_pool)(gtally_pool *pool, VkCommandBuffer commands);
    void (*cmd_close_pool)(gtally_pool *pool, VkCommandBuffer commands);
    /* Samples of one sampler never nest, and their slots ascend. */
    void (*cmd_begin)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
    void (*cmd_end)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);

    /* These act on slots 0 to slot_count - 1, outside any render pass. The resets are optional for
     * a sampler that needs none; host_reset is otherwise needed only with GTALLY_QUEUE_HOST_RESET,
     * and gives GTALLY_ERROR_UNSUPPORTED where the device cannot do it. */
    void (*cmd_reset)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count);
    gtally_status (*host_reset)(gtally_pool *pool, uint32_t slot_count);
    /* Needed only without GTALLY_QUEUE_HOST_READ. Every sample that has ended in the pool is
     * executed before it, and then a full barrier, which some drivers' queries do not heed. */
    void (*cmd_copy)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count,
                     VkBuffer buffer, VkDeviceSize offset);
    /* The same bytes as cmd_copy, which are zeros on entry. Called once for a run of the command
     * buffer, after it has finished. GTALLY_NOT_READY makes the host ask again. */
    gtally_status (*read)(gtally_pool *pool, uint32_t slot_count, void *bytes);
    /* Optional, for GTALLY_QUEUE_HOST_READ: saves the results of a secondary command buffer that
     * `commands` has just executed, in a new pool that is only read and destroyed. */
    gtally_status (*cmd_snapshot)(gtally_pool *pool, VkCommandBuffer commands, gtally_pool **copy,
                                  gtally_error *error);

    /* Writes one raw value for each raw counter of the pass: a number or gtally_raw_missing(). */
    void (*decode)(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span);

    /* Optional. Around each submit that holds samples, for hosts that see submits. */
    void (*before_submit)(gtally_range_sampler *sampler, VkQueue queue);
    void (*after_submit)(gtally_range_sampler *sampler, VkQueue queue);
    /* Optional. Reads the device's clock and CLOCK_MONOTONIC at one moment. */
    gtally_status (*calibrate)(gtally_range_sampler *sampler, uint64_t *device_ticks,
                               uint64_t *host_ns);
    /* Optional. Before any other command of a primary command buffer, for hosts that see that. */
    void (*cmd_prepare)(gtally_range_sampler *sampler, uint32_t queue_family,
                        VkCommandBuffer commands);
} gtally_ext_range;

/* Optional, beside gtally_ext_range, for samplers that must know more of a sample as it begins. */
#define GTALLY_EXT_RANGE_BEGIN "gtally.range_begin/1"

typedef struct gtally_ext_range_begin {
    uint32_t struct_size;
    /* Called in place of that cmd_begin. The last two are as in gtally_sample_bytes. */
    void (*cmd_begin)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot,
                      uint32_t slot_count, uint32_t flags);
} gtally_ext_range_begin;

GTALLY_END_DECLS

#endif
