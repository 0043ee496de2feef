/* What gtally_profiler_attach makes on the program's behalf: a context, an adapter and a plan. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_SETUP_H
#define GTALLY_VULKAN_FRAME_PROFILER_SETUP_H

#include <gputally/profiler.h>

/* The caller owns each result. */
gtally_status gtally_setup_context(const gtally_attach_params *params, gtally_context **context,
                                   gtally_error *error);
gtally_status gtally_setup_adapter(gtally_context *context, const gtally_attach_params *params,
                                   gtally_adapter **adapter, gtally_error *error);

/* In one pass if it can be, at the price of inflated times. */
gtally_status gtally_setup_plan(gtally_adapter *adapter, const char *counters, gtally_plan **plan,
                                gtally_error *error);

#endif
