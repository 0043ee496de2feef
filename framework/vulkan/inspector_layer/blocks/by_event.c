/* The tool that counts into a sampler's slots: the other side of abi/tallies.h. */
#include "vulkan/inspector_layer/blocks/pushing.h"

#include <gputally/abi/tallies.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

/* Its slots, and after them what a reset sets each to, which says whether it is incomplete. */
struct gtally_tally_pool {
    const gtally_inspected_device *device;
    uint32_t slot_count;
    gtally_cells cells;
    struct gtally_tally_pool *next;
};

static gtally_tally_pool *create_pool(VkDevice handle, uint32_t slot_count)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_tally_pool **free_pools = &gtally_counting_of(device)->free_pools, *pool;
    gtally_lock();
    LL_SEARCH_SCALAR(*free_pools, pool, slot_count, slot_count);
    if (pool)
        LL_DELETE(*free_pools, pool);
    gtally_unlock();
    if (pool || !(pool = malloc(sizeof *pool)))
        return pool;
    *pool = (gtally_tally_pool){
        device, slot_count, gtally_cells_take(device, 2 * slot_count * sizeof(gtally_tally)), NULL};
    if (pool->cells.data)
        return pool;
    free(pool);
    return NULL;
}

static void destroy_pool(gtally_tally_pool *pool)
{
    gtally_lock();
    LL_PREPEND(gtally_counting_of(pool->device)->free_pools, pool);
    gtally_unlock();
}

static void cmd_begin(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    gtally_counted_commands *state =
        gtally_counted_commands_of(gtally_inspected_commands_of(commands));
    state->slot = pool->cells.address + slot * sizeof(gtally_tally);
    state->slot_problem = NULL;
}

static void cmd_end(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    gtally_counted_commands *state =
        gtally_counted_commands_of(gtally_inspected_commands_of(commands));
    gtally_tally *starts = (gtally_tally *)pool->cells.data + pool->slot_count;
    starts[slot].is_incomplete = state->slot_problem != NULL;
    state->slot = 0;
}

static VKAPI_ATTR const char *VKAPI_CALL explain(VkCommandBuffer commands)
{
    const char *problem =
        gtally_counted_commands_of(gtally_inspected_commands_of(commands))->slot_problem;
    return problem && gtally_is_untold(problem) ? problem : NULL;
}

/* Lavapipe 22 ignores the barriers that start a command buffer, while the fragments of the buffer
 * before are still being shaded. One that follows a copy is heeded. */
static void cmd_copy(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot_count,
                     VkBuffer buffer, VkDeviceSize offset)
{
    const VkBufferCopy region = {pool->cells.offset, offset, slot_count * sizeof(gtally_tally)};
    pool->device->base.beneath.CmdCopyBuffer(commands, pool->cells.buffer, buffer, 1, &region);
    gtally_full_barrier(pool->device, commands);
    pool->device->base.beneath.CmdCopyBuffer(commands, pool->cells.buffer, buffer, 1, &region);
}

static void read_pool(gtally_tally_pool *pool, uint32_t slot_count, void *bytes)
{
    memcpy(bytes, pool->cells.data, slot_count * sizeof(gtally_tally));
}

static void cmd_reset(gtally_tally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    const gtally_cells *cells = &pool->cells;
    const VkBufferCopy region = {cells->offset + pool->slot_count * sizeof(gtally_tally),
                                 cells->offset, slot_count * sizeof(gtally_tally)};
    gtally_full_barrier(pool->device, commands);
    pool->device->base.beneath.CmdCopyBuffer(commands, cells->buffer, cells->buffer, 1, &region);
    gtally_full_barrier(pool->device, commands);
}

static VKAPI_ATTR const gtally_tallies *VKAPI_CALL get_tallies(VkDevice handle, gtally_error *why)
{
    static const gtally_tallies calls = {sizeof calls, create_pool, destroy_pool, cmd_begin,
                                         cmd_end,      cmd_reset,   cmd_copy,     read_pool};
    const char *problem = gtally_counting_of(gtally_inspected_device_of(handle))->problem;
    if (problem)
        snprintf(why->message, sizeof why->message, "%s", problem);
    return problem ? NULL : &calls;
}

static void stop_device(gtally_inspected_device *device)
{
    gtally_tally_pool *pool, *later;
    LL_FOREACH_SAFE (gtally_counting_of(device)->free_pools, pool, later)
        free(pool);
    gtally_counting_stop(device);
}

static void take_shader(gtally_inspected_device *device, gtally_passing_shader *shader)
{
    gtally_counting_take(device, shader, NULL);
}

static bool start_device(gtally_inspected_device *device)
{
    return gtally_counting_start(device, true);
}

static bool before_event(gtally_inspected_commands *buffer, gtally_command_entry *event)
{
    gtally_counted_commands *state = gtally_counted_commands_of(buffer);
    const char *problem = gtally_counting_begin(buffer, event, state->slot);
    if (problem && state->slot)
        state->slot_problem = problem;
    return true;
}

const gtally_tool gtally_tallies_tool = {
    .name = GTALLY_TALLIES_SAMPLER,
    .hooks =
        (const gtally_hook *const[]){
            gtally_pushing_hooks,
            (const gtally_hook[]){{GTALLY_TALLIES_FUNCTION, (PFN_vkVoidFunction)get_tallies},
                                  {GTALLY_EXPLAIN_TALLY_FUNCTION, (PFN_vkVoidFunction)explain},
                                  {0}},
            NULL},
    .api_version = VK_API_VERSION_1_2,
    .changes_shaders = true,
    .prepare_device = gtally_counting_prepare,
    .start_device = start_device,
    .stop_device = stop_device,
    .take_shader = take_shader,
    .before_event = before_event,
    .after_event = gtally_restore_push,
};
