#include "launch/event_setup.h"

#include "util/error.h"
#include "util/paths.h"

/* The profiler layer's file holds the sink too. */
#define SINK_FILE "lib/libVkLayer_gputally.so"

static void set_variable(const gtally_event_setup *setup, const gtally_api *api,
                         const gtally_event_variable *variable, gtally_environment *environment)
{
    const char *value = gtally_environment_get(environment, variable->name);
    if (!value && setup->inherited && (value = setup->inherited(variable->name)))
        gtally_environment_set(environment, variable->name, "%s", value);
    gtally_error warning = {""};
    if (variable->separator && strchr(api->path, variable->separator))
        gtally_error_format(
            &warning,
            "any work of %s is not measured, since %s cannot hold the path %s: move "
            "the plugin to one with no '%c'",
            api->name, variable->name, api->path, variable->separator);
    else if (variable->separator)
        gtally_environment_prepend(environment, variable->name, api->path, variable->separator);
    else if (!value || !*value)
        gtally_environment_set(environment, variable->name, "%s", api->path);
    else if (strcmp(value, api->path) != 0)
        gtally_error_format(&warning,
                            "the run may lack work or labels of %s, since %s already names %s: "
                            "unset it",
                            api->name, variable->name, value);
    if (*warning.message)
        setup->warn(setup->user_data, warning.message);
}

gtally_status gtally_events_enable(const gtally_event_setup *setup, gtally_environment *environment,
                                   gtally_error *error)
{
    const gtally_context *context = setup->plans->context_of_apis;
    if (!context || !gtally_context_api(context, 0))
        return GTALLY_OK;
    char *sink;
    const gtally_status status = gtally_installed_path(SINK_FILE, &sink, error);
    if (status != GTALLY_OK)
        return status;
    gtally_environment_set(environment, GTALLY_EVENT_SINK_VARIABLE, "%s", sink);
    free(sink);
    const gtally_api *api;
    for (uint32_t i = 0; (api = gtally_context_api(context, i)); i++) {
        for (uint32_t v = 0; v < api->events->variable_count; v++)
            set_variable(setup, api, &api->events->variables[v], environment);
    }
    return environment->out_of_memory ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}
