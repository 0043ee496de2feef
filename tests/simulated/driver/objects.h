/* What the simulated driver knows of Vulkan's objects, for traits to use. */
#ifndef TESTS_SIMULATED_DRIVER_OBJECTS_H
#define TESTS_SIMULATED_DRIVER_OBJECTS_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

enum { SIM_MAX_ADAPTERS = 8, SIM_MAX_QUEUES = 16, SIM_MAX_TRAITS = 64 };

typedef struct sim_instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr get_proc_addr;
    PFN_vkDestroyInstance destroy;
    VkPhysicalDevice adapters[SIM_MAX_ADAPTERS];
    uint32_t adapter_count;
} sim_instance;

/* Totals of what a device has executed. Indirect commands add no workgroups or vertices. */
typedef struct sim_work {
    uint64_t dispatches;
    uint64_t workgroups;
    uint64_t draws;
    uint64_t vertices; /* of all instances */
} sim_work;

typedef struct sim_queue {
    void *loader_data; /* its address is the program's VkQueue */
    struct sim_device *device;
    uint32_t family;
    uint32_t index;
    VkDeviceQueueCreateFlags flags;
} sim_queue;

typedef struct sim_device {
    VkDevice handle;
    PFN_vkGetDeviceProcAddr get_proc_addr;
    uint32_t adapter;
    uint64_t extensions; /* bit i: that of sim_traits()[i] is enabled */
    sim_queue queues[SIM_MAX_QUEUES];
    uint32_t queue_count;
    struct sim_engine *engine;
    sim_work work;                               /* for actions to read */
    _Atomic uint64_t script_ticks;               /* how far the scripted clock has moved */
    struct sim_query *late_timestamp, *late_top; /* within one command buffer's execution */
} sim_device;

/* A command buffer. */
typedef struct sim_commands {
    VkCommandBuffer handle;
    sim_device *device;
    uint32_t family;
    uint32_t view_count;  /* more than 1 within multiview dynamic rendering */
    uint32_t lock_period; /* of the profiling lock, when its recording began */
    struct sim_step *steps;
    struct sim_commands *prev, *next; /* in its pool */
} sim_commands;

typedef struct sim_command {
    const char *name;
    VkQueueFlags needs; /* one of these */
    VkRenderingFlags rendering;
    uint32_t view_mask; /* from here on; 0 leaves it as it is */
    sim_work work;
} sim_command;

/* As its last use left it. */
typedef struct sim_query {
    bool is_reset;
    uint32_t view_count;   /* the slots taken, on the first of them; 0 on the others */
    uint64_t script_ticks; /* of a timestamp */
} sim_query;

typedef struct sim_query_pool {
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;
    uint32_t count;
    sim_query queries[];
} sim_query_pool;

/* Query results that lavapipe has just written, as 64-bit words. */
typedef struct sim_results {
    const sim_query_pool *pool;
    uint32_t first;
    uint32_t count;
    bool with_availability;
    uint64_t *words;
    size_t stride_words;
} sim_results;

/* These take any dispatchable handle that belongs to the instance or device. */
sim_instance *sim_instance_of(const void *handle);
sim_device *sim_device_of(const void *handle);

uint32_t sim_adapter_number(VkPhysicalDevice adapter);
sim_commands *sim_commands_of(VkCommandBuffer handle);
const sim_query_pool *sim_query_pool_of(VkQueryPool handle);

/* The queue families that every adapter has. */
uint32_t sim_family_count(void);
VkQueueFamilyProperties sim_family(uint32_t family);

/* Where a bound buffer's bytes are. */
void *sim_buffer_bytes(const sim_device *device, VkBuffer buffer);

/* One of lavapipe's own functions for a sim_device, past all traits. */
#define SIM_LAVAPIPE(object, name) \
    ((PFN_vk##name)(object)->get_proc_addr((object)->handle, "vk" #name))

/* One execution of a primary command buffer. */
typedef struct sim_execution {
    sim_device *device;
    const sim_queue *queue;
    uint64_t serial;       /* from 1 within the device */
    uint32_t counter_pass; /* from VkPerformanceQuerySubmitInfoKHR */
    uint64_t start_ns;     /* CLOCK_MONOTONIC before the command buffer began */
} sim_execution;

typedef void sim_action(const sim_execution *execution, const void *data);

/* Records a callback, with a copy of `data`. Each time that lavapipe has finished the command
 * buffer, or the primary that executes it, its actions run in order on the device's own thread,
 * before the next command buffer starts and before any semaphore or fence is signalled. */
void sim_record(VkCommandBuffer commands, sim_action *action, const void *data, size_t bytes);

/* Records that the scripted clock moves by this much. */
void sim_record_ticks(VkCommandBuffer commands, uint64_t ticks);

/* No command buffer or action runs between these two, so a call on the host can use what actions
 * use. Pausing waits for the command buffer that is running. */
void sim_pause(sim_device *device);
void sim_resume(sim_device *device);

/* Waits for all that was submitted. */
void sim_finish(sim_device *device);

#endif
