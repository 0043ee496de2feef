#include "vulkan/queries/cmd_queries.h"

#include "core/context/binding.h"
#include "util/error.h"

#include <gputally/abi/helpers.h>
#include <gputally/session.h>
#include <stdlib.h>

static gtally_sampler_mask bit(unsigned sampler)
{
    return (gtally_sampler_mask)(1U << sampler);
}

static void leave_out(gtally_cmd_queries *queries, gtally_sampler_mask samplers,
                      gtally_missing reason)
{
    GTALLY_EACH_SAMPLER (i, samplers & queries->samplers)
        queries->left_out[i] = (uint8_t)reason;
    queries->samplers &= ~samplers;
    queries->reset_by_command &= ~samplers;
}

/* The samplers whose results can be saved, and slots made ready again, between two executions. */
static gtally_sampler_mask repeatable_samplers(const gtally_cmd_queries *queries)
{
    const gtally_family_samplers *family = queries->family;
    gtally_sampler_mask repeatable = family->usable & ~family->host_read & ~family->host_reset;
    GTALLY_EACH_SAMPLER (i, family->usable & family->host_read)
        if (queries->params.cache->set->samplers[i].range->cmd_snapshot)
            repeatable |= bit(i);
    return repeatable & ~family->reset_apart;
}

static bool reset_by_primary(const gtally_cmd_queries *queries)
{
    return queries->params.reusable && queries->params.in_render_pass && !queries->params.unwatched;
}

static bool has_lent_queue(const gtally_cmd_queries *queries)
{
    return queries->params.lent && queries->params.lent->family == queries->family->index;
}

/* The first block shows which samplers the host cannot reset. Those that nothing can are dropped.
 */
static void choose_resets(gtally_cmd_queries *queries, gtally_sampler_mask unreset)
{
    queries->reset_by_command = unreset;
    gtally_sampler_mask unresettable = unreset & queries->family->host_reset;
    if (!has_lent_queue(queries))
        unresettable |= queries->params.in_render_pass && !reset_by_primary(queries)
                            ? unreset
                            : unreset & queries->family->reset_apart;
    leave_out(queries, unresettable, GTALLY_MISSING_SCOPE);
}

/* GTALLY_ERROR_LIMIT if the block cannot be reset from this place. */
static gtally_status reset_block(gtally_cmd_queries *queries, const gtally_query_block *block,
                                 bool outside_render_pass, gtally_error *error)
{
    if (queries->blocks.count < queries->params.blocks_reset_first) {
        gtally_chunk_cmd_reset(&block->chunk, queries->params.commands, GTALLY_QUERY_BLOCK_SLOTS,
                               queries->samplers);
        return GTALLY_OK;
    }
    gtally_sampler_mask unreset = gtally_chunk_host_reset(
        &block->chunk, GTALLY_QUERY_BLOCK_SLOTS, queries->samplers & ~block->already_reset);
    if (queries->blocks.count == 0)
        choose_resets(queries, unreset);
    unreset &= queries->samplers;
    if (reset_by_primary(queries))
        return GTALLY_OK;

    /* The validation layer forgets a primary's reset of a secondary's queries once it has run. */
    const gtally_sampler_mask again =
        queries->params.reusable ? queries->samplers & ~queries->family->host_reset : 0;
    const gtally_sampler_mask here =
        outside_render_pass ? (unreset | again) & ~queries->family->reset_apart : 0;
    const gtally_sampler_mask elsewhere = unreset & ~here;
    gtally_status status = GTALLY_OK;
    if (elsewhere && !has_lent_queue(queries))
        return GTALLY_ERROR_LIMIT;
    if (elsewhere)
        status = gtally_lent_queue_reset(queries->params.lent, queries->params.cache->device,
                                         &block->chunk, elsewhere, error);
    if (here && status == GTALLY_OK)
        gtally_chunk_cmd_reset(&block->chunk, queries->params.commands, GTALLY_QUERY_BLOCK_SLOTS,
                               here);
    return status;
}

static gtally_status add_block(gtally_cmd_queries *queries, bool outside_render_pass,
                               gtally_error *error)
{
    if (!GTALLY_RESERVE(&queries->blocks, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_query_block *block;
    gtally_status status =
        gtally_query_cache_take_block(queries->params.cache, NULL, &block, error);
    if (status != GTALLY_OK)
        return status;
    status = reset_block(queries, block, outside_render_pass, error);
    block->already_reset = 0;
    if (status == GTALLY_OK)
        queries->blocks.items[queries->blocks.count++] = block;
    else
        gtally_query_cache_give_block(queries->params.cache, block);
    return status;
}

gtally_status gtally_cmd_queries_open(gtally_cmd_queries *queries,
                                      const gtally_cmd_queries_params *params, gtally_error *error)
{
    const gtally_family_samplers *family = &params->cache->set->families[params->cache->family];
    *queries = (gtally_cmd_queries){
        .params = *params, .family = family, .samplers = family->usable, .blocks = queries->blocks};
    leave_out(queries, params->unwanted, GTALLY_MISSING_NOT_SAMPLED);
    if (params->secondary)
        leave_out(queries, family->primary_only, GTALLY_MISSING_SCOPE);
    if (params->reusable)
        leave_out(queries, ~repeatable_samplers(queries), GTALLY_MISSING_REUSED);
    const gtally_sampler_mask readable =
        family->host_optional & ~(family->host_reset | family->host_read | family->reset_apart);
    if (params->in_render_pass || !queries->samplers || (queries->samplers & ~readable))
        queries->params.blocks_reset_first = 0;

    gtally_status status = GTALLY_OK;
    if (!params->secondary && !params->unwatched)
        status = gtally_query_cache_take_event(params->cache, &queries->completion, error);
    if (status == GTALLY_OK && queries->samplers)
        status = add_block(queries, !params->in_render_pass, error);
    while (status == GTALLY_OK && queries->blocks.count < queries->params.blocks_reset_first)
        status = add_block(queries, true, error);
    if (status != GTALLY_OK)
        gtally_cmd_queries_release(queries);
    else if (!params->in_render_pass)
        gtally_cmd_queries_replenish(queries);
    return status;
}

void gtally_cmd_queries_replenish(gtally_cmd_queries *queries)
{
    if (!queries->reset_by_command || has_lent_queue(queries))
        return;
    const size_t left_on_block =
        queries->block ? GTALLY_QUERY_BLOCK_SLOTS - queries->block->used : 0;
    /* A failure shows when the slots are wanted. */
    while (left_on_block +
               (queries->blocks.count - queries->opened_blocks) * GTALLY_QUERY_BLOCK_SLOTS <
           queries->params.reserved_slots)
        if (add_block(queries, true, NULL) != GTALLY_OK)
            return;
}

/* The chunk with only the samplers in use: the others' queries were never reset. */
static gtally_chunk chunk_in_use(const gtally_cmd_queries *queries, const gtally_query_block *block)
{
    gtally_chunk chunk = block->chunk;
    GTALLY_EACH_SAMPLER (i, queries->family->usable & ~queries->samplers)
        chunk.pools[i] = NULL;
    return chunk;
}

static void close_block(gtally_cmd_queries *queries)
{
    if (!queries->block)
        return;
    const gtally_chunk chunk = chunk_in_use(queries, queries->block);
    gtally_chunk_cmd_close(&chunk, queries->params.commands);
    queries->block = NULL;
}

gtally_missing gtally_cmd_queries_open_block(gtally_cmd_queries *queries, bool outside_render_pass)
{
    if (queries->opened_blocks == queries->blocks.count) {
        gtally_error error;
        const gtally_status status = add_block(queries, outside_render_pass, &error);
        if (status == GTALLY_ERROR_LIMIT)
            return GTALLY_MISSING_OVERFLOW;
        if (status != GTALLY_OK) {
            gtally_log(gtally_adapter_context(queries->params.cache->device->adapter),
                       GTALLY_LOG_WARNING, "a sample was lost: %s", error.message);
            return gtally_missing_from_status(status);
        }
    }
    close_block(queries);
    queries->block = queries->blocks.items[queries->opened_blocks++];
    const gtally_chunk chunk = chunk_in_use(queries, queries->block);
    gtally_chunk_cmd_open(&chunk, queries->params.commands);
    return GTALLY_PRESENT;
}

void gtally_cmd_queries_cmd_end(const gtally_cmd_queries *queries, uint32_t slot,
                                gtally_sampler_mask samplers, bool outside_render_pass)
{
    gtally_chunk_cmd_end(&queries->block->chunk, queries->params.commands, slot, samplers);
    if (outside_render_pass && (samplers & queries->family->awaited))
        queries->params.cache->device->CmdPipelineBarrier(
            queries->params.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
}

/* Those that can start and stop at such a place. */
static gtally_sampler_mask samplers_at(const gtally_cmd_queries *queries, bool outside_render_pass)
{
    const gtally_scope place = outside_render_pass ? GTALLY_SCOPE_RENDER_PASS : GTALLY_SCOPE_EVENT;
    gtally_sampler_mask able = 0;
    GTALLY_EACH_SAMPLER (i, queries->samplers)
        if (queries->params.cache->set->samplers[i].planned->finest_scope <= place)
            able |= bit(i);
    return able;
}

/* Work that nobody samples may come between two samples, so each starts a chain of its own. */
gtally_sampled_range gtally_cmd_queries_begin_range(gtally_cmd_queries *queries,
                                                    bool outside_render_pass, uint16_t views,
                                                    gtally_work work)
{
    gtally_sampled_range range = {
        .work = work,
        .samplers = samplers_at(queries, outside_render_pass),
        .left_out = GTALLY_MISSING_SCOPE,
        .outside_render_pass = outside_render_pass,
    };
    if (work)
        range.samplers &=
            gtally_sampler_set_measuring(queries->params.cache->set, queries->family->index, work);
    if (!range.samplers)
        return range;

    const gtally_sampler_mask chained = range.samplers & queries->family->chained;
    gtally_slot_range slots;
    const gtally_missing reason =
        gtally_cmd_queries_take(queries, chained ? 2 * views : views, outside_render_pass, &slots);
    if (reason != GTALLY_PRESENT)
        return (gtally_sampled_range){.work = work, .left_out = (uint8_t)reason};
    if (outside_render_pass)
        gtally_cmd_queries_replenish(queries);

    range.previous = (gtally_slot_range){slots.block, slots.first, views};
    range.slots = (gtally_slot_range){slots.block, slots.first + slots.count - views, views};
    gtally_cmd_queries_cmd_end(queries, range.previous.first, chained, outside_render_pass);
    gtally_chunk_cmd_begin(&queries->block->chunk, queries->params.commands, range.slots.first,
                           views, gtally_sample_flags_of(work), range.samplers);
    return range;
}

void gtally_cmd_queries_end_range(gtally_cmd_queries *queries, const gtally_sampled_range *range)
{
    if (range->samplers)
        gtally_cmd_queries_cmd_end(queries, range->slots.first, range->samplers,
                                   range->outside_render_pass);
}

static bool has_copied_results(const gtally_cmd_queries *queries)
{
    return queries->opened_blocks && (queries->samplers & ~queries->family->host_read);
}

static void cmd_copy_results(const gtally_cmd_queries *queries, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < queries->opened_blocks; i++) {
        gtally_query_block *block = queries->blocks.items[i];
        const gtally_chunk chunk = chunk_in_use(queries, block->source ? block->source : block);
        gtally_chunk_cmd_copy(&chunk, commands, block->used, block->results.buffer,
                              block->results.offset);
        if (block->source)
            gtally_chunk_cmd_snapshot(&chunk, commands, &block->chunk);
    }
}

static void cmd_reset_used(const gtally_cmd_queries *queries, VkCommandBuffer commands,
                           gtally_sampler_mask samplers)
{
    for (uint32_t i = 0; i < queries->opened_blocks; i++) {
        const gtally_query_block *block = queries->blocks.items[i];
        gtally_chunk_cmd_reset(&block->chunk, commands, block->used, samplers);
    }
}

void gtally_cmd_queries_cmd_deliver(gtally_cmd_queries *queries, VkCommandBuffer commands)
{
    cmd_copy_results(queries, commands);
    if (queries->source) {
        gtally_cmd_queries_cmd_reset(queries->source, commands);
        return;
    }
    const gtally_family_samplers *family = queries->family;
    const gtally_sampler_mask reset_before_use =
        has_lent_queue(queries) ? 0 : queries->reset_by_command;
    queries->reset_after_run = queries->samplers & ~(family->host_read | family->host_reset |
                                                     family->reset_apart | reset_before_use);
    cmd_reset_used(queries, commands, queries->reset_after_run);
}

bool gtally_cmd_queries_leave_in_pools(gtally_cmd_queries *queries)
{
    if (queries->opened_blocks && queries->opened_blocks <= queries->params.blocks_reset_first)
        queries->left_in_pools = queries->samplers;
    return queries->left_in_pools;
}

void gtally_cmd_queries_close(gtally_cmd_queries *queries)
{
    close_block(queries);
    if (queries->params.secondary || queries->params.unwatched)
        return;
    const gtally_host_device *device = queries->params.cache->device;
    queries->ran.earliest_ns = gtally_monotonic_ns();
    if (has_copied_results(queries))
        gtally_cmd_barrier_before_transfers(device, queries->params.commands);
    gtally_cmd_queries_cmd_deliver(queries, queries->params.commands);
    gtally_completion_event_cmd_set(queries->completion, device, queries->params.commands);
}

gtally_status gtally_cmd_queries_open_copy(gtally_cmd_queries *copy, gtally_cmd_queries *secondary,
                                           gtally_error *error)
{
    gtally_cmd_queries fresh = *secondary;
    fresh.blocks = copy->blocks;
    fresh.source = secondary;
    *copy = fresh;
    if (!GTALLY_RESERVE(&copy->blocks, secondary->opened_blocks))
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < secondary->opened_blocks; i++) {
        const gtally_status status = gtally_query_cache_take_block(
            secondary->params.cache, secondary->blocks.items[i], &copy->blocks.items[i], error);
        if (status != GTALLY_OK) {
            gtally_cmd_queries_release(copy);
            return status;
        }
        copy->blocks.count++;
    }
    secondary->executions++;
    return GTALLY_OK;
}

void gtally_cmd_queries_cmd_save_results(gtally_cmd_queries *copy, VkCommandBuffer commands)
{
    if (has_copied_results(copy))
        gtally_cmd_barrier_before_transfers(copy->params.cache->device, commands);
    cmd_copy_results(copy, commands);
}

void gtally_cmd_queries_cmd_reset(const gtally_cmd_queries *secondary, VkCommandBuffer commands)
{
    cmd_reset_used(secondary, commands,
                   secondary->samplers & repeatable_samplers(secondary) &
                       ~secondary->family->host_reset);
}

static void host_reset_used(const gtally_cmd_queries *queries, gtally_sampler_mask samplers)
{
    for (uint32_t i = 0; samplers && i < queries->opened_blocks; i++) {
        const gtally_query_block *block = queries->blocks.items[i];
        gtally_chunk_host_reset(&block->chunk, block->used, samplers);
    }
}

void gtally_cmd_queries_host_reset(const gtally_cmd_queries *secondary)
{
    host_reset_used(secondary, secondary->samplers);
}

static void mark_finished(gtally_query_block *block, gtally_sampler_mask samplers,
                          gtally_missing reason)
{
    GTALLY_EACH_SAMPLER (i, samplers & ~block->finished)
        block->lost[i] = (uint8_t)reason;
    block->finished |= samplers;
}

/* Each pool is read once: some drivers give other numbers the second time. */
static gtally_status read_pool(const gtally_cmd_queries *queries, gtally_query_block *block,
                               unsigned sampler)
{
    const gtally_chunk *chunk = &block->chunk;
    if (queries->source && !chunk->pools[sampler]) {
        if (queries->source->executions > 1) {
            mark_finished(block, bit(sampler), GTALLY_MISSING_REUSED);
            return GTALLY_OK;
        }
        chunk = &block->source->chunk;
    }
    const gtally_status status =
        gtally_chunk_read(chunk, block->used, sampler, block->results.bytes);
    if (status != GTALLY_NOT_READY)
        mark_finished(block, bit(sampler),
                      status == GTALLY_OK ? GTALLY_PRESENT : gtally_missing_from_status(status));
    return status;
}

gtally_status gtally_cmd_queries_fetch(gtally_cmd_queries *queries, gtally_missing lost)
{
    const gtally_sampler_mask read_by_host =
        (queries->samplers & queries->family->host_read) | queries->left_in_pools;
    gtally_status result = GTALLY_OK;
    for (uint32_t index = 0; index < queries->opened_blocks; index++) {
        gtally_query_block *block = queries->blocks.items[index];
        if (lost != GTALLY_PRESENT)
            mark_finished(block, queries->samplers, lost);
        if (queries->source && queries->source->executions > 1)
            mark_finished(block, queries->samplers & ~repeatable_samplers(queries),
                          GTALLY_MISSING_REUSED);
        GTALLY_EACH_SAMPLER (i, read_by_host & ~block->finished) {
            const gtally_status status = read_pool(queries, block, i);
            if (status == GTALLY_NOT_READY)
                return status;
            if (status == GTALLY_ERROR_DEVICE_LOST)
                result = status;
        }
    }
    return result;
}

gtally_status gtally_cmd_queries_read(gtally_cmd_queries *queries,
                                      const gtally_cmd_queries *primary)
{
    if (queries->ran.latest_ns)
        return GTALLY_OK;
    const gtally_status polled =
        gtally_completion_event_poll(primary->completion, queries->params.cache->device);
    if (polled == GTALLY_NOT_READY)
        return polled;
    const gtally_status fetched = gtally_cmd_queries_fetch(
        queries, polled == GTALLY_OK ? GTALLY_PRESENT : gtally_missing_from_status(polled));
    if (fetched == GTALLY_NOT_READY)
        return fetched;
    queries->ran.earliest_ns = primary->ran.earliest_ns;
    queries->ran.latest_ns = gtally_monotonic_ns();
    return fetched == GTALLY_OK ? polled : fetched;
}

void gtally_cmd_queries_await_next_run(gtally_cmd_queries *queries)
{
    for (uint32_t i = 0; i < queries->opened_blocks; i++)
        queries->blocks.items[i]->finished = 0;
    const gtally_cmd_queries *owner = queries->source ? queries->source : queries;
    /* Otherwise another primary may be running the same secondary. */
    if (owner->executions <= 1)
        host_reset_used(owner, owner->samplers & owner->family->host_read);
}

static const void *slot_bytes(const gtally_cmd_queries *queries, gtally_slot_range slots,
                              unsigned sampler)
{
    const gtally_query_block *block = queries->blocks.items[slots.block];
    return block->results.bytes + gtally_chunk_results_offset(&block->chunk, block->used, sampler) +
           (size_t)slots.first * queries->family->support[sampler].slot_bytes;
}

gtally_missing gtally_cmd_queries_why_left_out(const gtally_cmd_queries *queries,
                                               const gtally_sampled_range *range, unsigned sampler)
{
    const gtally_missing absence =
        gtally_sampler_set_absence(queries->params.cache->set, queries->family->index, sampler,
                                   range->work ? range->work : GTALLY_WORK_ANY);
    if (absence != GTALLY_PRESENT)
        return absence;
    return queries->left_out[sampler] ? queries->left_out[sampler] : range->left_out;
}

const char *gtally_cmd_queries_advice(gtally_missing reason)
{
    switch (reason) {
    case GTALLY_MISSING_OVERFLOW:
        return "no query was left that had been reset; enable hostQueryReset, as "
               "gtally_requirements_apply does, or reserve more";
    case GTALLY_MISSING_SCOPE:
        return "a sampler cannot be reset or started there; enable hostQueryReset, as "
               "gtally_requirements_apply does, and sample counters of a wider scope only outside "
               "render passes";
    case GTALLY_MISSING_REUSED:
        return "a sampler cannot follow a reusable secondary; record one for each execution";
    default:
        return NULL;
    }
}

static gtally_missing why_missing(const gtally_cmd_queries *queries,
                                  const gtally_sampled_range *range, unsigned sampler)
{
    if (!(range->samplers & bit(sampler)))
        return gtally_cmd_queries_why_left_out(queries, range, sampler);
    const gtally_missing lost = queries->blocks.items[range->slots.block]->lost[sampler];
    if (lost != GTALLY_PRESENT || !(queries->family->chained & bit(sampler)))
        return lost;
    return queries->blocks.items[range->previous.block]->lost[sampler];
}

void gtally_cmd_queries_decode(const gtally_cmd_queries *queries, const gtally_sampled_range *range,
                               double *values, gtally_span *span)
{
    const gtally_sampler_set *set = queries->params.cache->set;
    *span = (gtally_span){0};
    for (unsigned i = 0; i < set->sampler_count; i++) {
        const gtally_missing reason = why_missing(queries, range, i);
        if (reason != GTALLY_PRESENT) {
            gtally_sampler_set_fill_missing(set, i, reason, values);
            continue;
        }
        const bool chained = queries->family->chained & bit(i);
        const gtally_sample_bytes bytes = {
            .struct_size = sizeof bytes,
            .flags = (chained ? range->flags : 0) | gtally_sample_flags_of(range->work),
            .queue_family = queries->family->index,
            .slot_count = range->slots.count,
            .slots = slot_bytes(queries, range->slots, i),
            .previous = chained ? slot_bytes(queries, range->previous, i) : NULL,
        };
        gtally_span own_span;
        gtally_sampler_set_decode(set, i, &bytes, values, &own_span);
        if ((int)i == queries->family->clock_sampler)
            *span = own_span;
    }
}

uint32_t gtally_place_span(const gtally_gpu_clock *clock, gtally_time_bounds ran,
                           const gtally_span *span, uint64_t *start_ns, uint64_t *end_ns)
{
    if (!span->known)
        return 0;
    uint64_t start, end;
    gtally_gpu_clock_place(clock, span, ran, &start, &end);
    if (end < start)
        return 0;
    *start_ns = start;
    *end_ns = end;
    const bool aligned =
        clock->alignment == GTALLY_ALIGNED && !gtally_gpu_clock_may_wrap(clock, ran);
    return GTALLY_SPAN_KNOWN | (aligned ? 0 : GTALLY_SPAN_UNALIGNED);
}

void gtally_cmd_queries_release(gtally_cmd_queries *queries)
{
    for (size_t i = queries->params.blocks_reset_first; i < queries->blocks.count; i++)
        queries->blocks.items[i]->already_reset =
            queries->reset_after_run & ~queries->reset_by_command;
    /* In reverse, so that the next recording takes the same blocks in the same order. */
    while (queries->blocks.count)
        gtally_query_cache_give_block(queries->params.cache,
                                      queries->blocks.items[--queries->blocks.count]);
    if (queries->completion)
        gtally_query_cache_give_event(queries->params.cache, queries->completion);
    *queries = (gtally_cmd_queries){.blocks = queries->blocks};
}

void gtally_cmd_queries_fini(gtally_cmd_queries *queries)
{
    gtally_cmd_queries_release(queries);
    free(queries->blocks.items);
}
