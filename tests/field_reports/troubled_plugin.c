/* A vendor's plugin on a bad day, built on the public ABI alone. It has three counters:
 *
 *     troubled.locked    is known beforehand to need a permission
 *     troubled.refused   finds that out when its sampler is opened
 *     troubled.stuck     always reads 0, and is marked as unreliable */
#include <gputally/abi/helpers.h>
#include <gputally/abi/range.h>
#include <stdio.h>

enum { LOCKED, REFUSED, STUCK, COUNT };

/* None of the plugin's objects has any state. */
static char nothing;

static const gtally_sampler_info samplers[COUNT] = {
    {.struct_size = sizeof *samplers,
     .name = "locked",
     .delivery = GTALLY_DELIVERY_HOST_READ,
     .unavailable = GTALLY_MISSING_PERMISSION,
     .problem = "the counters are for privileged users; grant CAP_PERFMON"},
    {.struct_size = sizeof *samplers, .name = "refused", .delivery = GTALLY_DELIVERY_HOST_READ},
    {.struct_size = sizeof *samplers, .name = "stuck", .delivery = GTALLY_DELIVERY_HOST_READ},
};

static const gtally_block_event events[] = {
    {.struct_size = sizeof *events, .name = "count"},
    {.struct_size = sizeof *events, .name = "count", .quality = GTALLY_UNRELIABLE},
};

#define BLOCK(index, text) \
    { \
        .struct_size = sizeof(gtally_block_info), .sampler = (index), .name = #text, \
        .events = &events[(index) == STUCK], .event_count = 1, .instance_count = 1, .slots = 1 \
    }

#define COUNTER(text) \
    { \
        .struct_size = sizeof(gtally_counter_info), .name = "troubled." #text, \
        .group = "troubled", .unit = "count", .description = "For tests", \
        .formula = #text ".count" \
    }

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    (void)source, (void)error;
    static const gtally_block_info blocks[COUNT] = {BLOCK(LOCKED, locked), BLOCK(REFUSED, refused),
                                                    BLOCK(STUCK, stuck)};
    static const gtally_counter_info counters[COUNT] = {COUNTER(locked), COUNTER(refused),
                                                        COUNTER(stuck)};
    static const gtally_counter_table whole = {
        .struct_size = sizeof whole,
        .samplers = samplers,
        .blocks = blocks,
        .counters = counters,
        .sampler_count = COUNT,
        .block_count = COUNT,
        .counter_count = COUNT,
    };
    *table = &whole;
    return GTALLY_OK;
}

static const gtally_range_info *describe_range(gtally_source *source, uint32_t sampler)
{
    (void)source, (void)sampler;
    static const gtally_range_info info = {.struct_size = sizeof info,
                                           .query_type = GTALLY_NO_QUERY_TYPE};
    return &info;
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    (void)source;
    if (config->pass->sampler != STUCK)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_PERMISSION,
            "opening the counters: Permission denied; set perf_stream_paranoid to 0");
    *sampler = (gtally_range_sampler *)&nothing;
    return GTALLY_OK;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    (void)sampler;
}

static void queue_support(gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    (void)sampler, (void)family;
    support->flags = GTALLY_QUEUE_HOST_READ;
    support->measured_work = GTALLY_WORK_ANY;
    support->slot_bytes = sizeof(uint64_t);
}

static gtally_status create_pool(gtally_range_sampler *sampler, uint32_t family, uint32_t slots,
                                 gtally_pool **pool, gtally_error *error)
{
    (void)sampler, (void)family, (void)slots, (void)error;
    *pool = (gtally_pool *)&nothing;
    return GTALLY_OK;
}

static void destroy_pool(gtally_pool *pool)
{
    (void)pool;
}

static void record_nothing(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    (void)pool, (void)commands, (void)slot;
}

static gtally_status read_zeros(gtally_pool *pool, uint32_t slots, void *bytes)
{
    (void)pool, (void)slots, (void)bytes;
    return GTALLY_OK;
}

static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    (void)sampler, (void)span;
    values[0] = (double)*(const uint64_t *)sample->slots;
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)instance, (void)adapter, (void)error;
    *source = (gtally_source *)&nothing;
    return vulkan ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND;
}

static void detach(gtally_source *source)
{
    (void)source;
}

static const gtally_source_info *describe_source(gtally_source *source)
{
    (void)source;
    static const gtally_source_info info = {.struct_size = sizeof info, .route = "a test's"};
    return &info;
}

static const void *find_extension(const char *id)
{
    static const gtally_ext_adapters adapters = {.struct_size = sizeof adapters,
                                                 .attach = attach,
                                                 .detach = detach,
                                                 .describe = describe_source};
    static const gtally_ext_counters counters = {.struct_size = sizeof counters,
                                                 .table = get_table};
    static const gtally_ext_range range = {
        .struct_size = sizeof range,
        .describe = describe_range,
        .open = open_sampler,
        .close = close_sampler,
        .queue_support = queue_support,
        .create_pool = create_pool,
        .destroy_pool = destroy_pool,
        .cmd_begin = record_nothing,
        .cmd_end = record_nothing,
        .read = read_zeros,
        .decode = decode,
    };
    if (strcmp(id, GTALLY_EXT_ADAPTERS) == 0)
        return &adapters;
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &counters;
    return strcmp(id, GTALLY_EXT_RANGE) == 0 ? &range : NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    (void)host, (void)error;
    *instance = (gtally_plugin_instance *)&nothing;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    (void)instance;
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = "troubled",
    .version = "1",
    .description = "Counters that are forbidden or unreliable, for tests",
    .create = create,
    .destroy = destroy,
    .extension = find_extension,
};
