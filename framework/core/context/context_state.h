/* The inside of a context, for the plugin loader and the adapters. */
#ifndef GTALLY_CORE_CONTEXT_CONTEXT_STATE_H
#define GTALLY_CORE_CONTEXT_CONTEXT_STATE_H

#include "core/context/machine.h"
#include "core/context/registry.h"

#include <gputally/context.h>

struct gtally_context {
    gtally_host host; /* first, so that a plugin's call leads back to the context */
    gtally_log_level log_level;
    gtally_log_callback log;
    void *log_user_data;
    gtally_registry registry;
    gtally_machine machine;
    bool may_lack_vulkan;
    uint32_t timeout_s; /* see timed_call.h; 0: none */
};

#endif
