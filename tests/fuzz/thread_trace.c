/* A shader engine's thread trace, as each generation's, alone and beside its own first half. */
#include "common/sqtt/timeline.h"
#include "fuzz/harness.h"

static void decode(const sqtt_format *format, sqtt_params params, const uint8_t *bytes,
                   size_t length)
{
    enum { MOST_IN_FLIGHT = 2 << (SQTT_MOST_SIMD_BITS + SQTT_SLOT_BITS) };
    static sqtt_timeline timeline;
    sqtt_timeline_begin(&timeline, format, params);
    sqtt_timeline_add_engine(&timeline, bytes, length);
    if (params.is_marked)
        sqtt_timeline_add_engine(&timeline, bytes, length / 2);
    sqtt_timeline_finish(&timeline, length);
    uint64_t reached = 0;
    uint64_t waves = 0;
    uint32_t count = 0;
    bool has_gap = false;
    for (sqtt_interval interval; sqtt_timeline_next(&timeline, &interval); reached = interval.end) {
        REQUIRE(interval.start == reached && interval.end > reached &&
                ++count <= SQTT_MOST_INTERVALS);
        REQUIRE(interval.wave_clocks <= MOST_IN_FLIGHT * (interval.end - interval.start));
        waves += interval.waves_started;
        has_gap |= interval.is_gap;
    }
    REQUIRE(count && reached == timeline.clocks && has_gap == timeline.has_gap &&
            waves <= length / 2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static sqtt_format formats[2];
    if (!formats->version)
        REQUIRE(sqtt_format_load("gfx11", &formats[0]) && sqtt_format_load("gfx12", &formats[1]));
    for (int i = 0; i < 4; i++)
        decode(&formats[i / 2], (sqtt_params){.is_marked = i % 2}, bytes, length);
    return 0;
}
