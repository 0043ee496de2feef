/* Command pools and buffers, and the actions that traits record in them. */
#include "simulated/driver/engine.h"
#include "simulated/driver/trait.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

typedef struct sim_step {
    sim_action *action;
    struct sim_step *prev, *next;
    max_align_t data[];
} sim_step;

typedef struct command_pool {
    uint32_t family;
    sim_commands *buffers;
} command_pool;

static struct {
    SIM_NEXT(CreateCommandPool);
    SIM_NEXT(DestroyCommandPool);
    SIM_NEXT(AllocateCommandBuffers);
    SIM_NEXT(FreeCommandBuffers);
    SIM_NEXT(BeginCommandBuffer);
    SIM_NEXT(CmdExecuteCommands);
    SIM_NEXT(CmdEndDebugUtilsLabelEXT);
} next;

static sim_table pools;
static sim_table buffers;

sim_commands *sim_commands_of(VkCommandBuffer handle)
{
    return sim_table_find(&buffers, handle);
}

void sim_record(VkCommandBuffer commands, sim_action *action, const void *data, size_t bytes)
{
    sim_commands *owner = sim_commands_of(commands);
    sim_step *step = sim_allocate(sizeof *step + bytes);
    step->action = action;
    if (bytes)
        memcpy(step->data, data, bytes);
    DL_APPEND(owner->steps, step);
}

static void move_clock(const sim_execution *execution, const void *data)
{
    execution->device->script_ticks += *(const uint64_t *)data;
}

void sim_record_ticks(VkCommandBuffer commands, uint64_t ticks)
{
    if (ticks)
        sim_record(commands, move_clock, &ticks, sizeof ticks);
}

void sim_run_actions(const sim_execution *execution, VkCommandBuffer commands)
{
    const sim_commands *owner = sim_commands_of(commands);
    if (!owner) {
        sim_violation("a command buffer was freed while it was pending");
        return;
    }
    for (const sim_step *step = owner->steps; step; step = step->next)
        step->action(execution, step->data);
}

static void forget_steps(sim_commands *commands)
{
    while (commands->steps) {
        sim_step *step = commands->steps;
        commands->steps = step->next;
        free(step);
    }
}

static void forget_buffer(command_pool *pool, sim_commands *commands)
{
    forget_steps(commands);
    DL_DELETE(pool->buffers, commands);
    sim_table_remove(&buffers, commands->handle);
}

static VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkCommandPool *handle)
{
    VkCommandPoolCreateInfo only_family = *info;
    only_family.queueFamilyIndex = 0;
    const VkResult result = next.CreateCommandPool(device, &only_family, allocator, handle);
    if (result == VK_SUCCESS) {
        command_pool *pool = sim_table_add(&pools, *handle, sizeof *pool);
        pool->family = info->queueFamilyIndex;
    }
    return result;
}

static void destroy_pool(VkDevice device, VkCommandPool handle,
                         const VkAllocationCallbacks *allocator)
{
    command_pool *pool = sim_table_find(&pools, handle);
    while (pool && pool->buffers)
        forget_buffer(pool, pool->buffers);
    sim_table_remove(&pools, handle);
    next.DestroyCommandPool(device, handle, allocator);
}

static VkResult allocate_buffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                 VkCommandBuffer *handles)
{
    command_pool *pool = sim_table_find(&pools, info->commandPool);
    const VkResult result = next.AllocateCommandBuffers(device, info, handles);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        sim_commands *commands = sim_table_add(&buffers, handles[i], sizeof *commands);
        commands->handle = handles[i];
        commands->device = sim_device_of(device);
        commands->family = pool->family;
        DL_APPEND(pool->buffers, commands);
    }
    return result;
}

static void free_buffers(VkDevice device, VkCommandPool pool, uint32_t count,
                         const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++)
        if (handles[i])
            forget_buffer(sim_table_find(&pools, pool), sim_commands_of(handles[i]));
    next.FreeCommandBuffers(device, pool, count, handles);
}

static VkResult begin_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    sim_commands *commands = sim_commands_of(handle);
    forget_steps(commands);
    commands->view_count = 1;
    return next.BeginCommandBuffer(handle, info);
}

static void run_secondary(const sim_execution *execution, const void *data)
{
    sim_run_actions(execution, *(const VkCommandBuffer *)data);
}

static void execute_commands(VkCommandBuffer commands, uint32_t count,
                             const VkCommandBuffer *secondaries)
{
    for (uint32_t i = 0; i < count; i++)
        sim_record(commands, run_secondary, &secondaries[i], sizeof secondaries[i]);
    next.CmdExecuteCommands(commands, count, secondaries);
}

/* Lavapipe 22.3 corrupts a command buffer that ends a label begun in another. */
static void ignore_label_end(VkCommandBuffer commands)
{
    (void)commands;
}

static const sim_hook hooks[] = {
    SIM_HOOK(CreateCommandPool, create_pool),
    SIM_HOOK(DestroyCommandPool, destroy_pool),
    SIM_HOOK(AllocateCommandBuffers, allocate_buffers),
    SIM_HOOK(FreeCommandBuffers, free_buffers),
    SIM_HOOK(BeginCommandBuffer, begin_buffer),
    SIM_HOOK(CmdExecuteCommands, execute_commands),
    SIM_HOOK(CmdEndDebugUtilsLabelEXT, ignore_label_end),
    {0},
};

const sim_trait sim_recording_trait = {.hooks = hooks};
