/* Offers the commands of newer_commands.def. They read no argument, and only move the scripted
 * clock: the nth by n thousand ticks. One command buffer is recorded at a time. */
#include "simulated/driver/trait.h"

#include <string.h>

enum {
#define WORK(name, kind) INDEX_##name,
#define SCOPE(name)
#include "simulated/traits/newer_commands.def"
#undef WORK
#undef SCOPE
};

static struct {
    SIM_NEXT(CmdBeginQuery);
    SIM_NEXT(CmdEndQuery);
} next;

static int active_queries;
static bool is_coding_video, is_per_tile;

static void watch(sim_commands *commands, const sim_command *command)
{
    (void)commands;
    const char *name = command->name;
    if (strstr(name, "VideoCoding"))
        is_coding_video = strstr(name, "Begin");
    if (strstr(name, "PerTile"))
        is_per_tile = strstr(name, "Begin");
    if (is_coding_video && active_queries)
        sim_violation("a query is active in video coding, at %s", name);
    if (is_per_tile && (strstr(name, "Query") || strstr(name, "Timestamp")))
        sim_violation("%s is not allowed in per-tile execution", name);
}

/* Performance queries never reach the commands that the driver watches. */
static void begin_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query,
                        VkQueryControlFlags flags)
{
    active_queries++;
    watch(NULL, &(sim_command){.name = "vkCmdBeginQuery"});
    next.CmdBeginQuery(commands, pool, query, flags);
}

static void end_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query)
{
    active_queries--;
    next.CmdEndQuery(commands, pool, query);
}

#define WORK(name, kind) \
    static void record_##name(VkCommandBuffer commands) \
    { \
        sim_record_ticks(commands, (INDEX_##name + 1) * UINT64_C(1000)); \
    }
#define SCOPE(function) \
    static void record_##function(VkCommandBuffer commands) \
    { \
        watch(sim_commands_of(commands), &(sim_command){.name = "vkCmd" #function}); \
    }
#include "simulated/traits/newer_commands.def"
#undef WORK
#undef SCOPE

/* No registry has it. Its arguments fill the registers of both kinds, and go on to the stack. */
static VkResult record_unknown(VkCommandBuffer commands, uint32_t a, float b, uint64_t c,
                               uint32_t d, uint32_t e, uint32_t f, uint32_t g, double h, uint64_t i)
{
    sim_record_ticks(commands, 1000);
    return a == 1 && b == 2.5F && c == 3 && d == 4 && e == 5 && f == 6 && g == 7 && h == 8.5 &&
                   i == UINT64_C(9) << 40
               ? VK_INCOMPLETE
               : VK_ERROR_UNKNOWN;
}

static const sim_hook hooks[] = {
    SIM_ADD(CmdOfTomorrowEXT, record_unknown),
    SIM_HOOK(CmdBeginQuery, begin_query),
    SIM_HOOK(CmdEndQuery, end_query),
#define SCOPE(name) SIM_ADD(Cmd##name, record_##name),
#define WORK(name, kind) SCOPE(name)
#include "simulated/traits/newer_commands.def"
    {0},
};

const sim_trait sim_newer_commands_trait = {
    .variable = "GTALLY_SIM_NEWER_COMMANDS",
    .extension = "VK_KHR_device_address_commands",
    .hooks = hooks,
    .command_recorded = watch,
};
