/* Traces: what the GPU did during one range of a program's commands, in its vendor's format.
 *
 *     begin, the work, end, submit once, read..., destroy
 *
 * One thread at a time for each trace. No call waits for the GPU. */
#ifndef GPUTALLY_TRACE_H
#define GPUTALLY_TRACE_H

#include <gputally/abi/trace.h>
#include <gputally/plan.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_trace gtally_trace;

/* What the adapter's traces can hold; 0 if no plugin can trace it. */
GTALLY_EXPORT gtally_trace_contents gtally_trace_offers(gtally_adapter *adapter);

/* Whether one trace can hold the inputs of all the plan's counters, whatever its passes. */
GTALLY_EXPORT gtally_status gtally_trace_check_plan(gtally_adapter *adapter,
                                                    const gtally_plan *plan, gtally_error *error);

/* Gives how many raw counters a trace of the plan has. `positions` gets, for each column of the
 * plan, which of them that is: the way from a trace's values to a row for gtally_evaluate. */
GTALLY_EXPORT uint32_t gtally_trace_positions(const gtally_plan *plan, uint32_t *positions);

typedef struct gtally_trace_params {
    uint32_t struct_size;
    gtally_trace_contents contents;
    gtally_adapter *adapter; /* from gtally_adapter_open_vulkan; it must outlive the trace */
    VkDevice device;         /* with the requirements of a plan of the vendor's counters */
    /* The rest is for GTALLY_TRACE_COUNTERS. The plan is read only during the call. */
    const gtally_plan *plan;
    uint32_t interval_clocks; /* 0: the plugin's choice */
    uint64_t duration_ns;     /* optional: the longest that the work may take, to size a buffer */
} gtally_trace_params;

/* The two command buffers are primaries, the same one or two that run in order on one queue. */
GTALLY_EXPORT gtally_status gtally_trace_begin(const gtally_trace_params *params,
                                               VkCommandBuffer commands, gtally_trace **trace,
                                               gtally_error *error);
GTALLY_EXPORT gtally_status gtally_trace_end(gtally_trace *trace, VkCommandBuffer commands,
                                             gtally_error *error);

/* GTALLY_NOT_READY until the work has run. The trace owns the bytes. */
GTALLY_EXPORT gtally_status gtally_trace_read(gtally_trace *trace, const void **bytes,
                                              uint64_t *length, gtally_error *error);

/* Accepts NULL. Its command buffers must not be pending, or be submitted later. */
GTALLY_EXPORT void gtally_trace_destroy(gtally_trace *trace);

GTALLY_END_DECLS

#endif
