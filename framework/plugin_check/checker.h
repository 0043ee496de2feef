/* The child's side of plugin-check: its state, and the checks.
 *
 * A check gives GTALLY_OK, GTALLY_CHECK_SKIPPED, or any error. It writes the fault, or the reason
 * for a skip, into `detail`, and may say there what passed. */
#ifndef GTALLY_PLUGIN_CHECK_CHECKER_H
#define GTALLY_PLUGIN_CHECK_CHECKER_H

#include "core/context/binding.h"
#include "core/context/registry.h"
#include "launch/launcher.h"
#include "util/error.h"
#include "util/finding.h"

#include <gputally/plan.h>

#define GTALLY_CHECK_SKIPPED GTALLY_NOT_READY
#define GTALLY_FAULT(detail, ...) GTALLY_FAIL((detail), GTALLY_ERROR_INPUT, __VA_ARGS__)

/* Past this many entries, a list is taken to have no end. */
enum { GTALLY_LONGEST_PLUGIN_LIST = 100000 };

/* What the child tells its parent, before and after each check. */
typedef struct gtally_check_message {
    enum { GTALLY_CHECK_BEGUN, GTALLY_CHECK_ENDED, GTALLY_ALL_CHECKS_ENDED } kind;
    gtally_finding finding;
} gtally_check_message;

typedef struct gtally_plugin_checker {
    gtally_launcher *launcher;
    uint64_t timeout_ns;
    const char *folder; /* it holds only a link to the plugin */
    const char *path;
    gtally_context *context;
    const gtally_loaded_plugin *loaded;

    /* The adapter or target at hand. */
    const char *subject;
    gtally_adapter *adapter;
    uint32_t adapter_index;
    const gtally_binding *binding;
    const gtally_counter_table *table;
    gtally_catalog *catalog;

    /* The sampler at hand, in the plan of one counter that needs it. */
    const gtally_plan *plan;
    const gtally_pass_sampler *sampler;
} gtally_plugin_checker;

typedef gtally_status gtally_plugin_test(gtally_plugin_checker *checker, gtally_error *detail);

/* Of the plugin. */
gtally_plugin_test gtally_test_exports, gtally_test_libraries, gtally_test_extensions,
    gtally_test_instances, gtally_test_foreign_adapters, gtally_test_targets;

/* Of a source. The first fills in `table` and `catalog`. */
gtally_plugin_test gtally_test_tables, gtally_test_counters, gtally_test_lists;

/* Of a sampler. */
gtally_plugin_test gtally_test_stream, gtally_test_measuring;

/* What to make of a plugin's call that failed: a skip, if `said` has its reason. */
gtally_status gtally_skip_if_explained(const char *call, const gtally_error *said,
                                       gtally_error *detail);

#endif
