#include "common/direct/sampler.h"

#include <gputally/abi/helpers.h>
#include <stddef.h>
#include <stdlib.h>

#define FEATURE(type, features, member) \
    { \
        type, sizeof(features), offsetof(features, member) \
    }

static const gtally_range_info *describe(gtally_source *source, uint32_t sampler)
{
    static const gtally_need needs[] = {
        {.struct_size = sizeof(gtally_need),
         .extension = DGC_EXTENSION_NAME,
         .feature_name = "deviceGeneratedCommands",
         .feature = FEATURE(DGC_TYPE_FEATURES, dgc_features, deviceGeneratedCommands)},
        {.struct_size = sizeof(gtally_need), .extension = DGC_MAINTENANCE_5_NAME},
        /* It also makes RADV keep all memory resident, as ours is in no command's list. */
        {.struct_size = sizeof(gtally_need),
         .extension = VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME,
         .feature_name = "bufferDeviceAddress",
         .feature = FEATURE(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
                            VkPhysicalDeviceBufferDeviceAddressFeatures, bufferDeviceAddress),
         .promoted = FEATURE(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                             VkPhysicalDeviceVulkan12Features, bufferDeviceAddress)},
        /* The program's own queries would use the same counters. */
        {.struct_size = sizeof(gtally_need),
         .flags =
             GTALLY_NEED_OPTIONAL | GTALLY_NEED_IF_PROGRAM_HAS_EXTENSION | GTALLY_NEED_UNSHARED,
         .extension = VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME},
    };
    static const gtally_range_info info = {.struct_size = sizeof info,
                                           .flags = GTALLY_RANGE_CROSSES_PASSES |
                                                    GTALLY_RANGE_PRIMARY_ONLY,
                                           .query_type = GTALLY_NO_QUERY_TYPE,
                                           .need_count = GTALLY_COUNT_OF(needs),
                                           .needs = needs};
    (void)source, (void)sampler;
    return &info;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    direct_sampler *self = (direct_sampler *)sampler;
    if (self->device)
        direct_device_release(self->source->direct, self->device);
    direct_pass_fini(&self->pass);
    free(self);
}

/* AMD's driver takes two copies for every counter, and we take one for most. */
static uint64_t estimate_us(const direct_pass *pass)
{
    uint64_t cost = GPA_DRAIN_US;
    for (uint32_t i = 0; i < pass->read_count; i++) {
        const direct_counter_row *counter = direct_read_counter(pass, &pass->reads[i]);
        cost += counter->high && counter->high != counter->low + 4 ? GPA_COUNTER_US
                                                                   : GPA_COUNTER_US / 2;
    }
    return cost;
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    direct_sampler *self = calloc(1, sizeof *self);
    if (!self)
        return GTALLY_FAIL_MEMORY(error);
    self->source = source;
    gtally_status status = direct_pass_init(&self->pass, source, config->pass, error);
    if (status == GTALLY_OK)
        status = direct_device_acquire(source, config, &self->device, error);
    if (status != GTALLY_OK) {
        close_sampler(&self->base);
        return status;
    }
    self->sample_us = estimate_us(&self->pass);
    *sampler = &self->base;
    return GTALLY_OK;
}

static void queue_support(gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    const direct_sampler *self = (direct_sampler *)sampler;
    const amd_device *device = &self->source->device;
    const bool runs_pm4 =
        family < device->family_count && device->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT;
    support->flags = GTALLY_QUEUE_HOST_RESET | GTALLY_QUEUE_HOST_READ;
    support->measured_work = runs_pm4 ? GTALLY_WORK_ANY : 0;
    support->slot_bytes = self->pass.column_count * sizeof(double);
}

static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    (void)span;
    memcpy(values, sample->slots, ((direct_sampler *)sampler)->pass.column_count * sizeof *values);
}

const gtally_ext_range direct_range_functions = {
    .struct_size = sizeof direct_range_functions,
    .describe = describe,
    .open = open_sampler,
    .close = close_sampler,
    .queue_support = queue_support,
    .create_pool = direct_pool_create,
    .destroy_pool = direct_pool_destroy,
    .cmd_open_pool = direct_pool_cmd_open,
    .cmd_close_pool = direct_pool_cmd_close,
    .cmd_begin = direct_pool_cmd_begin,
    .cmd_end = direct_pool_cmd_end,
    .host_reset = direct_pool_host_reset,
    .read = direct_pool_read,
    .decode = decode,
};
