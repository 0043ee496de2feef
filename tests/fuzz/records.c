/* The layer's records, through to the rows of a report. It writes in the current folder. */
#include "fuzz/harness.h"
#include "report/report.h"

#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    mkdir("folder", S_IRWXU);
    FILE *file = fopen("folder/input" GTALLY_RECORDS_SUFFIX, "w");
    REQUIRE(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
    gtally_run *run = NULL;
    gtally_error error;
    if (gtally_run_open("folder", &run, &error) != GTALLY_OK)
        return 0;
    FILE *out = fopen("/dev/null", "w");
    const gtally_query query = {.by = (gtally_grouping)(length / 8 % (GTALLY_BY_EVENT + 1))};
    gtally_report_print(run, &query, GTALLY_FORMAT_JSON, out, &error);
    fclose(out);
    gtally_run_close(run);
    return 0;
}
