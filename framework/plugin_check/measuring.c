/* Measuring known work with a plugin's samplers, as a user would. */
#include "launch/known_run.h"
#include "plugin_check/checker.h"

gtally_status gtally_measure_known(const gtally_plugin_checker *checker, const char *scenario,
                                   const char *counters, json_t **result, gtally_error *detail)
{
    enum { MOST_PROGRAMS = 4 }; /* that a check waits for, but for quick ones */
    const gtally_known_run run = {.launcher = checker->launcher,
                                  .timeout_ns = checker->timeout_ns / MOST_PROGRAMS,
                                  .adapter_index = checker->adapter_index,
                                  .scenario = scenario,
                                  .counters = counters,
                                  .by = "total",
                                  .plugin_path = checker->folder};
    return gtally_known_run_measure(&run, result, detail) == GTALLY_OK ? GTALLY_OK
                                                                       : GTALLY_ERROR_DRIVER;
}

gtally_status gtally_test_measuring(gtally_plugin_checker *checker, gtally_error *detail)
{
    static const char *const scenarios[] = {"one-dispatch", "one-draw"};
    const char *counter = checker->passes->first_name;
    gtally_status status = GTALLY_CHECK_SKIPPED;
    for (size_t i = 0; i < GTALLY_COUNT_OF(scenarios); i++) {
        json_t *result = NULL;
        if (gtally_measure_known(checker, scenarios[i], counter, &result, detail) != GTALLY_OK)
            return GTALLY_ERROR_DRIVER;
        double value = 0;
        const gtally_missing reason =
            gtally_known_run_value(gtally_known_run_row(result, 0), counter, &value);
        const bool is_fault = reason && !gtally_known_run_may_skip(reason);
        if (!reason) {
            status = GTALLY_FAIL(detail, GTALLY_OK, "%s has a value", counter);
        } else if (is_fault || status != GTALLY_OK) {
            gtally_known_run_explain(result, reason, detail);
            gtally_error_format(detail, "%s of %s is %s", counter, scenarios[i], detail->message);
        }
        json_decref(result);
        if (is_fault)
            return GTALLY_ERROR_DRIVER;
    }
    return status;
}
