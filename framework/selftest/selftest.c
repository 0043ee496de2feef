#include "selftest/selftest.h"

#include "core/context/binding.h"
#include "launch/known_run.h"
#include "selftest/answers.h"
#include "util/error.h"

#include <fnmatch.h>
#include <gputally/abi/helpers.h>
#include <gputally/catalog.h>
#include <math.h>
#include <stdio.h>

enum { TIMEOUT_S = 120, HANG_TIMEOUT_S = 15 };

static const char *const timed_scenarios[] = {"timed-draws", "timed-dispatches"};

typedef struct selftest {
    const gtally_selftest_params *params;
    const char *route; /* that was asked for, or "" */
    gtally_known_run run;
    gtally_catalog *catalog;
    gtally_finding finding;
} selftest;

/* The finding's detail has been written. */
static void conclude(selftest *test, const char *what, gtally_check_result outcome)
{
    test->finding.outcome = outcome;
    snprintf(test->finding.subject, sizeof test->finding.subject, *test->route ? "%s (%s)" : "%s",
             test->run.scenario, test->route);
    snprintf(test->finding.check, sizeof test->finding.check, "%s", what);
    test->params->report(test->params->user_data, &test->finding);
}

/* NULL after a failure. */
static json_t *measure(selftest *test, const char *counters, const char *by)
{
    if (gtally_launcher_interruption(test->run.launcher))
        return NULL;
    test->run.counters = counters;
    test->run.by = by;
    json_t *result = NULL;
    const gtally_status status =
        gtally_known_run_measure(&test->run, &result, &test->finding.detail);
    test->run.counters = NULL; /* it may be on the caller's stack */
    if (status != GTALLY_OK && status != GTALLY_ERROR_CANCELLED)
        conclude(test, counters, GTALLY_FAILED);
    return result;
}

static void judge(selftest *test, const json_t *result, const gtally_known_answer *answer,
                  bool may_miss_samples)
{
    gtally_error *detail = &test->finding.detail;
    const json_t *row = gtally_known_run_row(result, 0);
    double value = 0;
    const gtally_missing reason = gtally_known_run_value(row, answer->counter, &value);
    if (reason) {
        const bool may_skip = reason == GTALLY_MISSING_NOT_SAMPLED
                                  ? may_miss_samples
                                  : gtally_known_run_may_skip(reason);
        gtally_known_run_explain(result, reason, detail);
        conclude(test, answer->counter, may_skip ? GTALLY_SKIPPED : GTALLY_FAILED);
        return;
    }
    gtally_error_format(detail, "%.10g, expected %.10g", value, answer->least);
    if (answer->most != answer->least)
        gtally_error_format(detail, "%s to %.10g", detail->message, answer->most);
    size_t i;
    const json_t *flag;
    json_array_foreach (json_object_get(json_object_get(row, "quality"), answer->counter), i, flag)
        gtally_error_format(detail, "%s (%s)", detail->message, json_string_value(flag));
    /* Shares of samples add up with rounding. */
    const bool holds = value >= answer->least * (1 - 1e-9) && value <= answer->most * (1 + 1e-9);
    conclude(test, answer->counter, holds ? GTALLY_PASSED : GTALLY_FAILED);
}

static bool is_offered(const selftest *test, const char *name)
{
    const gtally_counter *counter = NULL;
    return gtally_catalog_find(test->catalog, name, &counter, NULL) == GTALLY_OK &&
           !counter->unavailable;
}

static void check_totals(selftest *test, const gtally_answered_scenario *scenario)
{
    test->run.scenario = scenario->scenario;
    test->run.timeout_ns =
        (scenario->flags & GTALLY_MAY_HANG ? HANG_TIMEOUT_S : TIMEOUT_S) * GTALLY_NS_PER_S;
    char counters[512] = "";
    size_t used = 0;
    for (const gtally_known_answer *answer = scenario->answers; answer->counter; answer++) {
        const gtally_counter *counter = NULL;
        if (is_offered(test, answer->counter)) {
            used += (size_t)snprintf(counters + used, sizeof counters - used, "%s%s",
                                     used ? "," : "", answer->counter);
        } else if (gtally_catalog_find(test->catalog, answer->counter, &counter, NULL) ==
                   GTALLY_OK) {
            gtally_error_format(&test->finding.detail, "%s", counter->problem);
            conclude(test, answer->counter, GTALLY_SKIPPED);
        }
    }
    json_t *result = used ? measure(test, counters, "total") : NULL;
    for (const gtally_known_answer *answer = scenario->answers; result && answer->counter; answer++)
        if (is_offered(test, answer->counter))
            judge(test, result, answer, scenario->flags & GTALLY_MAY_MISS_SAMPLES);
    json_decref(result);
}

/* Compiling and other programs' load only ever add time, so the least is the truest. */
static double least_time_ns(const json_t *result, const char *label, gtally_missing *reason)
{
    double least_ns = INFINITY, time_ns = 0;
    const json_t *row = NULL;
    for (size_t i = 0; (row = gtally_known_run_row(result, i)); i++) {
        const char *its_label = json_string_value(json_object_get(row, "label"));
        if (!its_label || strcmp(its_label, label) != 0)
            continue;
        const gtally_missing its_reason = gtally_known_run_value(row, "gpu.time", &time_ns);
        if (its_reason)
            *reason = its_reason;
        else
            least_ns = fmin(least_ns, time_ns);
    }
    return least_ns;
}

/* A time given to a neighbour would be out by a factor of 4 or more. A busy machine can interrupt
 * every round of the longest event, so it gets further tries. */
static void check_proportion(selftest *test, const char *scenario)
{
    enum { TRIES = 10 };
    test->run.scenario = scenario;
    test->run.timeout_ns = TIMEOUT_S * GTALLY_NS_PER_S;
    double one = INFINITY, twenty = INFINITY, five = INFINITY;
    bool holds = false, has_times = true;
    for (int i = 0; i < TRIES && has_times && !holds; i++) {
        json_t *result = measure(test, "gpu.time", "event");
        if (!result)
            return;
        gtally_missing reason = GTALLY_MISSING_DRIVER;
        one = fmin(one, least_time_ns(result, "one", &reason));
        twenty = fmin(twenty, least_time_ns(result, "twenty", &reason));
        five = fmin(five, least_time_ns(result, "five", &reason));
        has_times = isfinite(one + twenty + five) && twenty > 0;
        if (!has_times)
            gtally_known_run_explain(result, reason, &test->finding.detail);
        json_decref(result);
        holds = fabs(log(twenty / one / 20)) < log(1.8) && fabs(log(twenty / five / 4)) < log(1.5);
    }
    if (has_times)
        gtally_error_format(&test->finding.detail, "%.2f : 20 : %.2f, expected about 1 : 20 : 5%s",
                            20 * one / twenty, 20 * five / twenty,
                            holds ? "" : "; other programs' load can cause this");
    conclude(test, "gpu.time", holds ? GTALLY_PASSED : GTALLY_FAILED);
}

bool gtally_selftest_has_work(const char *pattern)
{
    bool has_any = false;
    for (const gtally_answered_scenario *each = gtally_answered_scenarios; each->scenario; each++)
        has_any |= fnmatch(pattern, each->scenario, 0) == 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(timed_scenarios); i++)
        has_any |= fnmatch(pattern, timed_scenarios[i], 0) == 0;
    return has_any;
}

/* Times and sensors do not depend on the route. */
static void check_all(selftest *test)
{
    const char *work = test->params->work;
    const unsigned left_out = *test->route ? GTALLY_MAY_HANG | GTALLY_MAY_MISS_SAMPLES : 0;
    for (const gtally_answered_scenario *each = gtally_answered_scenarios; each->scenario; each++)
        if (!(each->flags & left_out) && fnmatch(work, each->scenario, 0) == 0)
            check_totals(test, each);
    for (size_t i = 0; !*test->route && i < GTALLY_COUNT_OF(timed_scenarios); i++)
        if (fnmatch(work, timed_scenarios[i], 0) == 0)
            check_proportion(test, timed_scenarios[i]);
}

gtally_status gtally_selftest(const gtally_selftest_params *params, gtally_error *error)
{
    const char *const settings[] = {params->route_setting, NULL};
    selftest test = {.params = params,
                     .route = params->route_setting ? strchr(params->route_setting, '=') + 1 : "",
                     .run = {.launcher = params->launcher,
                             .adapter_index = params->adapter_index,
                             .settings = settings}};
    if (!gtally_adapter_vulkan(params->adapter))
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                           "this GPU has no Vulkan driver; install one");
    const gtally_status status = gtally_catalog_create(params->adapter, NULL, &test.catalog, error);
    if (status != GTALLY_OK)
        return status;
    check_all(&test);
    gtally_catalog_destroy(test.catalog);
    return GTALLY_OK;
}
