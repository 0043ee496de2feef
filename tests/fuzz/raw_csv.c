#include "derive/raw_csv.h"

#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const gtally_plan_params params = {sizeof params, .counters = "all"};
    static gtally_catalog *catalog;
    static gtally_plan *plan;
    if (!plan)
        REQUIRE(gtally_catalog_create(fuzz_toy_chip(), NULL, &catalog, NULL) == GTALLY_OK &&
                gtally_plan_create(catalog, &params, &plan, NULL) == GTALLY_OK);
    double *row = calloc(gtally_plan_column_count(plan), sizeof *row);
    FILE *file = fmemopen((void *)bytes, length, "r");
    gtally_error error = {""};
    REQUIRE(gtally_read_raw_csv(file, "raw.csv", catalog, plan, row, &error) == GTALLY_OK ||
            error.message[0]);
    fclose(file);
    free(row);
    return 0;
}
