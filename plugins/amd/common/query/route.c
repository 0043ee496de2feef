#include "common/query/route.h"

#include "common/blocks.h"
#include "common/counters.h"
#include "common/gpa/route.h"
#include "common/routes.h"

#include <gputally/abi/helpers.h>

#define BLOCK "RADV"
#define NOT_OFFERED UINT32_MAX

enum { MAX_DRIVER_COUNTERS = 128, UUID_ID_OFFSET = 12, MOST_SUBMIT_MS = 3600 * 1000 };

typedef enum event_kind {
    AMD_QUERY_COUNT,
    AMD_QUERY_RATIO,
    AMD_QUERY_SAMPLED_RATIO /* read from the first shader array of each engine only */
} event_kind;

/* The units are ours, as RADV gives bytes for the hit ratios. */
static const struct event_row {
    uint32_t id;
    const char *name;
    const char *unit;
    event_kind kind;
    uint32_t registers; /* that RADV reads for it on the largest chips */
} event_rows[QUERY_EVENT_IDS] = {
#include "radv_events.inc"
};

/* The events that RADV gets wrong. A name is also that of a block which stands for their values. */
static const struct fault_row {
    const char *name;
    const char *events; /* words */
    const char *problem;
} fault_rows[] = {
#include "radv_faults.inc"
};

/* A row with no group gives a new formula to one of the generation's counters. The "perf." rows
 * replace the generic Vulkan plugin's, which does not know which values are wrong. */
static const amd_counter_row counter_rows[] = {
#include "radv_counters.inc"
};

bool query_one_pass_indices(const gtally_source *source, const gtally_sampler_pass *pass,
                            uint32_t indices[QUERY_EVENT_IDS])
{
    const query_route *route = source->query;
    if (pass->raw_count > QUERY_EVENT_IDS)
        return false;
    for (uint32_t i = 0; i < pass->raw_count; i++) {
        const uint32_t id = pass->raws[i].event;
        if (id >= QUERY_EVENT_IDS || route->index_of[id] == NOT_OFFERED)
            return false;
        indices[i] = route->index_of[id];
    }
    const VkQueryPoolPerformanceCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, NULL, route->family,
        pass->raw_count, indices};
    const PFN_vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR count_passes =
        GTALLY_INSTANCE_PROC(source->vulkan,
                             vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR);
    uint32_t passes = 0;
    count_passes(source->vulkan->physical_device, &info, &passes);
    return passes <= 1;
}

/* RADV reads a register with one copy, where AMD's driver takes two. */
uint64_t query_sample_us(const gtally_sampler_pass *pass)
{
    uint64_t cost = GPA_DRAIN_US;
    for (uint32_t i = 0; i < pass->raw_count; i++)
        cost += event_rows[pass->raws[i].event].registers * GPA_COUNTER_US / 2;
    return cost;
}

static bool fits(gtally_source *source, const gtally_sampler_pass *pass)
{
    uint32_t indices[QUERY_EVENT_IDS];
    return query_one_pass_indices(source, pass, indices);
}

static void find_counters(const gtally_source *source, query_route *route)
{
    const PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR list =
        GTALLY_INSTANCE_PROC(source->vulkan,
                             vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR);
    while (route->family + 1 < source->device.family_count &&
           !(source->device.families[route->family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        route->family++;
    VkPerformanceCounterKHR counters[MAX_DRIVER_COUNTERS];
    uint32_t count = MAX_DRIVER_COUNTERS;
    for (uint32_t i = 0; i < count; i++)
        counters[i] = (VkPerformanceCounterKHR){.sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR};
    if (!list || list(source->vulkan->physical_device, route->family, &count, counters, NULL) < 0)
        count = 0;

    memset(route->index_of, 0xff, sizeof route->index_of);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id;
        memcpy(&id, counters[i].uuid + UUID_ID_OFFSET, sizeof id);
        if (memcmp(counters[i].uuid, "RADV", sizeof "RADV") == 0 && id < QUERY_EVENT_IDS &&
            counters[i].storage == VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR)
            route->index_of[id] = i;
    }
}

static gtally_block_event describe_event(const struct event_row *row)
{
    return (gtally_block_event){
        .struct_size = sizeof(gtally_block_event),
        .id = row->id,
        .name = row->name,
        .unit = row->unit,
        .description = amd_event_description("RADV", row->name),
        .combine = row->kind == AMD_QUERY_COUNT ? GTALLY_COMBINE_SUM : GTALLY_COMBINE_MEAN,
        .quality = row->kind == AMD_QUERY_SAMPLED_RATIO ? GTALLY_ESTIMATED : 0,
    };
}

static bool has_fault(const struct fault_row *fault)
{
    return amd_has_word(amd_this_generation.radv_query_faults, fault->name);
}

/* NULL for an event that RADV gets right. */
static const struct fault_row *fault_of(const struct event_row *event)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(fault_rows); i++) {
        if (has_fault(&fault_rows[i]) && amd_has_word(fault_rows[i].events, event->name))
            return &fault_rows[i];
    }
    return NULL;
}

static void add_fault_blocks(gtally_source *source)
{
    for (const struct fault_row *fault = fault_rows;
         fault < fault_rows + GTALLY_COUNT_OF(fault_rows); fault++) {
        if (!has_fault(fault))
            continue;
        const gtally_block_info block = {
            .sampler = amd_source_add_refusal(source, fault->name, fault->problem),
            .name = fault->name,
            .event_id_limit = QUERY_EVENT_IDS,
            .instance_count = 1};
        amd_source_add_block(source, block, (amd_block_origin){0});
    }
}

/* A block's events all have values or none does. So a counter takes the wrong event's name, and
 * passes the reason on to all that use it. */
static bool withhold(gtally_source *source, const struct event_row *event,
                     const struct fault_row *fault)
{
    const amd_counter_row row = {.name = amd_source_format(source, BLOCK ".%s", event->name),
                                 .group = "driver",
                                 .unit = event->unit,
                                 .formula =
                                     amd_source_format(source, "%s.%u", fault->name, event->id)};
    if (!row.name || !row.formula || !amd_counters_define(source, &row))
        return false;
    source->counters[source->table.counter_count - 1].description =
        "One of RADV's own counters, which it gets wrong on this GPU.";
    return true;
}

/* One of the generation's counters keeps its own formula where RADV's is wrong, for another route.
 */
static bool is_served(const query_route *route, const amd_counter_row *counter)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(event_rows); i++) {
        char reference[48];
        snprintf(reference, sizeof reference, BLOCK ".%s", event_rows[i].name);
        if (strstr(counter->formula, reference) &&
            (route->index_of[event_rows[i].id] == NOT_OFFERED ||
             (!counter->group && fault_of(&event_rows[i]))))
            return false;
    }
    return true;
}

static void release_route(gtally_source *source)
{
    pthread_mutex_destroy(&source->query->lock);
}

static bool is_usable(const gtally_source *source)
{
    return source->device.has_performance_query && !amd_gpa_route.is_usable(source) &&
           source->adapter->driver_id == VK_DRIVER_ID_MESA_RADV;
}

static bool serve(gtally_source *source)
{
    static const amd_sampler_kind kind = {
        .range = &query_range_functions, .fits = fits, .source_destroyed = release_route};
    /* Queries of this type cannot overlap. */
    static const char *const excludes[] = {"vulkan/performance*", NULL};

    query_route *route = source->query = amd_source_allocate(source, sizeof *route);
    if (!route)
        return false;
    pthread_mutex_init(&route->lock, NULL);
    find_counters(source, route);

    gtally_sampler_info sampler = {.name = "query",
                                   .flags = GTALLY_SAMPLER_COSTLY,
                                   .delivery = GTALLY_DELIVERY_HOST_READ,
                                   .excludes = excludes};
    uint32_t submit_ms = GPA_DEFAULT_SUBMIT_MS;
    if (!gpa_read_setting(source, GPA_ENV_SUBMIT_MS, 1, MOST_SUBMIT_MS, &submit_ms, &sampler))
        return false;
    route->submit_us.limit = submit_ms * UINT64_C(1000);
    gtally_block_info block = {.sampler = amd_source_add_sampler(source, sampler, &kind),
                               .name = BLOCK,
                               .events = route->events,
                               .instance_count = 1,
                               .slots = QUERY_EVENT_IDS};
    for (size_t i = 0; i < GTALLY_COUNT_OF(event_rows); i++) {
        const struct event_row *event = &event_rows[i];
        const struct fault_row *fault = fault_of(event);
        if (route->index_of[event->id] == NOT_OFFERED)
            continue;
        if (!fault)
            route->events[block.event_count++] = describe_event(event);
        else if (!withhold(source, event, fault))
            return false;
    }
    amd_source_add_block(source, block, (amd_block_origin){0});
    add_fault_blocks(source);
    for (size_t i = 0; i < GTALLY_COUNT_OF(counter_rows); i++) {
        if (is_served(route, &counter_rows[i]) && !amd_counters_define(source, &counter_rows[i]))
            return false;
    }
    return true;
}

const amd_route amd_query_route = {.name = "RADV's " VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
                                   .is_usable = is_usable,
                                   .serve = serve};
