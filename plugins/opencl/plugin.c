/* The half of the plugin that the command sees: its counters, and how it gets into a program. It
 * never calls OpenCL, so no driver is loaded for a program that uses none. */
#include "counters.h"

#include <gputally/abi/events.h>
#include <gputally/abi/helpers.h>

/* Each counter is one raw counter: its id, their two names, unit, combination, flags and text. */
#define COUNTERS(ROW) \
    ROW(RAW_ELAPSED, "gpu.time", "elapsed", "ns", GTALLY_COMBINE_SUM, 0, \
        "Time from a command's start to its end, less what commands of its queue that ended " \
        "earlier ran beside it. It adds up.") \
    ROW(RAW_DURATION, "gpu.time_top_to_bottom", "duration", "ns", GTALLY_COMBINE_SUM, 0, \
        "Time from a command's start to its end. Those of an out-of-order queue may overlap.") \
    ROW(RAW_GROUPS, "direct.groups", "groups", "count", GTALLY_COMBINE_SUM, \
        GTALLY_EVENT_REPEATABLE, \
        "Work-groups in the arguments of kernels. Those whose size the driver chooses are not " \
        "in it.") \
    ROW(RAW_BYTES, "direct.bytes", "bytes", "bytes", GTALLY_COMBINE_SUM, GTALLY_EVENT_REPEATABLE, \
        "Bytes of reads, writes, copies and fills, by their arguments. Maps and migrations, " \
        "which may move nothing, are not in it.") \
    ROW(RAW_ITEMS, "compute.invocations", "work_items", "count", GTALLY_COMBINE_SUM, \
        GTALLY_EVENT_REPEATABLE, "Work-items of kernels.") \
    ROW(RAW_LOCAL_BYTES, "kernel.shared_bytes", "local_bytes", "bytes", GTALLY_COMBINE_MAX, \
        GTALLY_EVENT_REPEATABLE, \
        "Local memory of a work-group, with that of the kernel's arguments, as the driver gives " \
        "it.")

#define BLOCK_NAME "enqueued"
#define EVENT_ROW(id, name, event, unit, combine, flags, text) \
    {sizeof(gtally_block_event), id, event, unit, text, combine, flags, 0, 0},
#define COUNTER_ROW(id, name, event, unit, combine, flags, text) \
    {sizeof(gtally_counter_info), 0, name, "OpenCL", unit, text, BLOCK_NAME "." event, 0, {0}},

static const gtally_block_event events[] = {COUNTERS(EVENT_ROW)};
static const gtally_counter_info counters[] = {
    COUNTERS(COUNTER_ROW)
    /* For the sets that must cost nothing, as compute.invocations does not on Vulkan. */
    COUNTER_ROW(RAW_ITEMS, "direct.invocations", "work_items", "count", 0, 0,
                "Work-items in the arguments of kernels, whoever chooses their groups' size.")};

static const gtally_sampler_info sampler = {
    .struct_size = sizeof sampler,
    .flags = GTALLY_SAMPLER_TIMING,
    .name = "commands",
    .delivery = GTALLY_DELIVERY_EVENTS,
};

static const gtally_block_info block = {
    .struct_size = sizeof block,
    .name = BLOCK_NAME,
    .events = events,
    .event_count = RAW_COUNT,
    .instance_count = 1,
    .slots = RAW_COUNT,
};

/* Nothing here has state, so one of each serves every host and adapter. */
struct gtally_plugin_instance {
    char unused;
};

struct gtally_source {
    char unused;
};

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    static gtally_source only;
    (void)instance, (void)adapter, (void)vulkan, (void)error;
    *source = &only;
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
    (void)source;
}

static const gtally_source_info *describe(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "a layer of OpenCL's loader", NULL};
    (void)source;
    return &info;
}

static gtally_status table(gtally_source *source, const gtally_counter_table **result,
                           gtally_error *error)
{
    static const gtally_counter_table only = {.struct_size = sizeof only,
                                              .samplers = &sampler,
                                              .blocks = &block,
                                              .counters = counters,
                                              .sampler_count = 1,
                                              .block_count = 1,
                                              .counter_count = GTALLY_COUNT_OF(counters)};
    (void)source, (void)error;
    *result = &only;
    return GTALLY_OK;
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {
        .struct_size = sizeof adapters, .attach = attach, .detach = detach, .describe = describe};
    static const gtally_ext_counters catalog = {.struct_size = sizeof catalog, .table = table};
    static const gtally_event_variable layers = {LAYERS_VARIABLE, ':'};
    static const gtally_ext_events producer = {sizeof producer, "OpenCL", &layers, 1};
    if (strcmp(id, GTALLY_EXT_EVENTS) == 0)
        return &producer;
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &catalog;
    return strcmp(id, GTALLY_EXT_ADAPTERS) == 0 ? &adapters : NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    static gtally_plugin_instance only;
    (void)host, (void)error;
    *instance = &only;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    (void)instance;
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = PLUGIN_NAME,
    .version = GTALLY_VERSION_TEXT,
    .description = "Kernels, copies and fills of OpenCL programs, on any driver",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
