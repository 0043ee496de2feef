/* The calls of trace.h, which check their arguments and pass them on to a plugin. */
#include "core/plan/planned.h"
#include "util/params.h"

#include <gputally/trace.h>
#include <stdlib.h>

struct gtally_trace {
    const gtally_ext_trace *extension;
    gtally_tracer *tracer;
    bool ended;
};

typedef struct provider {
    const gtally_binding *binding;
    const gtally_ext_trace *extension;
    gtally_trace_contents offers; /* 0: there is none */
} provider;

static provider find_provider(gtally_adapter *adapter)
{
    if (!adapter || !gtally_adapter_vulkan(adapter))
        return (provider){0};
    const gtally_binding *binding;
    for (uint32_t i = 0; (binding = gtally_adapter_binding(adapter, i)); i++) {
        const gtally_ext_trace *extension = binding->plugin->extension(GTALLY_EXT_TRACE);
        const gtally_counter_table *table;
        gtally_error ignored;
        if (!extension || gtally_binding_table(binding, &table, &ignored) != GTALLY_OK)
            continue;
        const gtally_trace_contents offers = extension->offers(binding->source);
        if (offers)
            return (provider){binding, extension, offers};
    }
    return (provider){0};
}

gtally_trace_contents gtally_trace_offers(gtally_adapter *adapter)
{
    return find_provider(adapter).offers;
}

static bool is_same_raw(const gtally_column *a, const gtally_column *b)
{
    return a->event == b->event && a->instance == b->instance && strcmp(a->block, b->block) == 0;
}

uint32_t gtally_trace_positions(const gtally_plan *plan, uint32_t *positions)
{
    uint32_t count = 0;
    const gtally_column *column;
    for (uint32_t i = 0; plan && positions && (column = gtally_plan_column(plan, i)); i++) {
        const uint32_t earlier = gtally_plan_pass(plan, column->pass)->first_column;
        uint32_t twin = 0;
        while (twin < earlier && !is_same_raw(gtally_plan_column(plan, twin), column))
            twin++;
        positions[i] = twin < earlier ? positions[twin] : count++;
    }
    return count;
}

static gtally_status place_raws(gtally_adapter *adapter, const provider *tracing,
                                const gtally_plan *plan, const gtally_pass_sampler *planned,
                                const uint32_t *positions, gtally_raw *raws, gtally_error *error)
{
    gtally_planned_sampler found;
    gtally_status status = gtally_planned_find(adapter, planned, &found, error);
    if (status != GTALLY_OK)
        return status;
    if (found.binding != tracing->binding)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "a trace cannot hold the counters of the plugin '%s'; leave them out",
                           planned->plugin);
    gtally_raw *own = NULL;
    status = gtally_planned_raws(plan, planned, found.table, &own, error);
    for (uint32_t i = 0; status == GTALLY_OK && i < planned->column_count; i++)
        raws[positions[planned->first_column + i]] = own[i];
    free(own);
    return status;
}

/* The caller frees `*raws`, after a failure too. */
static gtally_status gather_raws(gtally_adapter *adapter, const provider *tracing,
                                 const gtally_plan *plan, gtally_raw **raws, uint32_t *count,
                                 gtally_error *error)
{
    const uint32_t column_count = plan ? gtally_plan_column_count(plan) : 0;
    if (!column_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "a trace of counters needs a plan that has some");
    uint32_t *positions = calloc(column_count, sizeof *positions);
    *raws = calloc(column_count, sizeof **raws);
    gtally_status status = positions && *raws ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    *count = gtally_trace_positions(plan, positions);
    const gtally_pass *pass;
    for (uint32_t p = 0; (pass = gtally_plan_pass(plan, p)); p++) {
        for (uint32_t i = 0; status == GTALLY_OK && i < pass->sampler_count; i++)
            status =
                place_raws(adapter, tracing, plan, &pass->samplers[i], positions, *raws, error);
    }
    free(positions);
    return status == GTALLY_OK
               ? tracing->extension->fits(tracing->binding->source, *raws, *count, error)
               : status;
}

static gtally_status check_offered(const provider *tracing, gtally_trace_contents contents,
                                   gtally_error *error)
{
    if (contents & ~tracing->offers)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "no plugin can trace that on this adapter; see gtally_trace_offers");
    return GTALLY_OK;
}

gtally_status gtally_trace_check_plan(gtally_adapter *adapter, const gtally_plan *plan,
                                      gtally_error *error)
{
    gtally_error unwanted;
    error = error ? error : &unwanted;
    const provider tracing = find_provider(adapter);
    gtally_raw *raws = NULL;
    gtally_status status = check_offered(&tracing, GTALLY_TRACE_COUNTERS, error);
    if (status == GTALLY_OK)
        status = gather_raws(adapter, &tracing, plan, &raws, &(uint32_t){0}, error);
    free(raws);
    return status;
}

static gtally_status open_tracer(const gtally_trace_params *params, gtally_trace *trace,
                                 gtally_error *error)
{
    const provider tracing = find_provider(params->adapter);
    gtally_status status = check_offered(&tracing, params->contents, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_vulkan_adapter *vulkan = gtally_adapter_vulkan(params->adapter);
    gtally_trace_config config = {
        .struct_size = sizeof config,
        .contents = params->contents,
        .device = params->device,
        .get_device_proc_addr = GTALLY_INSTANCE_PROC(vulkan, vkGetDeviceProcAddr),
        .interval_clocks = params->interval_clocks,
        .duration_ns = params->duration_ns,
    };
    gtally_raw *raws = NULL;
    if (params->contents & GTALLY_TRACE_COUNTERS)
        status =
            gather_raws(params->adapter, &tracing, params->plan, &raws, &config.raw_count, error);
    config.raws = raws;
    if (status == GTALLY_OK)
        status = tracing.extension->open(tracing.binding->source, &config, &trace->tracer, error);
    if (status == GTALLY_OK)
        trace->extension = tracing.extension;
    free(raws);
    return status;
}

gtally_status gtally_trace_begin(const gtally_trace_params *params, VkCommandBuffer commands,
                                 gtally_trace **trace, gtally_error *error)
{
    gtally_error unwanted;
    error = error ? error : &unwanted;
    gtally_status status = GTALLY_CHECK_SIZED(params, error);
    if (status != GTALLY_OK)
        return status;
    if (!params->adapter || !params->device || !commands || !trace)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "it needs an adapter, a device, a command buffer and a place for the "
                           "trace");
    if (!params->contents ||
        (params->contents & (GTALLY_TRACE_THREADS | GTALLY_TRACE_INSTRUCTIONS)) ==
            GTALLY_TRACE_INSTRUCTIONS)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "a trace holds counters, threads or both, and instructions only with "
                           "threads");
    gtally_trace *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    status = open_tracer(params, made, error);
    if (status == GTALLY_OK)
        status = made->extension->cmd_begin(made->tracer, commands, error);
    if (status == GTALLY_OK)
        *trace = made;
    else
        gtally_trace_destroy(made);
    return status;
}

gtally_status gtally_trace_end(gtally_trace *trace, VkCommandBuffer commands, gtally_error *error)
{
    if (!trace || !commands)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the trace or the command buffer is NULL");
    if (trace->ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the trace has already ended");
    gtally_error unwanted;
    const gtally_status status =
        trace->extension->cmd_end(trace->tracer, commands, error ? error : &unwanted);
    trace->ended = status == GTALLY_OK;
    return status;
}

gtally_status gtally_trace_read(gtally_trace *trace, const void **bytes, uint64_t *length,
                                gtally_error *error)
{
    if (!trace || !bytes || !length)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the trace, `bytes` or `length` is NULL");
    if (!trace->ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the trace has not ended");
    gtally_error unwanted;
    return trace->extension->read(trace->tracer, bytes, length, error ? error : &unwanted);
}

void gtally_trace_destroy(gtally_trace *trace)
{
    if (trace && trace->extension)
        trace->extension->close(trace->tracer);
    free(trace);
}
