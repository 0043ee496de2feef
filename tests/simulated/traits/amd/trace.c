/* The .rgp file of a trace sample, laid out as AMD's driver does. Interval i of four counts i + 1
 * times what a cumulative sample would. */
#include "simulated/traits/amd/gpu.h"
#include "simulated/traits/amd/rgp_writing.h"

#include <stdlib.h>

enum { SPM_PREAMBLE_BYTES = 40, SPM_RECORD_BYTES = 20, INTERVALS = 4 };

static uint32_t value_bytes(gpa_perf_counter counter)
{
    return counter.blockType == GPA_BLOCK_SQ ? 4 : 2;
}

static void put_counters(FILE *file, uint32_t adapter, const gpa_sample_info *info, uint64_t work)
{
    const uint32_t count = info->perfCounterCount;
    const uint32_t interval = info->streamingPerfTraceSampleInterval;
    uint32_t offset = INTERVALS * sizeof(uint64_t) + count * SPM_RECORD_BYTES;
    const long start = rgp_begin_chunk(file, RGP_RAW_COUNTERS, 2);
    RGP_PUT(file, uint32_t, 0, SPM_PREAMBLE_BYTES, INTERVALS, count, SPM_RECORD_BYTES, interval);
    for (uint64_t i = 1; i <= INTERVALS; i++)
        RGP_PUT(file, uint64_t, (UINT64_C(1) << 36) + i * interval);
    for (uint32_t i = 0; i < count; i++) {
        const gpa_perf_counter counter = info->pPerfCounters[i];
        RGP_PUT(file, uint32_t, counter.blockType, counter.blockInstance, counter.eventID, offset,
                value_bytes(counter));
        offset += INTERVALS * value_bytes(counter);
    }
    for (uint32_t i = 0; i < count; i++) {
        const gpa_perf_counter counter = info->pPerfCounters[i];
        const uint64_t clamp = (UINT64_C(1) << 8 * value_bytes(counter)) - 1;
        for (uint64_t times = 1; times <= INTERVALS; times++) {
            const uint64_t value = times * sim_amd_count(adapter, info, counter, work);
            fwrite(value < clamp ? &value : &clamp, value_bytes(counter), 1, file);
        }
    }
    rgp_end_chunk(file, start);
}

void *sim_amd_trace(uint32_t adapter, const gpa_sample_info *info, uint64_t work, size_t *bytes)
{
    char *image;
    FILE *file = open_memstream(&image, bytes);
    if (!file)
        abort();
    rgp_put_header(file);
    if (info->sqThreadTraceEnable) {
        const long start = rgp_begin_chunk(file, RGP_API, 1);
        fputs(info->sqThreadTraceSuppressInstructionTokens ? "waves" : "instructions", file);
        rgp_end_chunk(file, start);
        sim_amd_put_thread_traces(file, work, false);
    }
    if (info->perfCounterCount)
        put_counters(file, adapter, info, work);
    fclose(file);
    *bytes -= (size_t)sim_setting("GTALLY_SIM_AMD_CUT_TRACE_BYTES", 0);
    return image;
}
