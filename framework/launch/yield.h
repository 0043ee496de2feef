/* Whether a launch whose program ended well gave what was asked for, and why not. */
#ifndef GTALLY_LAUNCH_YIELD_H
#define GTALLY_LAUNCH_YIELD_H

#include "launch/totals/totals.h"
#include "launch/trigger_files.h"
#include "launch/workload.h"
#include "run/writer.h"

typedef struct gtally_launch_yield {
    const gtally_workload *workload;
    const gtally_layer_options *layer;
    const gtally_import_summary *imported;
    const gtally_process_watch_findings *findings;
    const gtally_trigger_files *triggers;
    const gtally_totals *totals; /* NULL if they cannot stand in for events */
    bool has_only_totals;
    bool any_saw_work; /* this launch, or an earlier one */
} gtally_launch_yield;

gtally_ending gtally_judge_yield(const gtally_launch_yield *yield, gtally_error *error);

/* Whether the options choose a window or some pipelines. */
bool gtally_chooses_part(const gtally_layer_options *layer);

bool gtally_imported_work(const gtally_import_summary *imported);

#endif
