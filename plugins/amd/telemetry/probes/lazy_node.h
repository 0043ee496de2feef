/* A render node that a probe opens only once it needs it, so that a sleeping card stays asleep. */
#ifndef AMD_TELEMETRY_PROBES_LAZY_NODE_H
#define AMD_TELEMETRY_PROBES_LAZY_NODE_H

#include "probe.h"
#include "render_node.h"

/* Zeroed, it has not been tried. */
typedef struct lazy_node {
    render_node node;
    gtally_missing problem;
} lazy_node;

/* GTALLY_PRESENT if `node` is open. A failure is logged, and not tried again. */
static inline gtally_missing lazy_node_open(lazy_node *lazy, const probe_config *config)
{
    if (lazy->node.device || lazy->problem)
        return lazy->problem;
    gtally_error error;
    const gtally_status status = render_node_open(&lazy->node, config->card, &error);
    if (status != GTALLY_OK) {
        lazy->problem = missing_from_status(status);
        gtally_host_log(config->host, GTALLY_LOG_WARNING, "%s", error.message);
    }
    return lazy->problem;
}

#endif
