#include "common/gpa/pools.h"

#include "common/blocks.h"
#include "common/gpa/clocks.h"
#include "common/gpa/probe.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

/* So that traces do not take the memory that the program needs. */
#define MAX_DEVICE_BYTES (UINT64_C(2) << 30)

const gtally_range_info *gpa_sampler_describe(gtally_source *source, uint32_t sampler)
{
    (void)sampler;
    return &source->gpa->range;
}

void gpa_sampler_close(gtally_range_sampler *sampler)
{
    gpa_sampler *self = (gpa_sampler *)sampler;
    if (self->holds_clocks)
        gpa_clocks_release(self->source, &self->device.gpa, self->device.handle);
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
    return gpa_clocks_hold(self->source, &self->device.gpa, config->device,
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
    return wrap(self->sampler, result, tracked, copy, error);
}

static void return_device_bytes(gpa_pool *self)
{
    self->sampler->device_bytes -= self->device_bytes;
    self->device_bytes = 0;
}

static bool reserve_device_bytes(gpa_pool *self)
{
    gpa_sampler *sampler = self->sampler;
    const uint64_t bytes = sampler->sample_device_bytes;
    if (bytes && atomic_fetch_add(&sampler->device_bytes, bytes) >= MAX_DEVICE_BYTES) {
        sampler->device_bytes -= bytes;
        GPA_WARN_ONCE(sampler,
                      "traces already hold %d GiB of the GPU's memory, so some work has none; use "
                      "--sample submit or --sample label, or lower " GPA_ENV_TRACE_MEGABYTES,
                      (int)(MAX_DEVICE_BYTES >> 30));
        return false;
    }
    self->device_bytes += bytes;
    return true;
}

void gpa_pool_destroy(gtally_pool *pool)
{
    return_device_bytes((gpa_pool *)pool);
    gpa_session_release(((gpa_pool *)pool)->tracked);
    free(pool);
}

void gpa_pool_cmd_open(gtally_pool *pool, VkCommandBuffer commands)
{
    return_device_bytes((gpa_pool *)pool);
    gpa_session_begin(&((gpa_pool *)pool)->tracked, commands);
}

void gpa_pool_cmd_close(gtally_pool *pool, VkCommandBuffer commands)
{
    gpa_session_end(((gpa_pool *)pool)->tracked, commands);
}

void gpa_pool_cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    gpa_pool *self = (gpa_pool *)pool;
    gpa_sampler *sampler = self->sampler;
    if (!reserve_device_bytes(self))
        return;
    slot <<= sampler->is_timed;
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

bool gpa_pool_results(const gpa_pool *pool, uint32_t slot, size_t *bytes, void *data)
{
    const gpa_dispatch *device = &pool->sampler->device;
    const gpa_tracked_session *tracked = pool->tracked;
    return tracked->slots[slot].has_sample &&
           device->gpa.GetGpaSessionResults(device->handle, tracked->session,
                                            tracked->slots[slot].sample_id, bytes,
                                            data) == VK_SUCCESS;
}
