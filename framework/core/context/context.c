#include "core/context/binding.h"
#include "core/context/context_state.h"
#include "util/error.h"
#include "util/params.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void gtally_log(const gtally_context *context, gtally_log_level level, const char *format, ...)
{
    if (!context || !context->log || level > context->log_level)
        return;
    char message[2 * sizeof(gtally_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context->log(context->log_user_data, level, message);
}

static void log_for_plugin(const gtally_host *host, gtally_log_level level, const char *message)
{
    if (message)
        gtally_log((const gtally_context *)host, level, "%s", message);
}

static const void *find_host_extension(const gtally_host *host, const char *id)
{
    (void)host;
    (void)id;
    return NULL; /* version 1 of the ABI defines none */
}

static gtally_status create(const gtally_context_params *params,
                            const gtally_built_in_plugins *built_in, uint32_t timeout_s,
                            gtally_context **context, gtally_error *error)
{
    *context = NULL;
    gtally_context_params chosen;
    gtally_status status = GTALLY_READ_PARAMS(&chosen, params, error);
    if (status != GTALLY_OK)
        return status;
    gtally_context *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->host = (gtally_host){.struct_size = sizeof made->host,
                               .abi_version = GTALLY_ABI_VERSION,
                               .log = log_for_plugin,
                               .extension = find_host_extension};
    made->log_level = chosen.log_level ? chosen.log_level : GTALLY_LOG_WARNING;
    made->timeout_s = timeout_s;
    made->log = chosen.log;
    made->log_user_data = chosen.log_user_data;
    status = gtally_registry_load(made, chosen.plugin_path, built_in, error);
    if (status != GTALLY_OK) {
        gtally_context_destroy(made);
        return status;
    }
    *context = made;
    return GTALLY_OK;
}

gtally_status gtally_context_create(const gtally_context_params *params, gtally_context **context,
                                    gtally_error *error)
{
    return context ? create(params, NULL, 0, context, error) : GTALLY_FAIL_NULL(error);
}

gtally_status gtally_context_create_with(const gtally_context_params *params,
                                         const gtally_built_in_plugins *built_in,
                                         gtally_context **context, gtally_error *error)
{
    return create(params, built_in, 0, context, error);
}

gtally_status gtally_context_create_timed(const gtally_context_params *params, uint32_t timeout_s,
                                          gtally_context **context, gtally_error *error)
{
    return create(params, NULL, timeout_s, context, error);
}

void gtally_context_destroy(gtally_context *context)
{
    if (!context)
        return;
    gtally_machine_release(&context->machine);
    if (gtally_registry_release(context))
        free(context);
    else
        context->log = NULL;
}

const gtally_plugin_listing *gtally_context_plugin(const gtally_context *context, uint32_t index)
{
    if (!context || index >= context->registry.plugins.count)
        return NULL;
    return &context->registry.plugins.items[index].listing;
}

const gtally_target_info *gtally_context_target(const gtally_context *context, uint32_t index)
{
    for (size_t i = 0; context && i < context->registry.plugins.count; i++) {
        const gtally_loaded_plugin *loaded = &context->registry.plugins.items[i];
        if (loaded->listing.problem || !loaded->adapters->target)
            continue;
        const gtally_target_info *target = NULL;
        for (uint32_t own = 0; (target = loaded->adapters->target(loaded->instance, own)); own++)
            if (index-- == 0)
                return target;
    }
    return NULL;
}
