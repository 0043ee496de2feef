/* The commands that the driver watches: it counts their work and shows them to the traits. */
#include "simulated/driver/trait.h"

enum {
    GRAPHICS = VK_QUEUE_GRAPHICS_BIT,
    COMPUTE = VK_QUEUE_COMPUTE_BIT,
    SHADING = GRAPHICS | COMPUTE,
    ANY = SHADING | VK_QUEUE_TRANSFER_BIT
};

/* The name, the parameters after the command buffer `c`, the arguments, and its sim_command. The
 * queue types are those of vk.xml. */
/* clang-format off */
#define COMMANDS(X) \
    X(CmdDispatch, (, uint32_t x, uint32_t y, uint32_t z), (c, x, y, z), \
      .needs = COMPUTE, .work = {.dispatches = 1, .workgroups = (uint64_t)x * y * z}) \
    X(CmdDispatchIndirect, (, VkBuffer b, VkDeviceSize at), (c, b, at), \
      .needs = COMPUTE, .work = {.dispatches = 1}) \
    X(CmdDraw, (, uint32_t n, uint32_t copies, uint32_t v, uint32_t i), (c, n, copies, v, i), \
      .needs = GRAPHICS, .work = {.draws = 1, .vertices = (uint64_t)n * copies}) \
    X(CmdDrawIndexed, (, uint32_t n, uint32_t copies, uint32_t at, int32_t v, uint32_t i), \
      (c, n, copies, at, v, i), \
      .needs = GRAPHICS, .work = {.draws = 1, .vertices = (uint64_t)n * copies}) \
    X(CmdBeginRendering, (, const VkRenderingInfo *info), (c, info), \
      .needs = GRAPHICS, .rendering = info->flags, .view_mask = info->viewMask | !info->viewMask) \
    X(CmdEndRendering, (), (c), .needs = GRAPHICS, .view_mask = 1) \
    X(CmdBeginRenderPass, (, const VkRenderPassBeginInfo *info, VkSubpassContents contents), \
      (c, info, contents), .needs = GRAPHICS) \
    X(CmdEndRenderPass, (), (c), .needs = GRAPHICS) \
    X(CmdCopyBuffer, (, VkBuffer from, VkBuffer to, uint32_t n, const VkBufferCopy *regions), \
      (c, from, to, n, regions), .needs = ANY) \
    X(CmdFillBuffer, (, VkBuffer b, VkDeviceSize at, VkDeviceSize bytes, uint32_t word), \
      (c, b, at, bytes, word), .needs = ANY) \
    X(CmdPipelineBarrier, \
      (, VkPipelineStageFlags from, VkPipelineStageFlags to, VkDependencyFlags flags, \
       uint32_t nm, const VkMemoryBarrier *m, uint32_t nb, const VkBufferMemoryBarrier *b, \
       uint32_t ni, const VkImageMemoryBarrier *i), \
      (c, from, to, flags, nm, m, nb, b, ni, i), .needs = ANY) \
    X(CmdPipelineBarrier2, (, const VkDependencyInfo *info), (c, info), .needs = ANY) \
    X(CmdWriteTimestamp, (, VkPipelineStageFlagBits stage, VkQueryPool p, uint32_t q), \
      (c, stage, p, q), .needs = ANY) \
    X(CmdWriteTimestamp2, (, VkPipelineStageFlags2 stage, VkQueryPool p, uint32_t q), \
      (c, stage, p, q), .needs = ANY) \
    X(CmdBeginQuery, (, VkQueryPool p, uint32_t q, VkQueryControlFlags flags), (c, p, q, flags), \
      .needs = SHADING) \
    X(CmdEndQuery, (, VkQueryPool p, uint32_t q), (c, p, q), .needs = SHADING) \
    X(CmdResetQueryPool, (, VkQueryPool p, uint32_t q, uint32_t n), (c, p, q, n), \
      .needs = SHADING) \
    X(CmdCopyQueryPoolResults, \
      (, VkQueryPool p, uint32_t q, uint32_t n, VkBuffer b, VkDeviceSize at, VkDeviceSize stride, \
       VkQueryResultFlags flags), \
      (c, p, q, n, b, at, stride, flags), .needs = SHADING)

#define UNWRAP(...) __VA_ARGS__
#define AS_NEXT(function, ...) SIM_NEXT(function);
#define AS_HOOK(function, ...) SIM_HOOK(function, watch_##function),
#define AS_FUNCTION(function, parameters, arguments, ...) \
    static void watch_##function(VkCommandBuffer c UNWRAP parameters) \
    { \
        watch(c, &(sim_command){.name = "vk" #function, __VA_ARGS__}); \
        next.function arguments; \
    }
/* clang-format on */

static struct {
    COMMANDS(AS_NEXT)
} next;

static void add_work(const sim_execution *execution, const void *data)
{
    const sim_work *work = data;
    sim_work *total = &execution->device->work;
    total->dispatches += work->dispatches;
    total->workgroups += work->workgroups;
    total->draws += work->draws;
    total->vertices += work->vertices;
}

static void watch(VkCommandBuffer handle, const sim_command *command)
{
    sim_commands *commands = sim_commands_of(handle);
    if (command->view_mask)
        commands->view_count = (uint32_t)__builtin_popcount(command->view_mask);
    if (command->work.dispatches || command->work.draws)
        sim_record(handle, add_work, &command->work, sizeof command->work);
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++)
        if ((*trait)->command_recorded)
            (*trait)->command_recorded(commands, command);
}

COMMANDS(AS_FUNCTION)

static const sim_hook hooks[] = {COMMANDS(AS_HOOK){0}};

const sim_trait sim_commands_trait = {.hooks = hooks};
