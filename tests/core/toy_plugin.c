/* A plugin for a chip that does not exist, with a table small enough to work out by hand. TOY_FAULT
 * names one thing to get wrong, TOY_NAME renames it, and TOY_CARDS lists PCI addresses to discover.
 * They are read when it is loaded. */
#include <gputally/abi/counters.h>
#include <gputally/abi/helpers.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define EVENT(number, text, how) \
    { \
        sizeof(gtally_block_event), number, text, .combine = (how), \
                                                  .flags = GTALLY_EVENT_REPEATABLE \
    }
#define COUNTER(text, expression) \
    { \
        sizeof(gtally_counter_info), .name = (text), .formula = (expression) \
    }

static gtally_sampler_info samplers[] = {
    {sizeof samplers[0], .name = "open", .delivery = GTALLY_DELIVERY_HOST_READ},
    {sizeof samplers[0], .name = "locked", .delivery = GTALLY_DELIVERY_HOST_READ,
     .unavailable = GTALLY_MISSING_PERMISSION, .problem = "ask the owner for the key"},
};

static gtally_block_event alu_events[] = {EVENT(0, "ops", GTALLY_COMBINE_SUM),
                                          EVENT(1, "stalls", GTALLY_COMBINE_SUM),
                                          EVENT(2, "depth", GTALLY_COMBINE_MAX)};
static gtally_block_event memory_events[] = {EVENT(0, "reads", GTALLY_COMBINE_SUM)};

static gtally_block_info blocks[] = {
    {sizeof blocks[0], 0, "ALU", alu_events, GTALLY_COUNT_OF(alu_events), .event_id_limit = 8,
     .instance_count = 4, .slots = 2},
    {sizeof blocks[0], 0, "MEM", memory_events, 1, .instance_count = 2, .slots = 1},
    {sizeof blocks[0], 1, "SAFE", memory_events, 1, .instance_count = 1, .slots = 1},
};

static gtally_counter_info counters[] = {
    COUNTER("Operations", "sum(ALU.ops)"),
    COUNTER("StallShare", "100 * sum(ALU.stalls) / Operations"),
    COUNTER("Secret", "sum(SAFE.reads)"),
    COUNTER("dram.read_bytes", "sum(MEM.reads) * LINE_BYTES"),
};

static gtally_constant constants[] = {{sizeof constants[0], "LINE_BYTES", 64}};

static gtally_counter_table table = {sizeof table,
                                     .samplers = samplers,
                                     .blocks = blocks,
                                     .counters = counters,
                                     .constants = constants,
                                     GTALLY_COUNT_OF(samplers),
                                     GTALLY_COUNT_OF(blocks),
                                     GTALLY_COUNT_OF(counters),
                                     GTALLY_COUNT_OF(constants)};

static bool has_fault(const char *fault)
{
    const char *chosen = getenv("TOY_FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

static gtally_status fail_if(const char *fault, gtally_error *error)
{
    if (!has_fault(fault))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the toy is broken; glue it");
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)instance, (void)adapter, (void)vulkan;
    *source = NULL;
    return fail_if("attach", error);
}

static void detach(gtally_source *source)
{
    (void)source;
}

static const gtally_source_info *describe(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "by pretending", "get a real one"};
    (void)source;
    return &info;
}

static gtally_status discover(gtally_plugin_instance *instance, uint32_t index,
                              gtally_adapter_info *adapter)
{
    static const size_t stride = sizeof "0000:00:00.0";
    (void)instance;
    const char *cards = getenv("TOY_CARDS");
    const size_t offset = has_fault("endless-cards") ? 0 : index * stride;
    if (!cards || offset >= strlen(cards))
        return GTALLY_ERROR_NOT_FOUND;
    memcpy(adapter->pci_address, cards + offset, stride - 1);
    strcpy(adapter->name, "toy card");
    if (has_fault("unended-name"))
        memset(adapter->name, 'x', sizeof adapter->name);
    return GTALLY_OK;
}

static const gtally_target_info *target(gtally_plugin_instance *instance, uint32_t index)
{
    static const gtally_target_info info = {sizeof info, "toychip", "a chip for tests"};
    (void)instance;
    return index ? NULL : &info;
}

static gtally_status attach_target(gtally_plugin_instance *instance, const char *name,
                                   gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error)
{
    return strcmp(name, "toychip") ? GTALLY_ERROR_NOT_FOUND
                                   : attach(instance, adapter, NULL, source, error);
}

static gtally_status give_table(gtally_source *source, const gtally_counter_table **result,
                                gtally_error *error)
{
    (void)source;
    *result = has_fault("no-table") ? NULL : &table;
    return fail_if("table", error);
}

static gtally_ext_adapters adapters = {sizeof adapters, attach, detach,       describe,
                                       discover,        target, attach_target};
static gtally_ext_counters counting = {sizeof counting, .table = give_table};

static const void *extension(const char *id)
{
    if (strcmp(id, GTALLY_EXT_ADAPTERS) == 0)
        return has_fault("no-adapters") ? NULL : &adapters;
    return strcmp(id, GTALLY_EXT_COUNTERS) == 0 ? &counting : NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    (void)host;
    *instance = NULL;
    return has_fault("create-silently") ? GTALLY_ERROR_DRIVER : fail_if("create", error);
}

static void destroy(gtally_plugin_instance *instance)
{
    (void)instance;
}

/* The header declares the entry as constant, so the writable one goes by another name in C. */
GTALLY_EXPORT gtally_plugin entry __asm__(GTALLY_PLUGIN_SYMBOL) = {
    sizeof entry, GTALLY_ABI_VERSION, "toy", "1.2", "A toy", create, destroy, extension};

#define SPOIL(fault, place, value) ((void)(has_fault(fault) && ((place) = (value))))

__attribute__((constructor)) static void take_settings(void)
{
    if (getenv("TOY_NAME"))
        entry.name = getenv("TOY_NAME");
    SPOIL("newer", entry.abi_version, GTALLY_ABI_VERSION + 1);
    SPOIL("no-abi", entry.abi_version, 0);
    SPOIL("small-entry", entry.struct_size, 8);
    SPOIL("no-name", entry.name, NULL);
    SPOIL("no-create", entry.create, NULL);
    SPOIL("small-extension", counting.struct_size, 8);
    SPOIL("no-detach", adapters.detach, NULL);
    SPOIL("half-targets", adapters.target, NULL);

    SPOIL("no-array", table.blocks, NULL);
    SPOIL("twin-counters", counters[1].name, "OPERATIONS");
    SPOIL("twin-events", alu_events[1].name, "ops");
    SPOIL("no-formula", counters[1].formula, NULL);
    SPOIL("stray-block", blocks[1].sampler, 2);
    SPOIL("no-instances", blocks[1].instance_count, 0);
    SPOIL("dotted-block", blocks[1].name, "M.EM");
    SPOIL("nan-constant", constants[0].value, NAN);

    SPOIL("bad-formula", counters[1].formula, "1 +");
    SPOIL("cyclic-formula", counters[0].formula, "StallShare");
}
