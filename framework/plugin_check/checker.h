/* The child's side of plugin-check: its state, and the checks, which end as verdicts.h says. */
#ifndef GTALLY_PLUGIN_CHECK_CHECKER_H
#define GTALLY_PLUGIN_CHECK_CHECKER_H

#include "core/context/binding.h"
#include "core/context/registry.h"
#include "launch/launcher.h"
#include "plugin_check/passes.h"
#include "plugin_check/verdicts.h"

#include <jansson.h>

/* Past this many entries, a list is taken to have no end. */
enum { GTALLY_LONGEST_PLUGIN_LIST = 100000 };

typedef struct gtally_plugin_checker {
    gtally_launcher *launcher;
    uint64_t timeout_ns;
    const char *folder; /* it holds only a link to the plugin */
    const char *path;
    char *const *program;   /* the words of one that uses the plugin's API, up to NULL */
    struct gtally_run *run; /* of that program */
    gtally_context *context;
    const gtally_loaded_plugin *loaded;

    /* The adapter or target at hand. */
    const char *subject;
    gtally_adapter *adapter;
    uint32_t adapter_index;
    const gtally_binding *binding;
    const gtally_counter_table *table;
    gtally_catalog *catalog;

    bool has_failed; /* a check of it */

    /* The sampler at hand. */
    const gtally_sampler_info *sampler;
    const gtally_trial_passes *passes;
} gtally_plugin_checker;

typedef gtally_status gtally_plugin_test(gtally_plugin_checker *checker, gtally_error *detail);

/* Of the plugin. */
gtally_plugin_test gtally_test_exports, gtally_test_libraries, gtally_test_extensions,
    gtally_test_instances, gtally_test_foreign_adapters, gtally_test_targets;

/* Of a source. The first fills in `table` and `catalog`. */
gtally_plugin_test gtally_test_tables, gtally_test_counters, gtally_test_lists;

/* Of a source that has portable names. The second needs an adapter that is present. */
bool gtally_has_portable_names(const gtally_plugin_checker *checker);
gtally_plugin_test gtally_test_portable_names, gtally_test_portable_values;

/* Of a sampler. Those of a range sampler's own are in ranges/. */
gtally_plugin_test gtally_test_stream, gtally_test_measuring;

/* Of a plugin that brings events; the second is of a source. The third fills in `run`, which the
 * rest need. */
gtally_plugin_test gtally_test_variables, gtally_test_event_tables, gtally_test_recording,
    gtally_test_event_times, gtally_test_event_values, gtally_test_event_pipelines;

/* Stat's JSON for the total of a scenario of known-work, on the adapter at hand. */
gtally_status gtally_measure_known(const gtally_plugin_checker *checker, const char *scenario,
                                   const char *counters, json_t **result, gtally_error *detail);

#endif
