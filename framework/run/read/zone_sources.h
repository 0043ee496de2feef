/* What an open run knows of its zones without reading them. */
#ifndef GTALLY_RUN_READ_ZONE_SOURCES_H
#define GTALLY_RUN_READ_ZONE_SOURCES_H

#include "run/read/contents.h"

/* Loads them, with their plans, and counts their repeats among the run's. */
gtally_status gtally_run_load_zone_sources(gtally_run *run, gtally_error *error);

/* For one plan of the events. Beside zones, the name of a zone's time stands for gpu.time. */
gtally_status gtally_run_reselect_events(gtally_run *run, uint32_t index,
                                         const gtally_definitions *definitions,
                                         const gtally_plan_params *params, gtally_error *error);

/* Gives each plan of the zones those of the selected counters that it has. */
gtally_status gtally_run_reselect_zones(gtally_run *run, const gtally_definitions *definitions,
                                        const gtally_plan_params *params, gtally_error *error);

#endif
