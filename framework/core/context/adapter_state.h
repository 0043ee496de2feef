/* The inside of an adapter. */
#ifndef GTALLY_CORE_CONTEXT_ADAPTER_STATE_H
#define GTALLY_CORE_CONTEXT_ADAPTER_STATE_H

#include "core/context/binding.h"
#include "core/context/registry.h"

typedef enum gtally_attachment_state {
    GTALLY_ATTACHMENT_UNTRIED,
    GTALLY_ATTACHMENT_DECLINED, /* not the plugin's hardware */
    GTALLY_ATTACHMENT_FAILED,
    GTALLY_ATTACHMENT_ATTACHED
} gtally_attachment_state;

/* What came of offering the adapter to one plugin. */
typedef struct gtally_attached_plugin {
    gtally_binding binding; /* first, so that a binding leads back here */
    const gtally_context *context;
    const gtally_loaded_plugin *loaded;
    gtally_attachment_state state;
    gtally_route route;
    const gtally_counter_table *table; /* NULL until fetched and checked */
    gtally_status table_status;
    gtally_error problem;
} gtally_attached_plugin;

struct gtally_adapter {
    gtally_context *context;
    gtally_adapter_info info;
    gtally_vulkan_adapter vulkan; /* zeroed if it has no Vulkan driver */
    bool is_owned_by_context;
    size_t attachment_count;
    gtally_attached_plugin attachments[]; /* one for each working plugin */
};

/* With no plugin attached yet. NULL when memory runs out. */
gtally_adapter *gtally_adapter_new(gtally_context *context, const gtally_adapter_info *info);

gtally_status gtally_describe_physical_device(const gtally_vulkan_adapter *vulkan,
                                              gtally_adapter_info *info, gtally_error *error);

/* Ends the strings of a description that a plugin filled in. */
void gtally_adapter_info_tidy(gtally_adapter_info *info);

#endif
