/* What the commands that look inside a workload share: its options, and the life of an inspection.
 *
 *     begin, (the inspection's calls, each through gtally_inspecting_exit)..., finish */
#ifndef GTALLY_CLI_COMMON_INSPECTING_H
#define GTALLY_CLI_COMMON_INSPECTING_H

#include "inspect/inspection.h"

#include <argp.h>

typedef struct gtally_inspecting {
    gtally_workload workload;
    const char *adapter;
    bool quiet;
    bool has_events;
    gtally_event_range events; /* all, unless --event was given */
    gtally_inspection inspection;
} gtally_inspecting;

/* --event, --adapter, --quiet and the workload. Its input is a gtally_inspecting. */
extern const struct argp gtally_inspecting_argp;

/* Both return an exit status, having said what went wrong. */
int gtally_inspecting_begin(gtally_inspecting *inspecting, const char *output_path);
int gtally_inspecting_exit(const gtally_inspecting *inspecting, gtally_status status);

/* Leaves no temporary file, and lets signals end us again. What was read stays valid. */
void gtally_inspecting_finish(gtally_inspecting *inspecting);

#endif
