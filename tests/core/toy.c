#include "core/cases.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

char toy_log[1 << 14];

const char *toy_folder(void)
{
    static char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/tests/toy-plugin", test_build_dir());
    return folder;
}

static void keep_log(void *user_data, gtally_log_level level, const char *message)
{
    (void)user_data, (void)level;
    const size_t length = strlen(toy_log);
    snprintf(toy_log + length, sizeof toy_log - length, "%s\n", message);
}

gtally_context *toy_context(void)
{
    const gtally_context_params params = {sizeof params, .log = keep_log,
                                          .plugin_path = toy_folder()};
    gtally_context *context;
    ck_assert_int_eq(gtally_context_create(&params, &context, NULL), GTALLY_OK);
    return context;
}

gtally_plan *toy_try_plan(const char *ini, const char *counters, const char *sets,
                          gtally_error *error)
{
    const gtally_plan_params params = {sizeof params, .counters = counters, .sets = sets};
    gtally_context *context = toy_context();
    gtally_adapter *adapter = NULL;
    gtally_definitions *definitions = NULL;
    gtally_catalog *catalog = NULL;
    gtally_plan *plan = NULL;
    if (ini)
        test_write_file("own.ini", ini);
    if (gtally_adapter_open_target(context, "toychip", &adapter, error) == GTALLY_OK &&
        gtally_definitions_create(&definitions, error) == GTALLY_OK &&
        (!ini || gtally_definitions_load(definitions, "own.ini", error) == GTALLY_OK) &&
        gtally_catalog_create(adapter, definitions, &catalog, error) == GTALLY_OK)
        gtally_plan_create(catalog, &params, &plan, error);
    gtally_catalog_destroy(catalog);
    gtally_definitions_destroy(definitions);
    gtally_adapter_close(adapter);
    gtally_context_destroy(context);
    return plan;
}

static gtally_plan *make_plan(const char *ini, const char *counters, const char *sets)
{
    gtally_error error = {""};
    gtally_plan *plan = toy_try_plan(ini, counters, sets, &error);
    ck_assert_msg(plan, "%s", error.message);
    return plan;
}

const char *toy_refusal(const char *ini, const char *counters, const char *sets)
{
    gtally_error error = {""};
    ck_assert_ptr_null(toy_try_plan(ini, counters, sets, &error));
    return strdup(error.message);
}

const char *toy_selection(const char *ini, const char *counters, const char *sets)
{
    const gtally_plan *plan = make_plan(ini, counters, sets);
    char *names;
    size_t length;
    FILE *out = open_memstream(&names, &length);
    for (uint32_t i = 0; i < gtally_plan_counter_count(plan); i++)
        fprintf(out, "%s%s", i ? " " : "", gtally_plan_counter(plan, i)->name);
    fclose(out);
    return names;
}

gtally_value toy_value(const char *ini, const char *counter)
{
    const gtally_plan *plan = make_plan(ini, counter, NULL);
    ck_assert_uint_eq(gtally_plan_counter_count(plan), 1);
    double *row = calloc(gtally_plan_column_count(plan) + 1, sizeof *row);
    const gtally_column *column;
    for (uint32_t i = 0; (column = gtally_plan_column(plan, i)); i++)
        row[i] = 10 * (column->event + 1) + column->instance;
    gtally_evaluator *evaluator;
    ck_assert_int_eq(gtally_evaluator_create(plan, &evaluator, NULL), GTALLY_OK);
    gtally_value value;
    gtally_evaluate(evaluator, row, NULL, &value);
    return value;
}
