/* Once it has rendered, lavapipe takes a timestamp only when the next one is written. Its users
 * know that by its driver id, so under another id the driver writes that next one itself. */
#include "simulated/driver/trait.h"

enum { MAX_VIEWS = 32 };

static struct {
    SIM_NEXT(CmdWriteTimestamp);
    SIM_NEXT(CmdWriteTimestamp2);
} next;

static sim_table spare_pools; /* by device */

static void create_spare_pool(sim_device *device, const VkDeviceCreateInfo *info)
{
    (void)info;
    const VkQueryPoolCreateInfo spare = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = MAX_VIEWS,
    };
    VkQueryPool *pool = sim_table_add(&spare_pools, device, sizeof *pool);
    SIM_LAVAPIPE(device, CreateQueryPool)(device->handle, &spare, NULL, pool);
}

static void destroy_spare_pool(sim_device *device)
{
    const VkQueryPool *pool = sim_table_find(&spare_pools, device);
    SIM_LAVAPIPE(device, DestroyQueryPool)(device->handle, *pool, NULL);
    sim_table_remove(&spare_pools, device);
}

static void write_spare(VkCommandBuffer commands)
{
    const sim_device *device = sim_device_of(commands);
    const VkQueryPool *pool = sim_table_find(&spare_pools, device);
    const PFN_vkCmdWriteTimestamp write = SIM_LAVAPIPE(device, CmdWriteTimestamp);
    write(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *pool, 0);
}

static void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                            VkQueryPool pool, uint32_t query)
{
    next.CmdWriteTimestamp(commands, stage, pool, query);
    write_spare(commands);
}

static void write_timestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage,
                             VkQueryPool pool, uint32_t query)
{
    next.CmdWriteTimestamp2(commands, stage, pool, query);
    write_spare(commands);
}

static const sim_hook hooks[] = {
    SIM_HOOK(CmdWriteTimestamp, write_timestamp),
    SIM_HOOK(CmdWriteTimestamp2, write_timestamp2),
    {0},
};

const sim_trait sim_prompt_timestamps_trait = {
    .variable = "GTALLY_SIM_DRIVER_ID",
    .hooks = hooks,
    .device_created = create_spare_pool,
    .device_destroyed = destroy_spare_pool,
};
