/* The queue families of a discrete GPU, and what Vulkan forbids on the lesser ones. */
#include "simulated/driver/trait.h"

#include <stdlib.h>

#define VARIABLE "GTALLY_SIM_FAMILIES"

enum { COMPUTE = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT };

static const VkQueueFamilyProperties lavapipe_family = {
    VK_QUEUE_GRAPHICS_BIT | COMPUTE, 1, 64, {1, 1, 1}};

static const VkQueueFamilyProperties families[] = {
    {VK_QUEUE_GRAPHICS_BIT | COMPUTE | VK_QUEUE_PROTECTED_BIT, 2, 64, {1, 1, 1}},
    {COMPUTE | VK_QUEUE_PROTECTED_BIT, 2, 64, {1, 1, 1}},
    {VK_QUEUE_TRANSFER_BIT, 1, 64, {1, 1, 1}},
};

static struct {
    SIM_NEXT(CmdBeginQuery);
} next;

uint32_t sim_family_count(void)
{
    return getenv(VARIABLE) ? sizeof families / sizeof *families : 1;
}

VkQueueFamilyProperties sim_family(uint32_t family)
{
    if (family >= sim_family_count())
        return (VkQueueFamilyProperties){0};
    return getenv(VARIABLE) ? families[family] : lavapipe_family;
}

/* Protected memory is what lets a program make a queue with a flag. */
static void describe(uint32_t adapter, VkBaseOutStructure *item)
{
    (void)adapter;
    if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES)
        ((VkPhysicalDeviceProtectedMemoryFeatures *)item)->protectedMemory = VK_TRUE;
    if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES)
        ((VkPhysicalDeviceVulkan11Features *)item)->protectedMemory = VK_TRUE;
}

static void check_command(sim_commands *commands, const sim_command *command)
{
    if (!(sim_family(commands->family).queueFlags & command->needs))
        sim_violation("%s is not allowed on family %u", command->name, commands->family);
}

static bool needs_graphics(const sim_query_pool *pool)
{
    if (pool->type == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        return pool->statistics & ~VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
    return pool->type == VK_QUERY_TYPE_OCCLUSION;
}

static void begin_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query,
                        VkQueryControlFlags flags)
{
    const uint32_t family = sim_commands_of(commands)->family;
    if (needs_graphics(sim_query_pool_of(pool)) &&
        !(sim_family(family).queueFlags & VK_QUEUE_GRAPHICS_BIT))
        sim_violation("a query of graphics work is not allowed on family %u", family);
    next.CmdBeginQuery(commands, pool, query, flags);
}

static const sim_hook hooks[] = {SIM_HOOK(CmdBeginQuery, begin_query), {0}};

const sim_trait sim_families_trait = {
    .variable = VARIABLE,
    .hooks = hooks,
    .describe = describe,
    .command_recorded = check_command,
};
