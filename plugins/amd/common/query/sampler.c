/* Range sampling with RADV's performance queries. A slot's results are the driver's doubles, then
 * one more that is its slot_state. */
#include "common/performance_level.h"
#include "common/query/route.h"
#include "common/sampling.h"

#include <gputally/abi/helpers.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#define DEVICE_FUNCTIONS(X) \
    X(AcquireProfilingLockKHR) \
    X(ReleaseProfilingLockKHR) \
    X(CreateQueryPool) \
    X(DestroyQueryPool) X(CmdResetQueryPool) X(CmdBeginQuery) X(CmdEndQuery) X(GetQueryPoolResults)

typedef enum slot_state { SLOT_UNUSED, SLOT_WRITTEN, SLOT_OVER_BUDGET } slot_state;

typedef struct query_sampler {
    gtally_range_sampler base;
    struct query_sampler *next;
    const gtally_host *host;
    query_route *route;
    VkDevice device;
#define DECLARE(name) PFN_vk##name name;
    DEVICE_FUNCTIONS(DECLARE)
#undef DECLARE
    uint32_t count;
    uint32_t indices[QUERY_EVENT_IDS];
    uint64_t sample_us;
    atomic_flag has_warned;
} query_sampler;

typedef struct query_pool {
    gtally_pool base;
    query_sampler *sampler;
    VkQueryPool queries;
    uint32_t slot_count;
    uint32_t runs;
    uint64_t recorded_us;
    uint64_t charged_us;
    uint8_t states[];
} query_pool;

#define NEED(its_flags, member) \
    { \
        .struct_size = sizeof(gtally_need), .flags = (its_flags), \
        .extension = VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, .feature_name = #member, \
        .feature = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR, \
                    sizeof(VkPhysicalDevicePerformanceQueryFeaturesKHR), \
                    offsetof(VkPhysicalDevicePerformanceQueryFeaturesKHR, member)}, \
    }

static const gtally_range_info *describe(gtally_source *source, uint32_t sampler)
{
    static const gtally_need needs[] = {NEED(GTALLY_NEED_UNSHARED, performanceCounterQueryPools),
                                        NEED(0, performanceCounterMultipleQueryPools)};
    static const gtally_range_info info = {.struct_size = sizeof info,
                                           .flags = GTALLY_RANGE_RESET_APART,
                                           .query_type = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
                                           .need_count = GTALLY_COUNT_OF(needs),
                                           .needs = needs};
    (void)source, (void)sampler;
    return &info;
}

/* RADV's lock does not nest, so a device's first sampler takes it and its last frees it. */
static bool device_has_sampler(const query_route *route, VkDevice device)
{
    const query_sampler *open = route->open_samplers;
    while (open && open->device != device)
        open = open->next;
    return open;
}

static gtally_status take_lock(query_sampler *self, gtally_error *error)
{
    const VkAcquireProfilingLockInfoKHR at_once = {
        .sType = VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
    query_route *route = self->route;
    VkResult result = VK_SUCCESS;
    pthread_mutex_lock(&route->lock);
    if (!device_has_sampler(route, self->device))
        result = self->AcquireProfilingLockKHR(self->device, &at_once);
    if (result == VK_SUCCESS) {
        self->next = route->open_samplers;
        route->open_samplers = self;
    }
    pthread_mutex_unlock(&route->lock);
    if (result == VK_SUCCESS)
        return GTALLY_OK;
    return GTALLY_FAIL(
        error, GTALLY_ERROR_BUSY,
        "RADV cannot set profiling clocks (VkResult %d), as another process holds them "
        "in a different state; close the other profiler, or name that state in "
        "RADV_PROFILE_PSTATE (standard, peak, min_sclk or min_mclk)",
        result);
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    const gtally_status refusal = amd_level_check(source->adapter->pci_address, error);
    if (refusal != GTALLY_OK)
        return refusal;
    query_sampler *self = calloc(1, sizeof *self);
    if (!self)
        return GTALLY_FAIL_MEMORY(error);
    self->host = source->host;
    self->route = source->query;
    self->device = config->device;
    self->count = config->pass->raw_count;
#define LOAD(name) self->name = GTALLY_DEVICE_PROC(config, vk##name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    const gtally_status status =
        query_one_pass_indices(source, config->pass, self->indices)
            ? take_lock(self, error)
            : GTALLY_FAIL(
                  error, GTALLY_ERROR_UNSUPPORTED,
                  "this driver cannot count the pass at once; plan for the GPU that runs it");
    if (status != GTALLY_OK) {
        free(self);
        return status;
    }
    self->sample_us = query_sample_us(config->pass);
    *sampler = &self->base;
    return GTALLY_OK;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    query_sampler *self = (query_sampler *)sampler;
    query_route *route = self->route;
    pthread_mutex_lock(&route->lock);
    query_sampler **link = &route->open_samplers;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    if (!device_has_sampler(route, self->device))
        self->ReleaseProfilingLockKHR(self->device);
    pthread_mutex_unlock(&route->lock);
    free(self);
}

static void queue_support(gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    const query_sampler *self = (query_sampler *)sampler;
    support->flags = GTALLY_QUEUE_HOST_READ;
    support->measured_work = family == self->route->family ? GTALLY_WORK_ANY : 0;
    support->slot_bytes = (self->count + 1) * sizeof(double);
}

static gtally_status create_pool(gtally_range_sampler *sampler, uint32_t family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error)
{
    query_sampler *self = (query_sampler *)sampler;
    query_pool *made = calloc(1, sizeof *made + slot_count);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    const VkQueryPoolPerformanceCreateInfoKHR counters = {
        VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, NULL, family, self->count,
        self->indices};
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .pNext = &counters,
                                        .queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
                                        .queryCount = slot_count};
    const VkResult result = self->CreateQueryPool(self->device, &info, NULL, &made->queries);
    if (result != VK_SUCCESS) {
        free(made);
        return GTALLY_FAIL(
            error, gtally_status_from_vulkan(result),
            "cannot make %u more performance queries (VkResult %d); sample by label or "
            "submit to need fewer",
            slot_count, result);
    }
    made->sampler = self;
    made->slot_count = slot_count;
    *pool = &made->base;
    return GTALLY_OK;
}

/* A recording counts against the next submit until it has been submitted. One that runs a second
 * time may be in any later submit, so it counts for as long as it lasts. */
static void charge(query_pool *self, uint64_t microseconds)
{
    self->sampler->route->submit_us.used += microseconds - self->charged_us;
    self->charged_us = microseconds;
}

static void destroy_pool(gtally_pool *pool)
{
    query_pool *self = (query_pool *)pool;
    charge(self, 0);
    self->sampler->DestroyQueryPool(self->sampler->device, self->queries, NULL);
    free(self);
}

static void cmd_open_pool(gtally_pool *pool, VkCommandBuffer commands)
{
    (void)commands;
    query_pool *self = (query_pool *)pool;
    charge(self, 0);
    self->recorded_us = self->runs = 0;
    memset(self->states, SLOT_UNUSED, self->slot_count);
}

static void cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    query_pool *self = (query_pool *)pool;
    query_sampler *sampler = self->sampler;
    gpa_budget *budget = &sampler->route->submit_us;
    if (gpa_budget_take(budget, sampler->sample_us)) {
        self->recorded_us += sampler->sample_us;
        self->charged_us += sampler->sample_us;
        sampler->CmdBeginQuery(commands, self->queries, slot, 0);
        return;
    }
    self->states[slot] = SLOT_OVER_BUDGET;
    if (!atomic_flag_test_and_set(&sampler->has_warned))
        gtally_host_log(
            sampler->host, GTALLY_LOG_WARNING,
            "a submit has room for %u of RADV's queries, as more could make the kernel "
            "reset the GPU, so the rest of its work has no values; use --sample label or "
            "--pipeline, or raise " GPA_ENV_SUBMIT_MS,
            (uint32_t)(budget->limit / sampler->sample_us));
}

static void cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    query_pool *self = (query_pool *)pool;
    if (self->states[slot] == SLOT_OVER_BUDGET)
        return;
    self->sampler->CmdEndQuery(commands, self->queries, slot);
    self->states[slot] = SLOT_WRITTEN;
}

static void cmd_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    query_pool *self = (query_pool *)pool;
    charge(self, self->runs++ ? self->recorded_us : 0);
    self->sampler->CmdResetQueryPool(commands, self->queries, 0, slot_count);
}

/* RADV answers with zeros for a query that never ran, or if told to wait may spin for ever. So we
 * ask only for those that were recorded, and the host calls only once they have run. */
static gtally_status read_pool(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    query_pool *self = (query_pool *)pool;
    const query_sampler *sampler = self->sampler;
    /* A host that does not see submits resets before it records. */
    if (!self->runs)
        charge(self, 0);
    const size_t size = sampler->count * sizeof(double);
    double *results = bytes;
    for (uint32_t slot = 0; slot < slot_count; slot++, results += sampler->count + 1) {
        if (self->states[slot] == SLOT_OVER_BUDGET)
            results[sampler->count] = SLOT_OVER_BUDGET;
        if (self->states[slot] != SLOT_WRITTEN)
            continue;
        const VkResult result = sampler->GetQueryPoolResults(sampler->device, self->queries, slot,
                                                             1, size, results, size, 0);
        if (result != VK_SUCCESS)
            return gtally_status_from_vulkan(result);
        results[sampler->count] = SLOT_WRITTEN;
    }
    return GTALLY_OK;
}

static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    (void)span;
    const uint32_t count = ((query_sampler *)sampler)->count;
    const double *results = sample->slots;
    for (uint32_t i = 0; i < count; i++) {
        if (results[count] == SLOT_OVER_BUDGET)
            values[i] = gtally_raw_missing(GTALLY_MISSING_OVERFLOW);
        else if (results[count] != SLOT_WRITTEN)
            values[i] = gtally_raw_missing(GTALLY_MISSING_DRIVER);
        else if (isnan(results[i])) /* 0 of 0 requests, which leaves the ratio of a total whole */
            values[i] = gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE);
        else
            values[i] =
                isinf(results[i]) ? gtally_raw_missing(GTALLY_MISSING_UNDEFINED) : results[i];
    }
}

const gtally_ext_range query_range_functions = {
    .struct_size = sizeof query_range_functions,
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
    .read = read_pool,
    .decode = decode,
};
