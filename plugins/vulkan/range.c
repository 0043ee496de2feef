/* The range extension: all that does not depend on the kind of query. */
#include "placeholders.h"
#include "quirks.h"
#include "sampler.h"

#include <stdio.h>
#include <stdlib.h>

static const VkQueryResultFlags result_flags =
    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;

double sample_sum(const gtally_sample_bytes *sample, slot_layout layout, uint32_t value)
{
    const uint64_t *values = (const uint64_t *)sample->slots + layout.first;
    if (!values[layout.count])
        return gtally_raw_missing(GTALLY_MISSING_DRIVER);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < sample->slot_count; i++, values += layout.slot_words)
        sum += values[layout.count] ? values[value] : 0;
    return (double)sum;
}

static const gtally_range_info *describe(gtally_source *source, uint32_t sampler)
{
    return sampler < source->table.sampler_count ? &source->entries[sampler].range : NULL;
}

/* Timestamps begin no query. */
static bool has_query_quirk(const gtally_range_sampler *sampler, uint32_t quirk)
{
    return (sampler->source->adapter.quirks & quirk) &&
           sampler->entry->range.query_type != GTALLY_NO_QUERY_TYPE;
}

static gtally_status open_placeholders(gtally_range_sampler *sampler,
                                       const gtally_range_config *config, gtally_error *error)
{
    if (!has_query_quirk(sampler, QUIRK_QUERIES_NEED_PIPELINES))
        return GTALLY_OK;
    const VkResult result = placeholders_create(config, &sampler->placeholders);
    if (result != VK_SUCCESS)
        gtally_error_format(
            error,
            "cannot make the pipelines that this driver's queries need (VkResult %d); try a "
            "newer one",
            result);
    return gtally_status_from_vulkan(result);
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    const gtally_sampler_pass *pass = config->pass;
    gtally_range_sampler *made = calloc(1, sizeof *made + pass->raw_count * sizeof *made->events);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->source = source;
    made->entry = &source->entries[pass->sampler];
    made->device = config->device;
    made->has_optional_need = config->met_needs & made->entry->optional_need;
    made->has_mesh_draws = config->met_needs & made->entry->mesh_needs;
    made->event_count = pass->raw_count;
    for (uint32_t i = 0; i < pass->raw_count; i++)
        made->events[i] = pass->raws[i].event;
#define LOAD(name) made->name = GTALLY_DEVICE_PROC(config, vk##name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    if (config->met_needs & made->entry->host_reset_need)
        made->ResetQueryPool = source->adapter.host_reset_is_core
                                   ? GTALLY_DEVICE_PROC(config, vkResetQueryPool)
                                   : GTALLY_DEVICE_PROC(config, vkResetQueryPoolEXT);

    const sampler_kind *kind = made->entry->kind;
    gtally_status status = open_placeholders(made, config, error);
    if (status == GTALLY_OK && kind->open)
        status = kind->open(made, config, error);
    if (status != GTALLY_OK) {
        placeholders_destroy(made->placeholders);
        free(made);
        return status;
    }
    *sampler = made;
    return GTALLY_OK;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    if (sampler->entry->kind->close)
        sampler->entry->kind->close(sampler);
    placeholders_destroy(sampler->placeholders);
    free(sampler);
}

static void queue_support(gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    *support = (gtally_queue_support){.struct_size = sizeof *support};
    sampler->entry->kind->queue_support(sampler, family, support);

    if (sampler->ResetQueryPool && !(sampler->source->adapter.quirks & QUIRK_READS_WAIT))
        support->flags |= GTALLY_QUEUE_HOST_OPTIONAL;
    if (has_query_quirk(sampler, QUIRK_QUERIES_LOSE_CONSTANTS))
        support->flags |= GTALLY_QUEUE_LOSES_CONSTANTS;
    if (sampler->source->adapter.quirks & QUIRK_DRAWS_NEED_EMITS)
        support->flags |= GTALLY_QUEUE_NEEDS_EMITS;

    /* Other queues can write queries, but neither reset nor copy them. */
    const VkQueueFlags video_and_optical_flow = 0x20 | 0x40 | 0x100;
    const VkQueueFlags flags = capabilities_family(&sampler->source->adapter, family).queueFlags;
    if (!(flags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT))) {
        support->flags |= GTALLY_QUEUE_HOST_RESET | GTALLY_QUEUE_HOST_READ;
        if (!sampler->ResetQueryPool || !(flags & (VK_QUEUE_TRANSFER_BIT | video_and_optical_flow)))
            support->measured_work = 0;
    }
}

VkResult pool_create_set(gtally_pool *pool, uint32_t set, uint32_t slot_offset,
                         VkQueryPoolCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
    info.queryCount = pool->slot_count;
    VkQueryPool queries;
    const VkResult result =
        pool->sampler->CreateQueryPool(pool->sampler->device, &info, NULL, &queries);
    if (result == VK_SUCCESS)
        pool->sets[set] = (query_set){queries, slot_offset, true};
    return result;
}

void pool_destroy_sets(gtally_pool *pool)
{
    for (uint32_t i = 0; i < MAX_QUERY_SETS; i++) {
        if (pool->sets[i].queries)
            pool->sampler->DestroyQueryPool(pool->sampler->device, pool->sets[i].queries, NULL);
    }
}

static void begin_query(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->sampler->CmdBeginQuery(commands, pool->sets[pool->open_set].queries,
                                 pool->first_query + slot, pool->control);
}

static void end_query(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->written[slot] = 1U << pool->open_set;
    pool->sampler->CmdEndQuery(commands, pool->sets[pool->open_set].queries,
                               pool->first_query + slot);
}

static void destroy_pool(gtally_pool *pool)
{
    const gtally_range_sampler *sampler = pool->sampler;
    if (sampler->entry->kind->empty_pool)
        sampler->entry->kind->empty_pool(pool);
    pool_destroy_sets(pool);
    free(pool);
}

static gtally_status create_pool(gtally_range_sampler *sampler, uint32_t family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error)
{
    gtally_queue_support support;
    queue_support(sampler, family, &support);
    gtally_pool *made = calloc(1, sizeof *made + 2 * (size_t)slot_count);
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (made) {
        made->sampler = sampler;
        made->begin = begin_query;
        made->end = end_query;
        made->view_counts = made->written + slot_count;
        made->family = family;
        made->slot_count = slot_count;
        made->slot_bytes = support.slot_bytes;
        result = sampler->entry->kind->fill_pool(made);
    }
    if (result == VK_SUCCESS) {
        *pool = made;
        return GTALLY_OK;
    }
    if (made)
        destroy_pool(made);
    gtally_error_format(
        error,
        "cannot make %u more %s queries (VkResult %d); sample by label or submit to need fewer",
        slot_count, sampler->entry->info->name, result);
    return gtally_status_from_vulkan(result);
}

static void cmd_open_pool(gtally_pool *pool, VkCommandBuffer commands)
{
    (void)commands;
    memset(pool->written, 0, pool->slot_count * sizeof *pool->written);
}

static void begin_sample(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot,
                         uint32_t slot_count, uint32_t flags)
{
    pool->view_counts[slot] = (uint8_t)slot_count;
    pool->open_set =
        (flags & GTALLY_SAMPLE_MESH_DRAWS) && pool->sets[MESH_SET].queries ? MESH_SET : PLAIN_SET;
    if (pool->begin)
        pool->begin(pool, commands, slot);
}

static void cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    begin_sample(pool, commands, slot, 1, 0);
}

static void cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->end(pool, commands, slot);
}

static void cmd_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    for (uint32_t i = 0; i < MAX_QUERY_SETS; i++) {
        if (pool->sets[i].queries)
            pool->sampler->CmdResetQueryPool(commands, pool->sets[i].queries, pool->first_query,
                                             slot_count);
    }
}

static gtally_status host_reset(gtally_pool *pool, uint32_t slot_count)
{
    const gtally_range_sampler *sampler = pool->sampler;
    if (!sampler->ResetQueryPool)
        return GTALLY_ERROR_UNSUPPORTED;
    for (uint32_t i = 0; i < MAX_QUERY_SETS; i++) {
        if (pool->sets[i].queries)
            sampler->ResetQueryPool(sampler->device, pool->sets[i].queries, pool->first_query,
                                    slot_count);
    }
    return GTALLY_OK;
}

static void copy_slots(const gtally_pool *pool, const query_set *set, VkCommandBuffer commands,
                       uint32_t first, uint32_t count, VkDescriptorBufferInfo to,
                       VkQueryResultFlags waiting)
{
    pool->sampler->CmdCopyQueryPoolResults(
        commands, set->queries, pool->first_query + first, count, to.buffer,
        to.offset + set->slot_offset + (VkDeviceSize)first * pool->slot_bytes, pool->slot_bytes,
        result_flags | waiting);
}

/* Vulkan lets only queries that have ended be copied. A barrier does not make their results
 * available, on NVIDIA's driver or on lavapipe, so the copy waits; but not for a sample's further
 * views, which a driver may never finish. Those are of no use for a timestamp, and lavapipe would
 * zero a whole stride for one, neighbours and all. */
static void copy_set(const gtally_pool *pool, uint32_t index, VkCommandBuffer commands,
                     uint32_t slot_count, VkDescriptorBufferInfo to)
{
    const query_set *set = &pool->sets[index];
    for (uint32_t first = 0, end; first < slot_count; first = end + 1) {
        for (end = first; end < slot_count && (pool->written[end] >> index & 1U);)
            end++;
        if (end == first)
            continue;
        copy_slots(pool, set, commands, first, end - first, to, VK_QUERY_RESULT_WAIT_BIT);
        if (pool->begin == begin_query && pool->view_counts[end - 1] > 1)
            copy_slots(pool, set, commands, end, pool->view_counts[end - 1] - 1U, to, 0);
    }
}

static void order_copies(const gtally_pool *pool, VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
    pool->sampler->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &barrier, 0, NULL, 0,
                                      NULL);
}

/* The sets' bytes are interleaved. Validation takes a copy to write whole strides, so that of a
 * later set overlaps the one before it, and the start of whatever follows. */
static void cmd_copy(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count,
                     VkBuffer buffer, VkDeviceSize offset)
{
    for (uint32_t i = 0; i < MAX_QUERY_SETS; i++) {
        const bool overlaps = pool->sets[i].is_read && pool->sets[i].slot_offset;
        if (overlaps)
            order_copies(pool, commands);
        if (pool->sets[i].is_read)
            copy_set(pool, i, commands, slot_count,
                     (VkDescriptorBufferInfo){.buffer = buffer, .offset = offset});
        if (overlaps)
            order_copies(pool, commands);
    }
}

static gtally_status read_pool(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    const gtally_range_sampler *sampler = pool->sampler;
    if (sampler->entry->kind->read)
        return gtally_status_from_vulkan(sampler->entry->kind->read(pool, slot_count, bytes));

    for (uint32_t i = 0; i < MAX_QUERY_SETS; i++) {
        const query_set *set = &pool->sets[i];
        if (!set->is_read)
            continue;
        /* VK_NOT_READY is what unused slots give. */
        const VkResult result = sampler->GetQueryPoolResults(
            sampler->device, set->queries, pool->first_query, slot_count,
            (size_t)slot_count * pool->slot_bytes - set->slot_offset,
            (char *)bytes + set->slot_offset, pool->slot_bytes, result_flags);
        if (result < 0)
            return gtally_status_from_vulkan(result);
    }
    return GTALLY_OK;
}

static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    sampler->entry->kind->decode(sampler, sample, values, span);
}

static void cmd_prepare(gtally_range_sampler *sampler, uint32_t family, VkCommandBuffer commands)
{
    if (sampler->placeholders)
        placeholders_bind(sampler->placeholders,
                          capabilities_family(&sampler->source->adapter, family).queueFlags,
                          commands);
}

const gtally_ext_range range_extension = {
    .struct_size = sizeof range_extension,
    .describe = describe,
    .open = open_sampler,
    .close = close_sampler,
    .queue_support = queue_support,
    .create_pool = create_pool,
    .destroy_pool = destroy_pool,
    .cmd_open_pool = cmd_open_pool,
    .cmd_begin = cmd_begin,
    .cmd_end = cmd_end,
    .cmd_reset = cmd_reset,
    .host_reset = host_reset,
    .cmd_copy = cmd_copy,
    .read = read_pool,
    .decode = decode,
    .calibrate = timestamps_calibrate,
    .cmd_prepare = cmd_prepare,
};

const gtally_ext_range_begin range_begin_extension = {sizeof range_begin_extension, begin_sample};
