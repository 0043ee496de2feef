/* The calls that set a plugin up and take it down, for a host that must outlast one that waits. */
#ifndef GTALLY_CORE_CONTEXT_TIMED_CALL_H
#define GTALLY_CORE_CONTEXT_TIMED_CALL_H

#include "core/context/registry.h"

typedef enum gtally_plugin_function {
    GTALLY_PLUGIN_CREATE,
    GTALLY_PLUGIN_DISCOVER,
    GTALLY_PLUGIN_ATTACH,
    GTALLY_PLUGIN_TABLE,
    GTALLY_PLUGIN_DESCRIBE,
    GTALLY_PLUGIN_DETACH,
    GTALLY_PLUGIN_DESTROY
} gtally_plugin_function;

/* The arguments and results of any of them. What it points to must stay if the plugin is abandoned.
 */
typedef struct gtally_plugin_call {
    gtally_plugin_function function;
    uint32_t index; /* to discover */
    gtally_adapter_info discovered;
    const gtally_adapter_info *adapter; /* to attach to */
    const gtally_vulkan_adapter *vulkan;
    gtally_source *source;
    const gtally_counter_table *table;
    const gtally_source_info *description;
    gtally_error problem;
} gtally_plugin_call;

/* Gives the plugin's status. If the context has a timeout, the call is made on another thread; a
 * plugin that exceeds it is abandoned with a warning, and this and its later calls give
 * GTALLY_ERROR_TIMEOUT. `create` sets the instance. */
gtally_status gtally_call_plugin(const gtally_context *context, const gtally_loaded_plugin *loaded,
                                 gtally_plugin_call *call);

#endif
