#include "fuzz/harness.h"

#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char *fuzz_file(const void *bytes, size_t length)
{
    static int file = -1;
    static char path[32];
    if (file < 0) {
        file = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, bytes, length, 0) == (ssize_t)length);
    return path;
}

void fuzz_write(const char *path, const void *bytes, size_t length)
{
    char *copy = strdup(path);
    mkdir(dirname(copy), S_IRWXU);
    free(copy);
    FILE *file = fopen(path, "w");
    REQUIRE(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

gtally_adapter *fuzz_toy_chip(void)
{
    static const gtally_context_params params = {sizeof params,
                                                 .plugin_path = TEST_BUILD_DIR "/tests/toy-plugin"};
    static gtally_context *context;
    static gtally_adapter *adapter;
    if (!adapter)
        REQUIRE(gtally_context_create(&params, &context, NULL) == GTALLY_OK &&
                gtally_adapter_open_target(context, "toychip", &adapter, NULL) == GTALLY_OK);
    return adapter;
}

void fuzz_evaluate(const gtally_plan *plan)
{
    double *row = calloc(gtally_plan_column_count(plan) + 1, sizeof *row);
    gtally_value *values = calloc(gtally_plan_counter_count(plan) + 1, sizeof *values);
    gtally_evaluator *evaluator;
    REQUIRE(gtally_evaluator_create(plan, &evaluator, NULL) == GTALLY_OK);
    for (uint32_t i = 0; i < gtally_plan_column_count(plan); i++)
        row[i] = i;
    gtally_evaluate(evaluator, row, NULL, values);
    for (uint32_t i = 0; i < gtally_plan_counter_count(plan); i++)
        REQUIRE(isfinite(values[i].number));
    gtally_evaluator_destroy(evaluator);
    free(values);
    free(row);
}

static uint32_t count_sets(const gtally_definitions *definitions)
{
    uint32_t count = 0;
    while (gtally_definitions_set(definitions, count))
        count++;
    return count;
}

void fuzz_definitions(const char *path)
{
    gtally_definitions *definitions;
    gtally_catalog *catalog = NULL;
    gtally_plan *plan = NULL;
    gtally_error error = {""};
    REQUIRE(gtally_definitions_create(&definitions, NULL) == GTALLY_OK);
    const uint32_t shipped = count_sets(definitions);
    gtally_status status = gtally_definitions_load(definitions, path, &error);
    if (status == GTALLY_OK)
        status = gtally_catalog_create(fuzz_toy_chip(), definitions, &catalog, &error);
    gtally_plan_params params = {sizeof params, .counters = "all"};
    if (count_sets(definitions) > shipped)
        params.sets = gtally_definitions_set(definitions, count_sets(definitions) - 1)->name;
    if (status == GTALLY_OK)
        status = gtally_plan_create(catalog, &params, &plan, &error);
    REQUIRE(status == GTALLY_OK || error.message[0]);
    if (status == GTALLY_OK)
        fuzz_evaluate(plan);
    gtally_plan_destroy(plan);
    gtally_catalog_destroy(catalog);
    gtally_definitions_destroy(definitions);
}
