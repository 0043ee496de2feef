/* Opening adapters, and attaching each plugin to them when it is first asked for. */
#include "core/context/adapter_state.h"
#include "core/context/checks.h"
#include "core/context/context_state.h"
#include "core/context/timed_call.h"
#include "util/names.h"
#include "util/params.h"

#include <stdio.h>
#include <stdlib.h>

#define NO_REASON "failed, and gave no reason; tell its author"

gtally_adapter *gtally_adapter_new(gtally_context *context, const gtally_adapter_info *info)
{
    const gtally_registry *registry = &context->registry;
    gtally_adapter *adapter =
        calloc(1, sizeof *adapter + registry->plugins.count * sizeof(gtally_attached_plugin));
    if (!adapter)
        return NULL;
    adapter->context = context;
    adapter->info = *info;
    for (size_t i = 0; i < registry->plugins.count; i++) {
        const gtally_loaded_plugin *loaded = &registry->plugins.items[i];
        if (!loaded->listing.problem)
            adapter->attachments[adapter->attachment_count++] =
                (gtally_attached_plugin){.binding.plugin = loaded->plugin,
                                         .context = context,
                                         .loaded = loaded,
                                         .problem = {NO_REASON}};
    }
    return adapter;
}

gtally_status gtally_adapter_open_vulkan(gtally_context *context,
                                         const gtally_vulkan_adapter *vulkan,
                                         gtally_adapter **adapter, gtally_error *error)
{
    if (!context || !vulkan || !adapter)
        return GTALLY_FAIL_NULL(error);
    *adapter = NULL;
    gtally_vulkan_adapter given;
    gtally_status status = GTALLY_READ_PARAMS(&given, vulkan, error);
    if (status != GTALLY_OK)
        return status;
    if (!given.instance || !given.physical_device || !given.get_instance_proc_addr)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "gtally_adapter_open_vulkan: set instance, physical_device and "
                           "get_instance_proc_addr");
    given.struct_size = sizeof given;
    gtally_adapter_info info;
    status = gtally_describe_physical_device(&given, &info, error);
    if (status != GTALLY_OK)
        return status;
    *adapter = gtally_adapter_new(context, &info);
    if (!*adapter)
        return GTALLY_FAIL_MEMORY(error);
    (*adapter)->vulkan = given;
    return GTALLY_OK;
}

gtally_status gtally_adapter_open_described(gtally_context *context,
                                            const gtally_adapter_info *info,
                                            gtally_adapter **adapter, gtally_error *error)
{
    *adapter = gtally_adapter_new(context, info);
    if (!*adapter)
        return GTALLY_FAIL_MEMORY(error);
    gtally_adapter_info_tidy(&(*adapter)->info);
    return GTALLY_OK;
}

static void record_outcome(gtally_attached_plugin *attachment, gtally_status status)
{
    attachment->state = status == GTALLY_OK                ? GTALLY_ATTACHMENT_ATTACHED
                        : status == GTALLY_ERROR_NOT_FOUND ? GTALLY_ATTACHMENT_DECLINED
                                                           : GTALLY_ATTACHMENT_FAILED;
}

static gtally_status fail_unknown_target(const gtally_context *context, const char *name,
                                         gtally_error *error)
{
    gtally_suggestion suggestion = {.wanted = name};
    char known[sizeof error->message / 2] = "";
    size_t used = 0;
    const gtally_target_info *target = NULL;
    for (uint32_t i = 0; (target = gtally_context_target(context, i)); i++) {
        gtally_suggestion_offer(&suggestion, target->name);
        if (used + strlen(target->name) + sizeof ", , ..." < sizeof known)
            used += (size_t)sprintf(known + used, "%s%s", i ? ", " : "", target->name);
        else if (used < sizeof known)
            used = sizeof known + (size_t)sprintf(known + used, ", ...");
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "unknown target '%.100s'%s; %s%s", name,
                       suggestion.text, used ? "the targets are " : "no plugin offers any", known);
}

/* Leaves the first plugin that knows the name attached, and every other out. */
static gtally_status attach_target(gtally_adapter *adapter, const char *name, gtally_error *error)
{
    gtally_status status = GTALLY_ERROR_NOT_FOUND;
    for (size_t i = 0; i < adapter->attachment_count; i++) {
        gtally_attached_plugin *attachment = &adapter->attachments[i];
        const gtally_loaded_plugin *loaded = attachment->loaded;
        attachment->state = GTALLY_ATTACHMENT_DECLINED;
        if (status != GTALLY_ERROR_NOT_FOUND || !loaded->adapters->attach_target)
            continue;
        adapter->info = (gtally_adapter_info){.struct_size = sizeof adapter->info};
        status = loaded->adapters->attach_target(loaded->instance, name, &adapter->info,
                                                 &attachment->binding.source, &attachment->problem);
        record_outcome(attachment, status);
        if (attachment->state == GTALLY_ATTACHMENT_FAILED)
            gtally_error_format(error, "target %s: plugin %s: %s", name, loaded->listing.name,
                                attachment->problem.message);
    }
    if (status == GTALLY_ERROR_NOT_FOUND)
        return fail_unknown_target(adapter->context, name, error);
    gtally_adapter_info_tidy(&adapter->info);
    if (!adapter->info.name[0])
        snprintf(adapter->info.name, sizeof adapter->info.name, "%s", name);
    return status;
}

gtally_status gtally_adapter_open_target(gtally_context *context, const char *target,
                                         gtally_adapter **adapter, gtally_error *error)
{
    if (!context || !target || !adapter)
        return GTALLY_FAIL_NULL(error);
    *adapter = gtally_adapter_new(context, &(gtally_adapter_info){0});
    if (!*adapter)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_status status = attach_target(*adapter, target, error);
    if (status != GTALLY_OK) {
        gtally_adapter_close(*adapter);
        *adapter = NULL;
    }
    return status;
}

/* Lends the plugin its source, and keeps what it says of a failure. */
static gtally_status call_source(gtally_attached_plugin *attachment, gtally_plugin_call *call)
{
    call->source = attachment->binding.source;
    call->problem = attachment->problem;
    const gtally_status status = gtally_call_plugin(attachment->context, attachment->loaded, call);
    if (status != GTALLY_OK)
        attachment->problem = call->problem;
    return status;
}

void gtally_adapter_close(gtally_adapter *adapter)
{
    if (!adapter || adapter->is_owned_by_context)
        return;
    bool is_still_lent = false;
    for (size_t i = adapter->attachment_count; i-- > 0;) {
        gtally_attached_plugin *attachment = &adapter->attachments[i];
        if (!attachment->loaded->is_abandoned && attachment->state == GTALLY_ATTACHMENT_ATTACHED)
            call_source(attachment, &(gtally_plugin_call){.function = GTALLY_PLUGIN_DETACH});
        is_still_lent |= attachment->loaded->is_abandoned;
    }
    if (!is_still_lent)
        free(adapter);
}

void gtally_binding_abandon(const gtally_binding *binding)
{
    ((gtally_loaded_plugin *)((const gtally_attached_plugin *)binding)->loaded)->is_abandoned =
        true;
}

bool gtally_binding_is_abandoned(const gtally_binding *binding)
{
    return ((const gtally_attached_plugin *)binding)->loaded->is_abandoned;
}

const gtally_adapter_info *gtally_adapter_describe(const gtally_adapter *adapter)
{
    return adapter ? &adapter->info : NULL;
}

const gtally_vulkan_adapter *gtally_adapter_vulkan(const gtally_adapter *adapter)
{
    return adapter->vulkan.instance ? &adapter->vulkan : NULL;
}

gtally_context *gtally_adapter_context(const gtally_adapter *adapter)
{
    return adapter->context;
}

static gtally_attachment_state attach(gtally_adapter *adapter, gtally_attached_plugin *attachment)
{
    if (attachment->state != GTALLY_ATTACHMENT_UNTRIED)
        return attachment->state;
    const gtally_loaded_plugin *loaded = attachment->loaded;
    gtally_plugin_call call = {GTALLY_PLUGIN_ATTACH, .adapter = &adapter->info,
                               .vulkan = gtally_adapter_vulkan(adapter)};
    record_outcome(attachment, call_source(attachment, &call));
    attachment->binding.source = call.source;
    if (attachment->state == GTALLY_ATTACHMENT_FAILED)
        gtally_log(adapter->context, GTALLY_LOG_INFO, "plugin %s cannot serve %s: %s",
                   loaded->listing.name, adapter->info.name, attachment->problem.message);
    return attachment->state;
}

const gtally_binding *gtally_adapter_binding(gtally_adapter *adapter, uint32_t index)
{
    for (size_t i = 0; i < adapter->attachment_count; i++)
        if (!adapter->attachments[i].loaded->api.events &&
            attach(adapter, &adapter->attachments[i]) == GTALLY_ATTACHMENT_ATTACHED && index-- == 0)
            return &adapter->attachments[i].binding;
    return NULL;
}

const gtally_binding *gtally_adapter_find_binding(gtally_adapter *adapter, const char *plugin)
{
    for (size_t i = 0; i < adapter->attachment_count; i++) {
        gtally_attached_plugin *attachment = &adapter->attachments[i];
        if (strcmp(attachment->loaded->listing.name, plugin) == 0)
            return attach(adapter, attachment) == GTALLY_ATTACHMENT_ATTACHED ? &attachment->binding
                                                                             : NULL;
    }
    return NULL;
}

static gtally_status fetch_table(gtally_attached_plugin *attachment)
{
    static const gtally_counter_table empty = {.struct_size = sizeof empty};
    gtally_plugin_call call = {GTALLY_PLUGIN_TABLE, .table = &empty};
    gtally_status status = call_source(attachment, &call);
    if (status == GTALLY_OK)
        status = gtally_check_table(call.table, &attachment->problem);
    if (status == GTALLY_OK)
        attachment->table = call.table;
    return status;
}

gtally_status gtally_binding_table(const gtally_binding *binding,
                                   const gtally_counter_table **table, gtally_error *error)
{
    gtally_attached_plugin *attachment = (gtally_attached_plugin *)binding;
    if (!attachment->table && attachment->table_status == GTALLY_OK)
        attachment->table_status = fetch_table(attachment);
    *table = attachment->table;
    if (attachment->table_status != GTALLY_OK)
        gtally_error_format(error, "plugin %s: %s", binding->plugin->name,
                            attachment->problem.message);
    return attachment->table_status;
}

const gtally_source_info *gtally_binding_describe(const gtally_binding *binding)
{
    gtally_plugin_call call = {.function = GTALLY_PLUGIN_DESCRIBE};
    call_source((gtally_attached_plugin *)binding, &call);
    const gtally_source_info *info = call.description;
    return info && info->struct_size >= sizeof *info ? info : NULL;
}

gtally_status gtally_api_check_adapter(const gtally_api *api, gtally_adapter *adapter,
                                       gtally_error *error)
{
    gtally_attached_plugin *attachment = adapter->attachments;
    while (&attachment->loaded->api != api)
        attachment++;
    const gtally_counter_table *table;
    const gtally_attachment_state state = attach(adapter, attachment);
    if (state == GTALLY_ATTACHMENT_ATTACHED &&
        gtally_binding_table(&attachment->binding, &table, NULL) == GTALLY_OK)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "the plugin %s cannot serve %s: %s",
                       api->plugin, adapter->info.name,
                       state == GTALLY_ATTACHMENT_DECLINED ? "it is not its hardware"
                                                           : attachment->problem.message);
}

static const gtally_route *describe_route(gtally_attached_plugin *attachment)
{
    gtally_route *route = &attachment->route;
    *route =
        (gtally_route){.struct_size = sizeof *route, .plugin = attachment->loaded->listing.name};
    const gtally_counter_table *table = NULL;
    if (attachment->state == GTALLY_ATTACHMENT_FAILED ||
        gtally_binding_table(&attachment->binding, &table, NULL) != GTALLY_OK) {
        route->problem = attachment->problem.message;
        return route;
    }
    const gtally_source_info *info = gtally_binding_describe(&attachment->binding);
    route->route = info && info->route ? info->route : "not described";
    route->advice = info ? info->advice : NULL;
    return route;
}

const gtally_route *gtally_adapter_route(gtally_adapter *adapter, uint32_t index)
{
    for (size_t i = 0; adapter && i < adapter->attachment_count; i++)
        if (attach(adapter, &adapter->attachments[i]) != GTALLY_ATTACHMENT_DECLINED && index-- == 0)
            return describe_route(&adapter->attachments[i]);
    return NULL;
}
