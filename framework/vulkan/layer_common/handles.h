/* The layer's state for each dispatchable handle of the process. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_HANDLES_H
#define GTALLY_VULKAN_LAYER_COMMON_HANDLES_H

#include "vulkan/layer_common/handle_map.h"

typedef struct gtally_handles {
    gtally_handle_map instances; /* by dispatch key */
    gtally_handle_map devices;   /* by dispatch key */
    gtally_handle_map command_buffers;
} gtally_handles;

extern gtally_handles gtally_all_handles __attribute__((visibility("hidden")));

#endif
