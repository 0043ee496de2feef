#include "plugin_check/ranges/interception.h"

#include "util/array.h"
#include "vulkan/queries/needs.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

gtally_host_state gtally_intercepted;

static gtally_error mistake;

#define NOTE(...) (mistake.message[0] ? (void)0 : gtally_error_format(&mistake, __VA_ARGS__))

const char *gtally_intercepted_mistake(void)
{
    return mistake.message[0] ? mistake.message : NULL;
}

static VkDevice own_device(VkDevice device)
{
    if (device != gtally_intercepted.device)
        NOTE("it used another sampler's device; keep no state in globals");
    return gtally_intercepted.device;
}

/* The loader's own exports serve any device, and have only the core's functions. */
#define EXTENSION_FUNCTION(name) ((PFN_##name)vkGetDeviceProcAddr(gtally_intercepted.device, #name))

/* ---- Features ---- */

#define FEATURE(struct_type, type, name) \
    { \
        (type), sizeof(struct_type), offsetof(struct_type, name) \
    }
#define CORE_NEED(name) \
    { \
        .feature_name = #name, \
        .feature = FEATURE(VkPhysicalDeviceFeatures2, \
                           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features.name) \
    }
#define NEED(struct_name, type_name, name) \
    .feature_name = #name, .feature = FEATURE(VkPhysicalDevice##struct_name, \
                                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type_name, name)

static const gtally_need precise_occlusion = CORE_NEED(occlusionQueryPrecise);
static const gtally_need host_reset = {
    NEED(HostQueryResetFeatures, HOST_QUERY_RESET_FEATURES, hostQueryReset),
    .promoted = FEATURE(VkPhysicalDeviceVulkan12Features,
                        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, hostQueryReset)};

static const struct {
    VkQueryType type;
    gtally_need need;
} query_needs[] = {
    {VK_QUERY_TYPE_PIPELINE_STATISTICS, CORE_NEED(pipelineStatisticsQuery)},
    {VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
     {NEED(PerformanceQueryFeaturesKHR, PERFORMANCE_QUERY_FEATURES_KHR,
           performanceCounterQueryPools)}},
    {VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT,
     {NEED(PrimitivesGeneratedQueryFeaturesEXT, PRIMITIVES_GENERATED_QUERY_FEATURES_EXT,
           primitivesGeneratedQuery)}},
};

static void require(const gtally_need *need)
{
    if (!gtally_device_has_feature(gtally_intercepted.enabled, need))
        NOTE("it uses the feature %s on a device without it; list it among the needs, and heed "
             "`met_needs` if it is optional",
             need->feature_name);
}

/* ---- Queries ---- */

enum {
    IS_RESET = 1 << 0,
    IS_RECORDED = 1 << 1,   /* the samples' command buffer writes it */
    RESETS_ITSELF = 1 << 2, /* and resets it first */
    BEGAN_IN_PASS = 1 << 3,
    HAS_RESULT = 1 << 4
};

typedef struct followed_pool {
    VkDevice device;
    VkQueryPool handle;
    VkQueryType type;
    uint32_t count;
    uint8_t *states;
} followed_pool;

static GTALLY_ARRAY(followed_pool) pools;

/* NULL for a pool that was made by other means, and for queries that it lacks. */
static followed_pool *find_pool(VkQueryPool handle, uint32_t first, uint32_t count)
{
    for (size_t i = 0; i < pools.count; i++) {
        followed_pool *pool = &pools.items[i];
        if (pool->handle != handle || pool->device != gtally_intercepted.device)
            continue;
        if ((uint64_t)first + count <= pool->count)
            return pool;
        NOTE("it uses query %u of a pool of %u", first + count - 1, pool->count);
    }
    return NULL;
}

static VkResult VKAPI_CALL CreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                                           const VkAllocationCallbacks *allocator,
                                           VkQueryPool *handle)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(query_needs); i++)
        if (query_needs[i].type == info->queryType)
            require(&query_needs[i].need);
    uint8_t *states = GTALLY_RESERVE(&pools, 1) ? calloc(info->queryCount + 1, 1) : NULL;
    const VkResult result = states ? vkCreateQueryPool(own_device(device), info, allocator, handle)
                                   : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS)
        pools.items[pools.count++] = (followed_pool){gtally_intercepted.device, *handle,
                                                     info->queryType, info->queryCount, states};
    else
        free(states);
    return result;
}

static void VKAPI_CALL DestroyQueryPool(VkDevice device, VkQueryPool handle,
                                        const VkAllocationCallbacks *allocator)
{
    followed_pool *pool = find_pool(handle, 0, 0);
    if (pool) {
        free(pool->states);
        *pool = pools.items[--pools.count];
    }
    vkDestroyQueryPool(own_device(device), handle, allocator);
}

static void note_reset(VkQueryPool handle, uint32_t first, uint32_t count)
{
    const followed_pool *pool = find_pool(handle, first, count);
    for (uint32_t i = first; pool && i < first + count; i++)
        pool->states[i] = gtally_intercepted.is_recording
                              ? IS_RESET | RESETS_ITSELF
                              : (pool->states[i] & ~HAS_RESULT) | IS_RESET;
}

static void VKAPI_CALL CmdResetQueryPool(VkCommandBuffer commands, VkQueryPool handle,
                                         uint32_t first, uint32_t count)
{
    if (gtally_intercepted.is_in_render_pass)
        NOTE("it resets queries inside a render pass; do that in cmd_reset");
    note_reset(handle, first, count);
    if (!mistake.message[0])
        vkCmdResetQueryPool(commands, handle, first, count);
}

static void VKAPI_CALL ResetQueryPool(VkDevice device, VkQueryPool handle, uint32_t first,
                                      uint32_t count)
{
    require(&host_reset);
    note_reset(handle, first, count);
    const PFN_vkResetQueryPool core = EXTENSION_FUNCTION(vkResetQueryPool);
    if (!mistake.message[0])
        (core ? core : EXTENSION_FUNCTION(vkResetQueryPoolEXT))(own_device(device), handle, first,
                                                                count);
}

/* False once there is a mistake, as the command buffer will never run. A sampler's own command
 * buffers are not followed. */
static bool note_write(VkQueryPool handle, uint32_t query)
{
    const followed_pool *pool = find_pool(handle, query, 1);
    if (pool && !gtally_intercepted.is_recording) {
        pool->states[query] = HAS_RESULT;
    } else if (pool) {
        if (pool->states[query] & IS_RECORDED)
            NOTE("two samples write query %u; use the slot that cmd_begin and cmd_end are given",
                 query);
        pool->states[query] |=
            IS_RECORDED | (gtally_intercepted.is_in_render_pass ? BEGAN_IN_PASS : 0);
    }
    return !mistake.message[0];
}

static bool note_begin(VkQueryPool handle, uint32_t query, VkQueryControlFlags flags)
{
    const followed_pool *pool = find_pool(handle, query, 1);
    if (pool && gtally_intercepted.query_type != (uint32_t)pool->type)
        NOTE("it begins queries of type %d; name that as its query_type, so that it yields to the "
             "program's",
             (int)pool->type);
    if (flags & VK_QUERY_CONTROL_PRECISE_BIT)
        require(&precise_occlusion);
    return note_write(handle, query);
}

static bool note_end(VkQueryPool handle, uint32_t query)
{
    const followed_pool *pool =
        gtally_intercepted.is_recording ? find_pool(handle, query, 1) : NULL;
    if (pool && !(pool->states[query] & IS_RECORDED))
        NOTE("it ends query %u, which it has not begun", query);
    if (pool && !(pool->states[query] & BEGAN_IN_PASS) == gtally_intercepted.is_in_render_pass)
        NOTE("a query cannot cross the edge of a render pass; leave out "
             "GTALLY_RANGE_CROSSES_PASSES");
    return !mistake.message[0];
}

static void VKAPI_CALL CmdBeginQuery(VkCommandBuffer commands, VkQueryPool handle, uint32_t query,
                                     VkQueryControlFlags flags)
{
    if (note_begin(handle, query, flags))
        vkCmdBeginQuery(commands, handle, query, flags);
}

static void VKAPI_CALL CmdBeginQueryIndexedEXT(VkCommandBuffer commands, VkQueryPool handle,
                                               uint32_t query, VkQueryControlFlags flags,
                                               uint32_t index)
{
    if (note_begin(handle, query, flags))
        EXTENSION_FUNCTION(vkCmdBeginQueryIndexedEXT)(commands, handle, query, flags, index);
}

static void VKAPI_CALL CmdEndQuery(VkCommandBuffer commands, VkQueryPool handle, uint32_t query)
{
    if (note_end(handle, query))
        vkCmdEndQuery(commands, handle, query);
}

static void VKAPI_CALL CmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                                         VkQueryPool handle, uint32_t query)
{
    if (note_write(handle, query))
        vkCmdWriteTimestamp(commands, stage, handle, query);
}

static void VKAPI_CALL CmdWriteTimestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage,
                                          VkQueryPool handle, uint32_t query)
{
    const PFN_vkCmdWriteTimestamp2 core = EXTENSION_FUNCTION(vkCmdWriteTimestamp2);
    if (note_write(handle, query))
        (core ? core : EXTENSION_FUNCTION(vkCmdWriteTimestamp2KHR))(commands, stage, handle, query);
}

static bool note_read(VkQueryPool handle, uint32_t first, uint32_t count, VkQueryResultFlags flags)
{
    const followed_pool *pool = find_pool(handle, first, count);
    for (uint32_t i = first; pool && (flags & VK_QUERY_RESULT_WAIT_BIT) && i < first + count; i++)
        if (!(pool->states[i] & (HAS_RESULT | IS_RECORDED)))
            NOTE("it waits for query %u, which no sample wrote, and so would hang; the host may "
                 "leave slots unused",
                 i);
    return !mistake.message[0];
}

static void VKAPI_CALL CmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool handle,
                                               uint32_t first, uint32_t count, VkBuffer buffer,
                                               VkDeviceSize offset, VkDeviceSize stride,
                                               VkQueryResultFlags flags)
{
    if (note_read(handle, first, count, flags))
        vkCmdCopyQueryPoolResults(commands, handle, first, count, buffer, offset, stride, flags);
}

static VkResult VKAPI_CALL GetQueryPoolResults(VkDevice device, VkQueryPool handle, uint32_t first,
                                               uint32_t count, size_t bytes, void *results,
                                               VkDeviceSize stride, VkQueryResultFlags flags)
{
    return note_read(handle, first, count, flags)
               ? vkGetQueryPoolResults(own_device(device), handle, first, count, bytes, results,
                                       stride, flags)
               : VK_ERROR_UNKNOWN;
}

void gtally_intercept_recording(void)
{
    for (size_t p = 0; p < pools.count; p++)
        for (uint32_t i = 0; i < pools.items[p].count; i++)
            pools.items[p].states[i] &= IS_RESET | HAS_RESULT;
}

void gtally_intercept_submit(void)
{
    for (size_t p = 0; p < pools.count; p++) {
        for (uint32_t i = 0; i < pools.items[p].count; i++) {
            uint8_t *state = &pools.items[p].states[i];
            if (!(*state & IS_RECORDED))
                continue;
            if (!(*state & (IS_RESET | RESETS_ITSELF)))
                NOTE(
                    "query %u would run without a reset; cmd_reset and host_reset must reset every "
                    "slot",
                    i);
            *state = (*state & ~IS_RESET) | HAS_RESULT;
        }
    }
}

/* ---- Waiting ---- */

static void note_wait(const char *function)
{
    if (!gtally_intercepted.may_wait)
        NOTE("it calls %s, and no call may wait for the GPU", function);
}

static VkResult VKAPI_CALL DeviceWaitIdle(VkDevice device)
{
    note_wait("vkDeviceWaitIdle");
    return vkDeviceWaitIdle(device);
}

static VkResult VKAPI_CALL QueueWaitIdle(VkQueue queue)
{
    note_wait("vkQueueWaitIdle");
    return vkQueueWaitIdle(queue);
}

static VkResult VKAPI_CALL WaitForFences(VkDevice device, uint32_t count, const VkFence *fences,
                                         VkBool32 all, uint64_t timeout_ns)
{
    if (timeout_ns)
        note_wait("vkWaitForFences");
    return vkWaitForFences(device, count, fences, all, mistake.message[0] ? 0 : timeout_ns);
}

/* ---- Other objects ---- */

#define OBJECTS(X) \
    X(Buffer, CreateBuffer, DestroyBuffer, VkBufferCreateInfo) \
    X(CommandPool, CreateCommandPool, DestroyCommandPool, VkCommandPoolCreateInfo) \
    X(DeviceMemory, AllocateMemory, FreeMemory, VkMemoryAllocateInfo) \
    X(Event, CreateEvent, DestroyEvent, VkEventCreateInfo) \
    X(Fence, CreateFence, DestroyFence, VkFenceCreateInfo) \
    X(Semaphore, CreateSemaphore, DestroySemaphore, VkSemaphoreCreateInfo)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define COUNT_OBJECTS(type, create, destroy, info_type) \
    static int live_##type; \
    static VkResult VKAPI_CALL create(VkDevice device, const info_type *info, \
                                      const VkAllocationCallbacks *allocator, Vk##type *handle) \
    { \
        const VkResult result = vk##create(own_device(device), info, allocator, handle); \
        live_##type += result == VK_SUCCESS; \
        return result; \
    } \
    static void VKAPI_CALL destroy(VkDevice device, Vk##type handle, \
                                   const VkAllocationCallbacks *allocator) \
    { \
        live_##type -= handle != VK_NULL_HANDLE; \
        vk##destroy(own_device(device), handle, allocator); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
OBJECTS(COUNT_OBJECTS)

static void note_leak(const char *type, long count)
{
    if (count > 0)
        NOTE("it leaks %ld %s; destroy each in destroy_pool or close", count, type);
}

void gtally_intercept_leaks(void)
{
    note_leak("VkQueryPool", (long)pools.count);
#define NOTE_LEAK(type, create, destroy, info_type) note_leak("Vk" #type, live_##type);
    OBJECTS(NOTE_LEAK)
}

#define HOOK_AS(name, function) \
    { \
        "vk" #name, (PFN_vkVoidFunction)(function) \
    }
#define HOOK(name) HOOK_AS(name, name)
#define HOOK_OBJECT(type, create, destroy, info_type) HOOK(create), HOOK(destroy),

static const struct {
    const char *name;
    PFN_vkVoidFunction function;
} hooks[] = {HOOK(CreateQueryPool),
             HOOK(DestroyQueryPool),
             HOOK(CmdResetQueryPool),
             HOOK(ResetQueryPool),
             HOOK_AS(ResetQueryPoolEXT, ResetQueryPool),
             HOOK(CmdBeginQuery),
             HOOK(CmdBeginQueryIndexedEXT),
             HOOK(CmdEndQuery),
             HOOK(CmdWriteTimestamp),
             HOOK(CmdWriteTimestamp2),
             HOOK_AS(CmdWriteTimestamp2KHR, CmdWriteTimestamp2),
             HOOK(CmdCopyQueryPoolResults),
             HOOK(GetQueryPoolResults),
             HOOK(DeviceWaitIdle),
             HOOK(QueueWaitIdle),
             HOOK(WaitForFences),
             OBJECTS(HOOK_OBJECT)};

PFN_vkVoidFunction VKAPI_CALL gtally_intercepting_proc_addr(VkDevice device, const char *name)
{
    const PFN_vkVoidFunction function = vkGetDeviceProcAddr(device, name);
    for (size_t i = 0; function && i < GTALLY_COUNT_OF(hooks); i++)
        if (strcmp(hooks[i].name, name) == 0)
            return hooks[i].function;
    return function;
}
