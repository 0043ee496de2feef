/* A device with nothing enabled but what one range sampler says it needs, and work to measure. */
#ifndef GTALLY_PLUGIN_CHECK_RANGES_DEVICE_H
#define GTALLY_PLUGIN_CHECK_RANGES_DEVICE_H

#include "core/context/binding.h"
#include "workloads/work_vulkan.h"

#include <gputally/abi/range.h>
#include <gputally/requirements.h>

typedef struct gtally_trial_device_params {
    gtally_context *context;
    uint32_t adapter_index;
    const char *plugin;
    uint32_t sampler;
    enum { GTALLY_NO_NEEDS, GTALLY_REQUIRED_NEEDS, GTALLY_ALL_NEEDS } needs;
} gtally_trial_device_params;

typedef struct gtally_trial_device {
    gtally_trial_device_params params;
    work_vk *vk;
    const work_vk_target *target;
    VkPipeline compute, graphics;

    gtally_adapter *adapter;
    const gtally_binding *binding;
    const gtally_sampler_info *sampler;
    const gtally_ext_range *range;
    const gtally_range_info *info; /* NULL if the plugin has no such sampler here */

    gtally_requirements *requirements;
    VkDeviceCreateInfo enabled; /* but for its queues */
    uint64_t met_needs;
} gtally_trial_device;

/* A failure of Vulkan ends the process. Only needs that have passed the check below may be asked
 * for. */
void gtally_trial_device_open(gtally_trial_device *device,
                              const gtally_trial_device_params *params);
void gtally_trial_device_close(gtally_trial_device *device);

/* That the sampler's needs are well formed, and that the adapter has them. */
gtally_status gtally_check_needs(const gtally_trial_device *device, gtally_error *detail);

#endif
