/* The layer's records, through to the rows of a report. It writes in the current folder. */
#include "fuzz/harness.h"
#include "report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    fuzz_write("folder/input" GTALLY_RECORDS_SUFFIX, bytes, length);
    gtally_run *run = NULL;
    gtally_error error;
    if (gtally_run_open("folder", &run, &error) != GTALLY_OK)
        return 0;
    FILE *out = fopen("/dev/null", "w");
    const gtally_report_params rows = {.query.by =
                                           (gtally_grouping)(length / 8 % (GTALLY_BY_EVENT + 1))};
    gtally_report_print(run, &rows, GTALLY_FORMAT_JSON, out, &error);
    fclose(out);
    gtally_run_close(run);
    return 0;
}
