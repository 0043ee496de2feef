/* Holding a plugin's portable names to their units and meanings. */
#include "core/catalog/catalog_state.h"
#include "launch/known_run.h"
#include "plugin_check/checker.h"

#include <math.h>
#include <stdlib.h>

#define TIMESTAMPS "timestamp.elapsed" /* of the generic Vulkan plugin */

/* What the scenarios of workloads/known_work do. */
#define THREADS (4096 * 64.0)
#define PIXELS (2 * 512 * 512.0)

enum { DISPATCH, DRAW, LONG_WORK };
static const char *const scenarios[] = {
    [DISPATCH] = "one-dispatch", [DRAW] = "one-draw", [LONG_WORK] = "timed-dispatches"};

/* The bounds suit any GPU, and leave room for the driver's own small jobs. */
static const struct meaning {
    const char *name;
    enum { AMOUNT, LEVEL } kind;
    int scenario;
    double least, most;
} meanings[] = {
    {"gpu.time", AMOUNT, DISPATCH, 0.5, 2}, /* times that of TIMESTAMPS */
    {"compute.invocations", AMOUNT, DISPATCH, THREADS, 1.05 * THREADS},
    {"shader.waves", AMOUNT, DISPATCH, THREADS / 128, THREADS / 2},
    {"shader.instructions", AMOUNT, DISPATCH, THREADS / 128, INFINITY},
    {"dram.read_bytes", AMOUNT, DISPATCH, 0, INFINITY},
    {"dram.write_bytes", AMOUNT, DISPATCH, 0, INFINITY},
    {"input.vertices", AMOUNT, DRAW, 6, 6},
    {"input.primitives", AMOUNT, DRAW, 2, 2},
    {"vertex.invocations", AMOUNT, DRAW, 6, 64},
    {"fragment.invocations", AMOUNT, DRAW, PIXELS, 1.6 * PIXELS}, /* a clear may be a draw */
    {"samples.passed", AMOUNT, DRAW, PIXELS, PIXELS},
    {"shader.occupancy", LEVEL, LONG_WORK, 0, 105},
    {"alu.utilization", LEVEL, LONG_WORK, 0, 105},
    {"memory.utilization", LEVEL, LONG_WORK, 0, 105},
    {"l2.hit_rate", LEVEL, LONG_WORK, 0, 105},
    {"gpu.busy", LEVEL, LONG_WORK, 0, 105},
    {"gpu.clock", LEVEL, LONG_WORK, 10, 5000},
    {"gpu.power", LEVEL, LONG_WORK, 0.1, 2000},
    {"gpu.temperature", LEVEL, LONG_WORK, 5, 125},
    {"memory.used", LEVEL, LONG_WORK, 64 << 10, 0x1p42},
};

/* The plugin's counter of that name, whether or not the name leads to it; or NULL. */
static const gtally_counter_entry *own_entry(const gtally_plugin_checker *checker, const char *name)
{
    const gtally_counter_entry *entry = gtally_name_index_get(&checker->catalog->names, name);
    while (entry && strcmp(entry->provider->name, checker->loaded->listing.name) != 0)
        entry = entry->next_of_name;
    return entry;
}

static bool is_served(const gtally_plugin_checker *checker, const char *name)
{
    const gtally_counter_entry *own = own_entry(checker, name);
    gtally_counter_entry *entry = NULL;
    return own && gtally_catalog_entry(checker->catalog, name, &entry) == GTALLY_OK &&
           entry == own && !own->counter.unavailable;
}

/* The counter over `count` equal samples of made-up raw values. */
static gtally_value evaluate_over(const gtally_plan *plan, gtally_evaluator *evaluator, double *row,
                                  int count)
{
    const gtally_column *column;
    for (uint32_t i = 0; (column = gtally_plan_column(plan, i)); i++)
        row[i] = (1e6 + 1e3 * i) * (column->combine == GTALLY_COMBINE_SUM ? count : 1);
    gtally_value value;
    gtally_evaluate(evaluator, row, NULL, &value);
    return value;
}

static gtally_status check_kind(const gtally_plugin_checker *checker, const struct meaning *meaning,
                                gtally_error *detail)
{
    const gtally_plan_params params = {sizeof params, .counters = meaning->name};
    gtally_plan *plan = NULL;
    gtally_evaluator *evaluator = NULL;
    gtally_status status = gtally_plan_create(checker->catalog, &params, &plan, detail);
    if (status == GTALLY_OK)
        status = gtally_evaluator_create(plan, &evaluator, detail);
    double *row = evaluator ? calloc(gtally_plan_column_count(plan) + 1, sizeof *row) : NULL;
    if (row) {
        const gtally_value one = evaluate_over(plan, evaluator, row, 1);
        const gtally_value two = evaluate_over(plan, evaluator, row, 2);
        const double expected = (meaning->kind == AMOUNT ? 2 : 1) * one.number;
        if (!one.missing && !two.missing && fabs(two.number - expected) > 1e-3 * fabs(expected))
            status = GTALLY_FAULT(
                detail, "%s must %s; look at its formula and its events' `combine`", meaning->name,
                meaning->kind == AMOUNT ? "add up over samples, and does not"
                                        : "be a level, but changes with the number of samples");
    }
    free(row);
    gtally_evaluator_destroy(evaluator);
    gtally_plan_destroy(plan);
    return status;
}

bool gtally_has_portable_names(const gtally_plugin_checker *checker)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(meanings); i++)
        if (own_entry(checker, meanings[i].name))
            return true;
    return false;
}

gtally_status gtally_test_portable_names(gtally_plugin_checker *checker, gtally_error *detail)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; i < GTALLY_COUNT_OF(meanings) && status == GTALLY_OK; i++) {
        const gtally_counter_entry *entry = own_entry(checker, meanings[i].name);
        if (entry && entry->refusal)
            return GTALLY_FAULT(detail, "%s", entry->refusal);
        if (is_served(checker, meanings[i].name))
            status = check_kind(checker, &meanings[i], detail);
    }
    return status;
}

static gtally_status judge(const json_t *row, const struct meaning *meaning, uint32_t *judged,
                           gtally_error *detail)
{
    double value = 0, scale = 1;
    if (gtally_known_run_value(row, meaning->name, &value) ||
        (meaning == meanings && gtally_known_run_value(row, TIMESTAMPS, &scale)))
        return GTALLY_OK;
    ++*judged;
    const double least = meaning->least * scale, most = meaning->most * scale;
    /* Shares of samples add up with rounding. */
    if (value >= least * (1 - 1e-9) && value <= most * (1 + 1e-9))
        return GTALLY_OK;
    return GTALLY_FAULT(
        detail,
        "%s of %s is %.10g, and that portable name means %.10g to %.10g there; mend "
        "its formula, or rename it",
        meaning->name, scenarios[meaning->scenario], value, least, most);
}

static gtally_status check_scenario(const gtally_plugin_checker *checker, int scenario,
                                    uint32_t *judged, gtally_error *detail)
{
    char counters[512] = "";
    size_t used = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(meanings); i++)
        if (meanings[i].scenario == scenario && is_served(checker, meanings[i].name))
            used += (size_t)snprintf(counters + used, sizeof counters - used, "%s%s%s",
                                     used ? "," : "", meanings[i].name, i ? "" : ",?" TIMESTAMPS);
    if (!used)
        return GTALLY_OK;
    json_t *result = NULL;
    gtally_status status =
        gtally_measure_known(checker, scenarios[scenario], counters, &result, detail);
    for (size_t i = 0; i < GTALLY_COUNT_OF(meanings) && status == GTALLY_OK; i++)
        if (meanings[i].scenario == scenario)
            status = judge(gtally_known_run_row(result, 0), &meanings[i], judged, detail);
    json_decref(result);
    return status;
}

gtally_status gtally_test_portable_values(gtally_plugin_checker *checker, gtally_error *detail)
{
    uint32_t judged = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(scenarios); i++) {
        const gtally_status status = check_scenario(checker, (int)i, &judged, detail);
        if (status != GTALLY_OK)
            return status;
    }
    return judged ? GTALLY_FAIL(detail, GTALLY_OK, "%u are as known work has them", judged)
                  : GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED, "none has a value here");
}
