/* The options that say what the layer measures: the selection, the sampling and the window. */
#ifndef GTALLY_CLI_COMMON_LAYER_OPTIONS_H
#define GTALLY_CLI_COMMON_LAYER_OPTIONS_H

#include "cli/common/host.h"
#include "launch/adapter_plans.h"
#include "launch/layer_setup.h"
#include "launch/workload.h"

/* Starts zeroed. Release it even after a failure. */
typedef struct gtally_layer_request {
    gtally_selection selection;
    gtally_layer_options options; /* complete once the arguments are parsed */
    bool has_sampling;            /* --sample was given */
    bool window_ends;
    bool is_for_vulkan; /* alone */

    /* Set by gtally_layer_request_plan. */
    gtally_context *context;
    gtally_adapter_plans plans;
    gtally_dashed_uuid adapter_uuid;
    uint32_t adapter_index; /* both of --adapter */
} gtally_layer_request;

/* Its input is a gtally_layer_request. */
extern const struct argp gtally_layer_request_argp;

/* For parsers: refuses --exit-after-window unless the window has an end. */
void gtally_require_window_end(const struct argp_state *state, const gtally_layer_request *request);

/* Plans for the machine's adapters, and turns --adapter into an id that the layer knows. No adapter
 * at all is GTALLY_ERROR_DRIVER. */
gtally_status gtally_layer_request_plan(gtally_layer_request *request, gtally_error *error);

/* After planning: plans again, for these sets in place of the selection's. */
gtally_status gtally_layer_request_replan(gtally_layer_request *request, const char *sets,
                                          gtally_error *error);

/* After planning: has a capture replayed on the chosen adapter. `progress` may be NULL. */
void gtally_layer_request_direct(const gtally_layer_request *request,
                                 void (*progress)(const char *line), gtally_workload *workload);

void gtally_layer_request_release(gtally_layer_request *request);

#endif
