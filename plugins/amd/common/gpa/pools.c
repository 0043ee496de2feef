#include "common/gpa/pools.h"

#include "common/blocks.h"
#include "common/gpa/clocks.h"
#include "common/gpa/probe.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

const gtally_range_info *gpa_sampler_describe(gtally_source *source, uint32_t sampler)
{
    (void)sampler;
    return &source->gpa->range;
}

void gpa_sampler_close(gtally_range_sampler *sampler)
{
    gpa_sampler *self = (gpa_sampler *)sampler;
    if (self->holds_clocks)
        gpa_clocks_release(self->source, &self->device);
    free(self->counters);
    free(self);
}

static gtally_status start(gpa_sampler *self, const gtally_range_config *config,
                           gpa_preparer prepare, gtally_error *error)
{
    self->counters = calloc(config->pass->raw_count + 1, sizeof *self->counters);
    if (!self->counters)
        return GTALLY_FAIL_MEMORY(error);
    if (!gpa_functions_load(&self->device.gpa, config->device, config->get_device_proc_addr))
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "the device has no functions of " GPA_EXTENSION_NAME
                           "; enable the extension when making it");
    const gtally_status status = prepare(self, config, error);
    if (status != GTALLY_OK)
        return status;
    return gpa_clocks_hold(self->source, &self->device,
                           self->sample.sampleType != GPA_SAMPLE_TIMING, &self->holds_clocks,
                           error);
}

gtally_status gpa_sampler_open(gtally_source *source, const gtally_range_config *config,
                               size_t bytes, gpa_preparer prepare, gtally_range_sampler **sampler,
                               gtally_error *error)
{
    gpa_probe_release(source->gpa);
    gpa_sampler *self = calloc(1, bytes);
    if (!self)
        return GTALLY_FAIL_MEMORY(error);
    self->source = source;
    self->device.handle = config->device;
    self->device.session_megabytes = &source->gpa->session_megabytes;
    const gtally_status status = start(self, config, prepare, error);
    if (status == GTALLY_OK)
        *sampler = &self->base;
    else
        gpa_sampler_close(&self->base);
    return status;
}

void gpa_sampler_queue_support(gtally_range_sampler *sampler, uint32_t family,
                               gtally_queue_support *support)
{
    const gpa_sampler *self = (gpa_sampler *)sampler;
    const amd_device *device = &self->source->device;
    if (family < device->family_count &&
        (device->families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
        support->measured_work = GTALLY_WORK_ANY;
    /* A session needs no reset between runs, so either way of resetting it will do. */
    support->flags = GTALLY_QUEUE_HOST_OPTIONAL | GTALLY_QUEUE_HOST_READ;
    support->slot_bytes = self->slot_bytes;
}

/* Takes over `tracked`, which came with `result`. */
static gtally_status wrap(gpa_sampler *sampler, VkResult result, gpa_tracked_session *tracked,
                          gtally_pool **pool, gtally_error *error)
{
    if (result == VK_ERROR_TOO_MANY_OBJECTS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "the driver takes %d MiB for each command buffer with samples, and they "
                           "already hold %" PRIu64
                           " MiB; choose work with --pipeline, or raise " GPA_ENV_SESSION_MEGABYTES,
                           GPA_SESSION_MEGABYTES, sampler->device.session_megabytes->limit);
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(
            error, gtally_status_from_vulkan(result),
            "cannot make another GPA session (VkResult %d); sample by label or submit "
            "to need fewer",
            result);
    gpa_pool *made = calloc(1, sizeof *made);
    if (!made) {
        gpa_session_release(tracked);
        return GTALLY_FAIL_MEMORY(error);
    }
    *made = (gpa_pool){.sampler = sampler, .tracked = tracked};
    *pool = &made->base;
    return GTALLY_OK;
}

gtally_status gpa_pool_create(gtally_range_sampler *sampler, uint32_t family, uint32_t slot_count,
                              gtally_pool **pool, gtally_error *error)
{
    (void)family;
    gpa_sampler *self = (gpa_sampler *)sampler;
    gpa_tracked_session *tracked = NULL;
    const VkResult result =
        gpa_session_create(&self->device, slot_count << self->is_timed, &tracked);
    return wrap(self, result, tracked, pool, error);
}

gtally_status gpa_pool_cmd_snapshot(gtally_pool *pool, VkCommandBuffer commands, gtally_pool **copy,
                                    gtally_error *error)
{
    const gpa_pool *self = (gpa_pool *)pool;
    gpa_tracked_session *tracked = NULL;
    const VkResult result = gpa_session_copy(self->tracked, commands, &tracked);
    const gtally_status status = wrap(self->sampler, result, tracked, copy, error);
    if (status == GTALLY_OK)
        ((gpa_pool *)*copy)->clock_stops = self->clock_stops;
    return status;
}

static gpa_route *route_of(const gpa_pool *self)
{
    return self->sampler->source->gpa;
}

/* With the route's lock held. */
static void set_charge(gpa_pool *self, uint64_t microseconds)
{
    route_of(self)->submit_us.used += microseconds - self->charged_us;
    self->charged_us = microseconds;
    if (self->is_waiting)
        LIST_REMOVE(self, link);
    self->is_waiting = false;
}

/* A recording counts against the next submit until it has been submitted. One that runs a second
 * time may be in any later submit, so it counts for as long as it lasts. */
static void charge(gpa_pool *self, uint64_t microseconds)
{
    pthread_mutex_lock(&route_of(self)->waiting_lock);
    set_charge(self, microseconds);
    pthread_mutex_unlock(&route_of(self)->waiting_lock);
}

/* A host that does not see submits cannot tell of them, so the driver is asked. */
static void discharge_finished(gpa_route *route)
{
    pthread_mutex_lock(&route->waiting_lock);
    for (gpa_pool *next, *pool = LIST_FIRST(&route->waiting); pool; pool = next) {
        next = LIST_NEXT(pool, link);
        if (gpa_session_status(pool->tracked) == VK_SUCCESS)
            set_charge(pool, 0);
    }
    pthread_mutex_unlock(&route->waiting_lock);
}

static uint32_t check_clocks(const gpa_pool *self)
{
    return self->sampler->holds_clocks
               ? gpa_clocks_check(self->sampler->source, &self->sampler->device)
               : 0;
}

/* A session needs no reset between runs, but this is how the host tells of one. */
gtally_status gpa_pool_host_reset(gtally_pool *pool, uint32_t slot_count)
{
    (void)slot_count;
    gpa_pool *self = (gpa_pool *)pool;
    charge(self, self->runs++ ? self->recorded_us : 0);
    self->clock_stops = check_clocks(self);
    return GTALLY_OK;
}

void gpa_pool_cmd_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    (void)commands;
    gpa_pool_host_reset(pool, slot_count);
}

gtally_missing gpa_pool_check_run(const gpa_pool *pool)
{
    if (pool->sampler->sample.sampleType == GPA_SAMPLE_TIMING ||
        check_clocks(pool) == pool->clock_stops)
        return GTALLY_PRESENT;
    GPA_WARN_ONCE(pool->sampler,
                  "the process that held the profiling clocks let go of them, which "
                  "stopped the counters, so some work has no values; use --power stable");
    return GTALLY_MISSING_CONFLICT;
}

static bool reserve_memory(gpa_pool *self)
{
    const uint64_t bytes = self->used_bytes + self->sampler->sample_device_bytes;
    if (bytes > self->held_bytes) {
        if (!gpa_budget_take(&route_of(self)->trace_memory_bytes, bytes - self->held_bytes)) {
            GPA_WARN_ONCE(
                self->sampler,
                "traces would hold over %d MiB of the GPU's memory, so some work has none; use "
                "--sample submit or --sample label, or lower " GPA_ENV_TRACE_MEGABYTES,
                GPA_ALL_TRACES_MEGABYTES);
            return false;
        }
        self->held_bytes = bytes;
    }
    self->used_bytes = bytes;
    return true;
}

static bool reserve_time(gpa_pool *self)
{
    gpa_budget *budget = &route_of(self)->submit_us;
    const uint64_t cost = self->sampler->sample_us;
    if (budget->used + cost > budget->limit)
        discharge_finished(route_of(self));
    if (!gpa_budget_take(budget, cost)) {
        GPA_WARN_ONCE(
            self->sampler,
            "a submit has room for %" PRIu64
            " samples of these counters, as more could make the kernel reset "
            "the GPU, so the rest of its work has no values; use --sample label, --pipeline or "
            "a smaller --pass-size, or raise " GPA_ENV_SUBMIT_MS,
            MAX(budget->limit / cost, 1));
        return false;
    }
    self->recorded_us += cost;
    self->charged_us += cost;
    return true;
}

void gpa_pool_destroy(gtally_pool *pool)
{
    gpa_pool *self = (gpa_pool *)pool;
    charge(self, 0);
    route_of(self)->trace_memory_bytes.used -= self->held_bytes;
    gpa_session_release(self->tracked);
    free(self);
}

void gpa_pool_cmd_open(gtally_pool *pool, VkCommandBuffer commands)
{
    gpa_pool *self = (gpa_pool *)pool;
    charge(self, 0);
    self->used_bytes = self->recorded_us = self->runs = 0;
    self->clock_stops = check_clocks(self);
    gpa_session_begin(&self->tracked, commands);
}

void gpa_pool_cmd_close(gtally_pool *pool, VkCommandBuffer commands)
{
    gpa_pool *self = (gpa_pool *)pool;
    gpa_route *route = route_of(self);
    gpa_session_end(self->tracked, commands);
    pthread_mutex_lock(&route->waiting_lock);
    if (self->charged_us && !self->is_waiting) {
        LIST_INSERT_HEAD(&route->waiting, self, link);
        self->is_waiting = true;
    }
    pthread_mutex_unlock(&route->waiting_lock);
}

void gpa_pool_cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    gpa_pool *self = (gpa_pool *)pool;
    gpa_sampler *sampler = self->sampler;
    slot <<= sampler->is_timed;
    if (!reserve_memory(self) || !reserve_time(self)) {
        self->tracked->slots[slot].is_over_budget = true;
        return;
    }
    if (sampler->is_timed) {
        const gpa_sample_info timing = gpa_timing_sample(AMD_MODE_TOP_TO_BOTTOM);
        gpa_session_begin_sample(self->tracked, commands, slot + 1, &timing);
    }
    const VkResult result =
        gpa_session_begin_sample(self->tracked, commands, slot, &sampler->sample);
    if (result != VK_SUCCESS && sampler->sample_device_bytes) {
        GPA_WARN_ONCE(sampler,
                      "the driver refused a trace (VkResult %d); lower " GPA_ENV_TRACE_MEGABYTES
                      " or --pass-size",
                      result);
    } else if (result != VK_SUCCESS) {
        GPA_WARN_ONCE(sampler,
                      "the driver refused a sample of %u raw counters (VkResult %d); plan smaller "
                      "passes with --pass-size or GPUTALLY_PASS_SIZE, such as GPUPerfAPI's 120",
                      sampler->sample.perfCounterCount, result);
    }
}

void gpa_pool_cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    const gpa_pool *self = (gpa_pool *)pool;
    slot <<= self->sampler->is_timed;
    gpa_session_end_sample(self->tracked, commands, slot);
    if (self->sampler->is_timed)
        gpa_session_end_sample(self->tracked, commands, slot + 1);
}

gtally_missing gpa_pool_absence(const gpa_pool *pool, uint32_t slot)
{
    return pool->tracked->slots[slot].is_over_budget ? GTALLY_MISSING_OVERFLOW
                                                     : GTALLY_MISSING_DRIVER;
}

bool gpa_pool_results(const gpa_pool *pool, uint32_t slot, size_t *bytes, void *data)
{
    const gpa_dispatch *device = &pool->sampler->device;
    const gpa_tracked_session *tracked = pool->tracked;
    return tracked->slots[slot].has_sample &&
           device->gpa.GetGpaSessionResults(device->handle, tracked->session,
                                            tracked->slots[slot].sample_id, bytes,
                                            data) == VK_SUCCESS;
}
