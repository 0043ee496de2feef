/* Deciding which pass collects each raw counter. */
#ifndef GTALLY_CORE_PLAN_SCHEDULE_H
#define GTALLY_CORE_PLAN_SCHEDULE_H

#include "core/catalog/selection.h"
#include "core/plan/layout.h"

#include <gputally/plan.h>

/* Fills an empty layout. A counter's inputs share a pass where they fit one, and passes that
 * measure time come first. A counter that no pass can collect is marked as refused. */
gtally_status gtally_schedule(gtally_catalog *catalog, gtally_choices *choices,
                              const gtally_plan_params *params, gtally_layout *layout,
                              gtally_error *error);

#endif
