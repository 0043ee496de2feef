/* Executed SPIR-V blocks and instructions as counters, on any driver. */
#include <gputally/abi/helpers.h>
#include <gputally/abi/range.h>
#include <gputally/abi/tallies.h>

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { BLOCKS, INSTRUCTIONS, EVENT_COUNT };

struct gtally_plugin_instance {
    const gtally_host *host;
};

struct gtally_source {
    const gtally_host *host;
};

struct gtally_range_sampler {
    const gtally_host *host;
    VkDevice device;
    gtally_explain_tally explain;
    const gtally_tallies *calls; /* NULL if nothing can be counted */
    uint32_t event_count;
    uint32_t events[EVENT_COUNT];
};

struct gtally_pool {
    const gtally_host *host;
    gtally_explain_tally explain;
    const gtally_tallies *calls;
    gtally_tally_pool *slots;
};

#define BLOCKS_DESCRIPTION "SPIR-V blocks that shaders ran, summed over their invocations"
#define INSTRUCTIONS_DESCRIPTION \
    "SPIR-V instructions that shaders ran, before any driver's optimisation"

/* They are found by name and not listed in the table, so that "all" rewrites nobody's shaders. */
static const gtally_counter_info counters[EVENT_COUNT] = {
    {sizeof *counters,
     0,
     "spirv.blocks",
     "Executed SPIR-V",
     "count",
     BLOCKS_DESCRIPTION,
     "executed.blocks",
     0,
     {0}},
    {sizeof *counters,
     0,
     "spirv.instructions",
     "Executed SPIR-V",
     "count",
     INSTRUCTIONS_DESCRIPTION,
     "executed.instructions",
     0,
     {0}},
};

static const gtally_block_event events[EVENT_COUNT] = {
    {sizeof *events, BLOCKS, "blocks", NULL, BLOCKS_DESCRIPTION, GTALLY_COMBINE_SUM,
     GTALLY_EVENT_REPEATABLE, 0, 0},
    {sizeof *events, INSTRUCTIONS, "instructions", NULL, INSTRUCTIONS_DESCRIPTION,
     GTALLY_COMBINE_SUM, GTALLY_EVENT_REPEATABLE, 0, 0},
};

/* Rewritten shaders are slower and lose early depth tests, which would move every other counter but
 * those that come from commands' arguments. */
static const gtally_sampler_info sampler_info = {
    .struct_size = sizeof sampler_info,
    .flags = GTALLY_SAMPLER_COSTLY,
    .name = GTALLY_TALLIES_SAMPLER,
    .excludes = (const char *const[]){"!(vulkan/commands)", NULL},
};

static const gtally_block_info block = {
    .struct_size = sizeof block,
    .name = "executed",
    .events = events,
    .event_count = EVENT_COUNT,
    .instance_count = 1,
    .slots = EVENT_COUNT,
};

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)adapter;
    if (!vulkan)
        return GTALLY_ERROR_NOT_FOUND;
    if (!(*source = malloc(sizeof **source)))
        return GTALLY_FAIL_MEMORY(error);
    (*source)->host = instance->host;
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
    free(source);
}

static const gtally_source_info *describe_source(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "instrumented SPIR-V", NULL};
    (void)source;
    return &info;
}

static gtally_status table(gtally_source *source, const gtally_counter_table **result,
                           gtally_error *error)
{
    static const gtally_counter_table only = {.struct_size = sizeof only,
                                              .samplers = &sampler_info,
                                              .blocks = &block,
                                              .sampler_count = 1,
                                              .block_count = 1};
    (void)source, (void)error;
    *result = &only;
    return GTALLY_OK;
}

static const char *counter_name(gtally_source *source, uint32_t index)
{
    (void)source;
    return index < EVENT_COUNT ? counters[index].name : NULL;
}

static const gtally_counter_info *find_counter(gtally_source *source, const char *name)
{
    (void)source;
    for (int i = 0; i < EVENT_COUNT; i++) {
        if (strcasecmp(counters[i].name, name) == 0)
            return &counters[i];
    }
    return NULL;
}

static const gtally_range_info *describe_range(gtally_source *source, uint32_t sampler)
{
    static const gtally_range_info info = {sizeof info, GTALLY_RANGE_CROSSES_PASSES,
                                           GTALLY_NO_QUERY_TYPE, 0, NULL};
    (void)source, (void)sampler;
    return &info;
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    gtally_range_sampler *made = *sampler = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->host = source->host;
    made->device = config->device;
    for (; made->event_count < config->pass->raw_count; made->event_count++)
        made->events[made->event_count] = config->pass->raws[made->event_count].event;
    gtally_error why = {
        "executed SPIR-V is counted only by 'gputally stat' and 'gputally record', in a "
        "pass of its own: leave out --rotate"};
    const gtally_get_tallies get =
        (gtally_get_tallies)config->get_device_proc_addr(config->device, GTALLY_TALLIES_FUNCTION);
    made->explain = (gtally_explain_tally)config->get_device_proc_addr(
        config->device, GTALLY_EXPLAIN_TALLY_FUNCTION);
    if (!get || !(made->calls = get(config->device, &why)))
        source->host->log(source->host, GTALLY_LOG_WARNING, why.message);
    return GTALLY_OK;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    free(sampler);
}

static void queue_support(gtally_range_sampler *sampler, uint32_t queue_family,
                          gtally_queue_support *support)
{
    (void)queue_family;
    support->measured_work = sampler->calls
                                 ? GTALLY_WORK_DRAW | GTALLY_WORK_MESH_DRAW | GTALLY_WORK_DISPATCH |
                                       GTALLY_WORK_RAYS | GTALLY_WORK_GENERATED
                                 : 0;
    support->irrelevant_work = sampler->calls ? GTALLY_WORK_TRANSFER | GTALLY_WORK_PASS : 0;
    support->slot_bytes = sizeof(gtally_tally);
}

static gtally_status create_pool(gtally_range_sampler *sampler, uint32_t queue_family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error)
{
    (void)queue_family;
    gtally_pool *made = malloc(sizeof *made);
    if (!made || !(made->slots = sampler->calls->create_pool(sampler->device, slot_count))) {
        free(made);
        return GTALLY_FAIL_MEMORY(error);
    }
    made->host = sampler->host;
    made->explain = sampler->explain;
    made->calls = sampler->calls;
    *pool = made;
    return GTALLY_OK;
}

static void destroy_pool(gtally_pool *pool)
{
    pool->calls->destroy_pool(pool->slots);
    free(pool);
}

static void cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->calls->cmd_begin(pool->slots, commands, slot);
}

static void cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->calls->cmd_end(pool->slots, commands, slot);
    const char *problem = pool->explain ? pool->explain(commands) : NULL;
    if (problem)
        gtally_host_log(pool->host, GTALLY_LOG_WARNING,
                        "executed SPIR-V is missing for some events: %s", problem);
}

static void cmd_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    pool->calls->cmd_reset(pool->slots, commands, slot_count);
}

static void cmd_copy(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count,
                     VkBuffer buffer, VkDeviceSize offset)
{
    pool->calls->cmd_copy(pool->slots, commands, slot_count, buffer, offset);
}

static gtally_status read_pool(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    pool->calls->read(pool->slots, slot_count, bytes);
    return GTALLY_OK;
}

/* All views of a multiview pass count into the first slot. */
static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    const gtally_tally *tally = sample->slots;
    (void)span;
    for (uint32_t i = 0; i < sampler->event_count; i++)
        values[i] =
            tally->is_incomplete
                ? gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED)
                : (double)(sampler->events[i] == BLOCKS ? tally->blocks : tally->instructions);
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {.struct_size = sizeof adapters,
                                                 .attach = attach,
                                                 .detach = detach,
                                                 .describe = describe_source};
    static const gtally_ext_counters catalog = {.struct_size = sizeof catalog,
                                                .table = table,
                                                .find_counter = find_counter,
                                                .counter_name = counter_name};
    static const gtally_ext_range range = {
        .struct_size = sizeof range,
        .describe = describe_range,
        .open = open_sampler,
        .close = close_sampler,
        .queue_support = queue_support,
        .create_pool = create_pool,
        .destroy_pool = destroy_pool,
        .cmd_begin = cmd_begin,
        .cmd_end = cmd_end,
        .cmd_reset = cmd_reset,
        .cmd_copy = cmd_copy,
        .read = read_pool,
        .decode = decode,
    };
    if (strcmp(id, GTALLY_EXT_RANGE) == 0)
        return &range;
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &catalog;
    return strcmp(id, GTALLY_EXT_ADAPTERS) == 0 ? &adapters : NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    if (!(*instance = malloc(sizeof **instance)))
        return GTALLY_FAIL_MEMORY(error);
    (*instance)->host = host;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    free(instance);
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = "spirv",
    .version = GTALLY_VERSION_TEXT,
    .description = "Executed SPIR-V blocks and instructions, on any driver",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
