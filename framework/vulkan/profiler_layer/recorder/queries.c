#include "vulkan/profiler_layer/recorder/queries.h"

#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/samples.h"

/* The device's `query_pools` holds each pool's type, plus 1 so that it is not NULL. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateQueryPool(VkDevice device_handle,
                                                           const VkQueryPoolCreateInfo *info,
                                                           const VkAllocationCallbacks *allocator,
                                                           VkQueryPool *handle)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result =
        device->base.beneath.CreateQueryPool(device_handle, info, allocator, handle);
    if (result == VK_SUCCESS && device->process &&
        !gtally_handle_map_put(&device->query_pools, GTALLY_KEY(*handle),
                               (void *)((uintptr_t)info->queryType + 1)))
        gtally_device_note_memory(device);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyQueryPool(VkDevice device_handle, VkQueryPool handle,
                                                        const VkAllocationCallbacks *allocator)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    gtally_handle_map_take(&device->query_pools, GTALLY_KEY(handle));
    device->base.beneath.DestroyQueryPool(device_handle, handle, allocator);
}

static void count_active(gtally_recorder *recorder, gtally_sampler_mask samplers, int change)
{
    if (samplers & recorder->open_samplers)
        gtally_recorder_close_sample(recorder);
    for (unsigned rest = samplers; rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        recorder->program_queries[i] += change;
        recorder->conflicting &= ~(1U << i);
        recorder->conflicting |= recorder->program_queries[i] ? 1U << i : 0;
    }
}

void gtally_recorder_inherit_queries(gtally_recorder *recorder,
                                     const VkCommandBufferInheritanceInfo *inheritance)
{
    const gtally_sampler_set *set = recorder->set;
    if (inheritance->occlusionQueryEnable)
        count_active(recorder, gtally_sampler_set_using_query(set, VK_QUERY_TYPE_OCCLUSION), 1);
    if (inheritance->pipelineStatistics)
        count_active(recorder,
                     gtally_sampler_set_using_query(set, VK_QUERY_TYPE_PIPELINE_STATISTICS), 1);
}

static const gtally_dispatch *follow_query(VkCommandBuffer commands, VkQueryPool pool, int change)
{
    gtally_measured_commands *buffer = gtally_measured_commands_of(commands);
    gtally_recorder *recorder = &buffer->recorder;
    if (recorder->recording) {
        const uintptr_t stored =
            (uintptr_t)gtally_handle_map_find(&recorder->device->query_pools, GTALLY_KEY(pool));
        count_active(recorder,
                     stored
                         ? gtally_sampler_set_using_query(recorder->set, (VkQueryType)(stored - 1))
                         : recorder->family->usable,
                     change);
    }
    return &buffer->base.device->beneath;
}

#define QUERY_HOOK(name, change) \
    GTALLY_COMMAND_HOOK(name) \
    { \
        follow_query(commandBuffer, queryPool, change)->name(GTALLY_ARGUMENTS_##name); \
    }
QUERY_HOOK(CmdBeginQuery, 1)
QUERY_HOOK(CmdEndQuery, -1)
QUERY_HOOK(CmdBeginQueryIndexedEXT, 1)
QUERY_HOOK(CmdEndQueryIndexedEXT, -1)

const gtally_hook gtally_query_hooks[] = {
    GTALLY_HOOK(CreateQueryPool),
    GTALLY_HOOK(DestroyQueryPool),
    GTALLY_HOOK(CmdBeginQuery),
    GTALLY_HOOK(CmdEndQuery),
    GTALLY_HOOK(CmdBeginQueryIndexedEXT),
    GTALLY_HOOK(CmdEndQueryIndexedEXT),
    {0},
};
