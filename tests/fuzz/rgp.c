#include "common/rgp/file.h"
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    rgp_file file;
    if (rgp_parse(bytes, length, &file))
        return 0;
    const uint32_t intervals = file.counters.interval_count;
    for (rgp_counter counter; rgp_next_counter(&file.counters, &counter);) {
        free(strndup(counter.name.length ? (const char *)counter.name.start : "",
                     counter.name.length));
        if (intervals) {
            rgp_value(&counter, 0);
            rgp_value(&counter, intervals - 1);
        }
    }
    return 0;
}
