#include "probes/gpu_metrics.h"

#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    double values[MAX_READINGS];
    gtally_error error = {""};
    REQUIRE(gpu_metrics_decode(bytes, length, values, &error) == GTALLY_OK || error.message[0]);
    return 0;
}
