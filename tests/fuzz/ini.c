#include "compare/check/limits.h"
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *path = fuzz_file(bytes, length);
    fuzz_definitions(path);
    gtally_limits limits = {0};
    gtally_error error = {""};
    REQUIRE(gtally_limits_load(&limits, path, &error) == GTALLY_OK || error.message[0]);
    gtally_limits_release(&limits);
    return 0;
}
