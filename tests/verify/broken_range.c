/* The example range plugin with a second raw counter, and the one fault that the variable FAULT
 * names. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,bugprone-suspicious-include) */
#include <gputally/abi/plugin.h>
#define gtally_plugin_entry example_entry
#include <primitives.c>
#undef gtally_plugin_entry

enum { PRIMITIVES, SAMPLES, EVENT_COUNT };

typedef struct broken_sampler {
    gtally_range_sampler example;
    uint32_t event_count;
    uint32_t events[EVENT_COUNT];
    PFN_vkDeviceWaitIdle wait_idle;
    PFN_vkResetQueryPool reset;
} broken_sampler;

static VkDevice last_device;

static bool has(const char *fault)
{
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

static gtally_status broken_table(gtally_source *source, const gtally_counter_table **table,
                                  gtally_error *error)
{
    static gtally_block_event events[EVENT_COUNT];
    static gtally_block_info block;
    static gtally_counter_table ours;
    const uint32_t flags = has("fixed-order-unrepeatable") ? 0 : GTALLY_EVENT_REPEATABLE;
    events[0] = (gtally_block_event){sizeof *events, PRIMITIVES, "primitives", .flags = flags};
    events[1] = (gtally_block_event){sizeof *events, SAMPLES, "samples", .flags = flags};
    get_table(source, table, error);
    ours = **table;
    block = *ours.blocks;
    block.events = events;
    block.event_count = block.slots = EVENT_COUNT;
    ours.blocks = &block;
    *table = &ours;
    return GTALLY_OK;
}

static const gtally_range_info *broken_describe(gtally_source *source, uint32_t sampler)
{
    static gtally_need its_needs[GTALLY_COUNT_OF(needs)];
    static gtally_range_info info;
    memcpy(its_needs, needs, sizeof needs);
    if (has("offset-outside"))
        its_needs[1].feature.offset = 4000;
    if (has("struct-too-short"))
        its_needs[1].feature.structure_bytes = its_needs[1].feature.offset + sizeof(VkBool32);
    if (has("absent-extension"))
        its_needs[0].extension = "VK_EXT_no_such_thing";
    info = *describe_range(source, sampler);
    info.needs = its_needs + has("no-dependency");
    info.need_count = has("no-needs") ? 0 : info.need_count - has("no-dependency");
    info.flags = has("crosses") ? GTALLY_RANGE_CROSSES_PASSES : 0;
    info.query_type = has("no-query-type") ? GTALLY_NO_QUERY_TYPE : info.query_type;
    info.query_type = has("unset-query-type") ? 0 : info.query_type;
    return &info;
}

static gtally_status broken_open(gtally_source *source, const gtally_range_config *config,
                                 gtally_range_sampler **sampler, gtally_error *error)
{
    broken_sampler *made = calloc(1, sizeof *made);
    if (!made || open_sampler(source, config, sampler, error) != GTALLY_OK) {
        free(made);
        return GTALLY_ERROR_MEMORY;
    }
    made->example = **sampler;
    free(*sampler);
    *sampler = &made->example;
    for (; made->event_count < config->pass->raw_count; made->event_count++)
        made->events[made->event_count] = config->pass->raws[made->event_count].event;
    made->wait_idle = GTALLY_DEVICE_PROC(config, vkDeviceWaitIdle);
    made->reset = GTALLY_DEVICE_PROC(config, vkResetQueryPool);
    last_device = config->device;
    return GTALLY_OK;
}

static void broken_support(gtally_range_sampler *sampler, uint32_t family,
                           gtally_queue_support *support)
{
    queue_support(sampler, family, support);
    support->flags = has("never-ready") ? GTALLY_QUEUE_HOST_READ : 0;
    support->slot_bytes = has("small-slots") ? 8 : has("odd-slots") ? 12 : support->slot_bytes;
}

static gtally_status broken_create_pool(gtally_range_sampler *sampler, uint32_t family,
                                        uint32_t slot_count, gtally_pool **pool,
                                        gtally_error *error)
{
    if (has("global-device"))
        sampler->device = last_device;
    return create_pool(sampler, family, slot_count, pool, error);
}

static void broken_destroy_pool(gtally_pool *pool)
{
    if (!has("leaks-pool"))
        pool->sampler->vkDestroyQueryPool(pool->sampler->device, pool->queries, NULL);
    if (!has("leaks-memory"))
        free(pool);
}

static void broken_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    cmd_begin(pool, commands, has("slot-0") ? 0 : slot);
}

static void broken_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    cmd_end(pool, commands, has("slot-0") ? 0 : slot);
}

static void broken_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    if (!has("no-reset"))
        cmd_reset(pool, commands, slot_count);
}

static gtally_status broken_host_reset(gtally_pool *pool, uint32_t slot_count)
{
    if (!has("undeclared-host-reset"))
        return GTALLY_ERROR_UNSUPPORTED;
    ((const broken_sampler *)pool->sampler)
        ->reset(pool->sampler->device, pool->queries, 0, slot_count);
    return GTALLY_OK;
}

static void broken_copy(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count,
                        VkBuffer buffer, VkDeviceSize offset)
{
    if (has("waits-for-all") || has("never-waits"))
        memset(pool->is_written, has("waits-for-all"), slot_count * sizeof(bool));
    cmd_copy(pool, commands, slot_count, buffer, has("no-offset") ? 0 : offset);
}

static gtally_status broken_read(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    if (has("never-waits"))
        return GTALLY_ERROR_UNSUPPORTED;
    if (has("idles"))
        ((const broken_sampler *)pool->sampler)->wait_idle(pool->sampler->device);
    const gtally_status status = read_pool(pool, slot_count, bytes);
    if (has("reads-otherwise"))
        ((result *)bytes)->primitives++;
    return has("never-ready") && !pool->is_written[0] ? GTALLY_NOT_READY : status;
}

static void broken_decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample,
                          double *values, gtally_span *span)
{
    const broken_sampler *self = (const broken_sampler *)sampler;
    double all[EVENT_COUNT] = {[SAMPLES] = 1};
    decode(sampler, sample, &all[PRIMITIVES], span);
    const bool is_fixed = has("fixed-order") || has("fixed-order-unrepeatable");
    for (uint32_t i = 0; i < self->event_count && !has("decodes-nothing"); i++)
        values[i] = all[is_fixed ? i : self->events[i]];
    if (has("fixed-count"))
        values[1] = self->event_count > 1 ? values[1] : 1;
}

static const void *broken_extension(const char *id)
{
    static const gtally_ext_counters counters = {sizeof counters, .table = broken_table};
    static const gtally_ext_range range = {
        sizeof range,           broken_describe, broken_open,
        close_sampler,          broken_support,  broken_create_pool,
        broken_destroy_pool,    cmd_open_pool,   NULL,
        broken_begin,           broken_end,      broken_reset,
        broken_host_reset,      broken_copy,     broken_read,
        .decode = broken_decode};
    return strcmp(id, GTALLY_EXT_COUNTERS) == 0 ? (const void *)&counters
           : strcmp(id, GTALLY_EXT_RANGE) == 0  ? (const void *)&range
                                                : extension(id);
}

const gtally_plugin gtally_plugin_entry = {sizeof gtally_plugin_entry,
                                           GTALLY_ABI_VERSION,
                                           "broken-range",
                                           "1",
                                           "Faults on request",
                                           create,
                                           destroy,
                                           broken_extension};
/* NOLINTEND(misc-unused-parameters,bugprone-suspicious-include) */
