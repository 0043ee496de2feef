/* Passes the range extension's calls on to the sampler's kind. All kinds are read by the host. */
#include "common/sampling.h"
#include "common/source.h"

#include <gputally/abi/helpers.h>

static const gtally_range_info *describe(gtally_source *source, uint32_t sampler)
{
    static const gtally_range_info nothing = {.struct_size = sizeof nothing,
                                              .query_type = GTALLY_NO_QUERY_TYPE};
    if (sampler >= source->table.sampler_count)
        return NULL;
    const gtally_ext_range *functions = source->sampler_kinds[sampler]->range;
    return functions ? functions->describe(source, sampler) : &nothing;
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    const gtally_ext_range *functions = source->sampler_kinds[config->pass->sampler]->range;
    if (!functions)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "%s", source->problem);
    const gtally_status status = functions->open(source, config, sampler, error);
    if (status == GTALLY_OK)
        (*sampler)->functions = functions;
    return status;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    sampler->functions->close(sampler);
}

static void queue_support(gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    sampler->functions->queue_support(sampler, family, support);
}

static gtally_status create_pool(gtally_range_sampler *sampler, uint32_t family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error)
{
    const gtally_status status =
        sampler->functions->create_pool(sampler, family, slot_count, pool, error);
    if (status == GTALLY_OK)
        (*pool)->functions = sampler->functions;
    return status;
}

static void destroy_pool(gtally_pool *pool)
{
    pool->functions->destroy_pool(pool);
}

static void cmd_open_pool(gtally_pool *pool, VkCommandBuffer commands)
{
    pool->functions->cmd_open_pool(pool, commands);
}

static void cmd_close_pool(gtally_pool *pool, VkCommandBuffer commands)
{
    if (pool->functions->cmd_close_pool)
        pool->functions->cmd_close_pool(pool, commands);
}

static void cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->functions->cmd_begin(pool, commands, slot);
}

static void cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->functions->cmd_end(pool, commands, slot);
}

static void cmd_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    if (pool->functions->cmd_reset)
        pool->functions->cmd_reset(pool, commands, slot_count);
}

static gtally_status host_reset(gtally_pool *pool, uint32_t slot_count)
{
    if (pool->functions->host_reset)
        return pool->functions->host_reset(pool, slot_count);
    return pool->functions->cmd_reset ? GTALLY_ERROR_UNSUPPORTED : GTALLY_OK;
}

static gtally_status read_pool(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    return pool->functions->read(pool, slot_count, bytes);
}

static gtally_status cmd_snapshot(gtally_pool *pool, VkCommandBuffer commands, gtally_pool **copy,
                                  gtally_error *error)
{
    if (!pool->functions->cmd_snapshot)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "this driver cannot copy counters; execute the secondary command buffer "
                           "once in each submit");
    const gtally_status status = pool->functions->cmd_snapshot(pool, commands, copy, error);
    if (status == GTALLY_OK)
        (*copy)->functions = pool->functions;
    return status;
}

static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    sampler->functions->decode(sampler, sample, values, span);
}

const gtally_ext_range amd_range_extension = {
    .struct_size = sizeof amd_range_extension,
    .describe = describe,
    .open = open_sampler,
    .close = close_sampler,
    .queue_support = queue_support,
    .create_pool = create_pool,
    .destroy_pool = destroy_pool,
    .cmd_open_pool = cmd_open_pool,
    .cmd_close_pool = cmd_close_pool,
    .cmd_begin = cmd_begin,
    .cmd_end = cmd_end,
    .cmd_reset = cmd_reset,
    .host_reset = host_reset,
    .read = read_pool,
    .cmd_snapshot = cmd_snapshot,
    .decode = decode,
};
