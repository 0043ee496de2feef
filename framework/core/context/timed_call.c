#include "core/context/timed_call.h"

#include "core/context/context_state.h"
#include "core/stream/call_thread.h"
#include "util/error.h"

#include <stdlib.h>

static const char *const function_names[] = {
    [GTALLY_PLUGIN_CREATE] = "create",     [GTALLY_PLUGIN_DISCOVER] = "discover",
    [GTALLY_PLUGIN_ATTACH] = "attach",     [GTALLY_PLUGIN_TABLE] = "table",
    [GTALLY_PLUGIN_DESCRIBE] = "describe", [GTALLY_PLUGIN_DETACH] = "detach",
    [GTALLY_PLUGIN_DESTROY] = "destroy"};

/* All that the call writes. It is left to one that does not return. */
typedef struct lent_call {
    const gtally_host *host;
    const gtally_plugin *plugin;
    const gtally_ext_adapters *adapters;
    gtally_plugin_instance *instance;
    gtally_plugin_call call;
    gtally_status status;
} lent_call;

static void make_call(void *user_data)
{
    lent_call *lent = user_data;
    gtally_plugin_call *call = &lent->call;
    const gtally_ext_counters *counters;
    switch (call->function) {
    case GTALLY_PLUGIN_CREATE:
        lent->status = lent->plugin->create(lent->host, &lent->instance, &call->problem);
        break;
    case GTALLY_PLUGIN_DISCOVER:
        lent->status = lent->adapters->discover(lent->instance, call->index, &call->discovered);
        break;
    case GTALLY_PLUGIN_ATTACH:
        lent->status = lent->adapters->attach(lent->instance, call->adapter, call->vulkan,
                                              &call->source, &call->problem);
        break;
    case GTALLY_PLUGIN_TABLE:
        if ((counters = lent->plugin->extension(GTALLY_EXT_COUNTERS)))
            lent->status = counters->table(call->source, &call->table, &call->problem);
        break;
    case GTALLY_PLUGIN_DESCRIBE:
        call->description = lent->adapters->describe(call->source);
        break;
    case GTALLY_PLUGIN_DETACH:
        lent->adapters->detach(call->source);
        break;
    case GTALLY_PLUGIN_DESTROY:
        lent->plugin->destroy(lent->instance);
        break;
    }
}

/* False if it has not returned, and then `lent` is unchanged. */
static bool make_timed_call(lent_call *lent, uint32_t timeout_s)
{
    gtally_call_thread *thread = NULL;
    lent_call *copy = malloc(sizeof *copy);
    lent->status = copy ? gtally_call_thread_create(&thread, &lent->call.problem)
                        : GTALLY_FAIL_MEMORY(&lent->call.problem);
    if (lent->status == GTALLY_OK) {
        *copy = *lent;
        if (!gtally_call_thread_run(thread, make_call, copy, timeout_s))
            return false;
        *lent = *copy;
    }
    gtally_call_thread_destroy(thread);
    free(copy);
    return true;
}

gtally_status gtally_call_plugin(const gtally_context *context, const gtally_loaded_plugin *loaded,
                                 gtally_plugin_call *call)
{
    if (context->timeout_s && loaded->is_abandoned)
        return GTALLY_FAIL(&call->problem, GTALLY_ERROR_TIMEOUT,
                           "an earlier call has not returned; remove it, or tell its author");
    gtally_loaded_plugin *changed = (gtally_loaded_plugin *)loaded;
    lent_call lent = {&context->host,   loaded->plugin, loaded->adapters,
                      loaded->instance, *call,          GTALLY_OK};
    if (!context->timeout_s) {
        make_call(&lent);
    } else if (!make_timed_call(&lent, context->timeout_s)) {
        changed->is_abandoned = true;
        gtally_error_format(&call->problem,
                            "its `%s` has not returned in %u s; remove it, or tell its author",
                            function_names[call->function], context->timeout_s);
        gtally_log(context, GTALLY_LOG_WARNING, "gave up on the plugin %s: %s",
                   loaded->listing.name, call->problem.message);
        return GTALLY_ERROR_TIMEOUT;
    }
    if (call->function == GTALLY_PLUGIN_CREATE)
        changed->instance = lent.instance;
    *call = lent.call;
    return lent.status;
}
