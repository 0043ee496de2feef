/* The Vulkan functions that the layer intercepts. Each file that has some lists them in a table. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_LOADER_HOOKS_H
#define GTALLY_VULKAN_PROFILER_LAYER_LOADER_HOOKS_H

#include "vulkan/layer_common/hook.h"

extern const gtally_hook gtally_instance_hooks[];

/* Of a device. */
extern const gtally_hook gtally_device_hooks[];
extern const gtally_hook gtally_queue_hooks[];
extern const gtally_hook gtally_command_buffer_hooks[];
extern const gtally_hook gtally_pipeline_hooks[];
extern const gtally_hook gtally_render_pass_hooks[];
extern const gtally_hook gtally_work_hooks[];
extern const gtally_hook gtally_pass_hooks[];
extern const gtally_hook gtally_label_hooks[];
extern const gtally_hook gtally_query_hooks[];
extern const gtally_hook gtally_wait_hooks[];
extern const gtally_hook gtally_secondary_hooks[];
extern const gtally_hook gtally_submit_hooks[];

#endif
