/* The agent's requests about adapters and their power states. */
#include "remote/agent/state.h"
#include "util/error.h"

#include <stdio.h>
#include <sys/param.h>

static gtally_status list(gtally_agent *agent, gtally_adapter *const **adapters, uint32_t *count,
                          gtally_error *error)
{
    const gtally_status status =
        agent->context ? GTALLY_OK : gtally_context_create(NULL, &agent->context, error);
    return status == GTALLY_OK ? gtally_adapters_list(agent->context, adapters, count, error)
                               : status;
}

static gtally_status find(gtally_agent *agent, int32_t index, gtally_adapter **adapter,
                          gtally_error *error)
{
    gtally_adapter *const *adapters;
    uint32_t count;
    const gtally_status status = list(agent, &adapters, &count, error);
    if (status != GTALLY_OK)
        return status;
    if ((uint32_t)index >= count)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "there is no adapter %d", index);
    *adapter = adapters[index];
    return GTALLY_OK;
}

gtally_status gtally_agent_list_adapters(gtally_agent *agent, const gtally_message *request,
                                         gtally_error *error)
{
    (void)request;
    gtally_adapter *const *adapters;
    uint32_t count;
    const gtally_status status = list(agent, &adapters, &count, error);
    for (uint32_t i = 0; status == GTALLY_OK && i < count; i++) {
        const gtally_adapter_info *info = gtally_adapter_describe(adapters[i]);
        gtally_agent_send(
            agent, (gtally_message){GTALLY_MESSAGE_DATA, 0, (const char *)info, sizeof *info});
    }
    return status;
}

gtally_status gtally_agent_list_states(gtally_agent *agent, const gtally_message *request,
                                       gtally_error *error)
{
    gtally_adapter *adapter;
    const gtally_status status = find(agent, request->number, &adapter, error);
    const gtally_power_state *state;
    for (uint32_t i = 0; status == GTALLY_OK && (state = gtally_adapter_power_state(adapter, i));
         i++) {
        char words[2048];
        const size_t length = (size_t)snprintf(words, sizeof words, "%s%c%s", state->name, '\0',
                                               state->description ? state->description : "");
        gtally_agent_send(
            agent, (gtally_message){GTALLY_MESSAGE_DATA, 0, words, MIN(length + 1, sizeof words)});
    }
    return status;
}

gtally_status gtally_agent_hold_state(gtally_agent *agent, const gtally_message *request,
                                      gtally_error *error)
{
    gtally_power_release(agent->power);
    agent->power = NULL;
    if (!request->bytes)
        return GTALLY_OK;
    gtally_adapter *adapter;
    const gtally_status status = find(agent, request->number, &adapter, error);
    return status == GTALLY_OK ? gtally_power_acquire(adapter, request->body, &agent->power, error)
                               : status;
}
