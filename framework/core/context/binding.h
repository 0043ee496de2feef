/* How the rest of the framework reaches the plugins that serve an adapter. */
#ifndef GTALLY_CORE_CONTEXT_BINDING_H
#define GTALLY_CORE_CONTEXT_BINDING_H

#include <gputally/abi/events.h>
#include <gputally/adapter.h>
#include <stdbool.h>

/* One plugin attached to one adapter. It lives as long as the adapter. */
typedef struct gtally_binding {
    const gtally_plugin *plugin;
    gtally_source *source;
} gtally_binding;

/* An API other than Vulkan, and the plugin that brings its events. It lives as long as the context.
 */
typedef struct gtally_api {
    const char *name;
    const char *plugin;
    const char *path;
    const gtally_ext_events *events;
} gtally_api;

/* As gtally_context_create, for a host that gives up on a plugin whose setting up or taking down
 * waits that long. Those calls come from other threads, so it is not for a layer, whose caller may
 * hold the Vulkan loader's lock. */
gtally_status gtally_context_create_timed(const gtally_context_params *params, uint32_t timeout_s,
                                          gtally_context **context, gtally_error *error);

/* NULL past the last. */
const gtally_api *gtally_context_api(const gtally_context *context, uint32_t index);

/* For a host that serves any API: listing adapters with no Vulkan driver is then no cause to warn.
 */
void gtally_context_allow_no_vulkan(gtally_context *context);

/* GTALLY_ERROR_NOT_FOUND, with the plugin's reason, unless it serves the adapter. */
gtally_status gtally_api_check_adapter(const gtally_api *api, gtally_adapter *adapter,
                                       gtally_error *error);

/* For an adapter that such a plugin describes. The caller closes it. */
gtally_status gtally_adapter_open_described(gtally_context *context,
                                            const gtally_adapter_info *info,
                                            gtally_adapter **adapter, gtally_error *error);

/* By UUID or PCI address, whichever both have. */
bool gtally_same_hardware(const gtally_adapter_info *left, const gtally_adapter_info *right);

/* Those that attached, but for the plugins of other APIs; NULL past the last. */
const gtally_binding *gtally_adapter_binding(gtally_adapter *adapter, uint32_t index);

/* Attaches that plugin alone. NULL if there is none of that name, or it does not attach. */
const gtally_binding *gtally_adapter_find_binding(gtally_adapter *adapter, const char *plugin);

/* The plugin's counter table, checked for consistency. An empty one if it has no counters. */
gtally_status gtally_binding_table(const gtally_binding *binding,
                                   const gtally_counter_table **table, gtally_error *error);

/* NULL if the plugin gives none that is whole. */
const gtally_source_info *gtally_binding_describe(const gtally_binding *binding);

/* For a plugin with a call that has not returned. It is never detached, destroyed or unloaded, and
 * what it was lent is never freed. */
void gtally_binding_abandon(const gtally_binding *binding);
bool gtally_binding_is_abandoned(const gtally_binding *binding);

/* NULL for a target, or an adapter with no Vulkan driver. */
const gtally_vulkan_adapter *gtally_adapter_vulkan(const gtally_adapter *adapter);

gtally_context *gtally_adapter_context(const gtally_adapter *adapter);

/* The inverse of gtally_missing_name. GTALLY_PRESENT for NULL, and for any other name. */
gtally_missing gtally_missing_named(const char *name);

/* The reason to give for values that a failure cost. */
gtally_missing gtally_missing_from_status(gtally_status status);

/* Any thread. */
void gtally_log(const gtally_context *context, gtally_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A key that is safe in a file's name and tells adapters apart: the UUID in hex, then the PCI
 * address and driver id, since two drivers may serve one GPU. */
typedef struct gtally_adapter_key {
    char text[80];
} gtally_adapter_key;

gtally_adapter_key gtally_adapter_key_of(const gtally_adapter_info *adapter);

/* A UUID as 32 hex digits. Reading also takes dashes and capitals. */
typedef struct gtally_uuid_text {
    char text[33];
} gtally_uuid_text;

gtally_uuid_text gtally_uuid_to_text(const uint8_t uuid[16]);
bool gtally_uuid_from_text(const char *text, uint8_t uuid[16]);

#endif
