/* The barriers around copying results out. Both are for outside a render pass. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_BARRIERS_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_BARRIERS_H

#include "vulkan/layer_common/dispatch.h"

static inline void gtally_cmd_barrier(const gtally_dispatch *next, VkCommandBuffer commands,
                                      VkPipelineStageFlags from, VkPipelineStageFlags to,
                                      VkAccessFlags access)
{
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, access};
    next->CmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static inline void gtally_cmd_await_samples(const gtally_dispatch *next, VkCommandBuffer commands)
{
    gtally_cmd_barrier(next, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
}

static inline void gtally_cmd_show_copies_to_host(const gtally_dispatch *next,
                                                  VkCommandBuffer commands)
{
    gtally_cmd_barrier(next, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       VK_ACCESS_HOST_READ_BIT);
}

#endif
