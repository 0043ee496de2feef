/* The blocks of a GFXReconstruct capture. */
#include "fuzz/harness.h"
#include "launch/capture/capture_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *path = fuzz_file(bytes, length);
    gtally_capture_file capture;
    gtally_error error = {""};
    gtally_status status = gtally_capture_file_read(path, &capture, &error);
    REQUIRE(status != GTALLY_OK || capture.whole_bytes <= length);
    if (status == GTALLY_OK)
        status = gtally_capture_file_check(&capture, path, &error);
    REQUIRE(status == GTALLY_OK || error.message[0]);
    gtally_capture_file_release(&capture);
    return 0;
}
