/* The .rgp file of a trace sample, laid out as AMD's driver does. The thread trace's tokens are
 * filler. Interval i of four counts i + 1 times what a cumulative sample would. */
#include "simulated/traits/amd/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FILE_HEADER_WORDS = 14,
    CHUNK_HEADER_BYTES = 16,
    SQTT_DATA_CHUNK = 2,
    SPM_CHUNK = 8,
    SPM_PREAMBLE_BYTES = 40,
    SPM_RECORD_BYTES = 20,
    INTERVALS = 4
};

static void put(FILE *file, uint64_t value, size_t bytes)
{
    fwrite(&value, bytes, 1, file);
}

static void put_words(FILE *file, const uint32_t *words, size_t count)
{
    fwrite(words, sizeof *words, count, file);
}

static void put_chunk_header(FILE *file, uint32_t type, uint32_t major, uint32_t bytes)
{
    put_words(file, (uint32_t[]){type, major << 16, bytes, 0}, 4);
}

static uint32_t value_bytes(gpa_counter counter)
{
    return counter.blockType == GPA_BLOCK_SQ ? 4 : 2;
}

static void put_counters(FILE *file, uint32_t adapter, const gpa_sample_info *info, uint64_t work)
{
    const uint32_t count = info->perfCounterCount;
    const uint32_t interval = info->streamingPerfTraceSampleInterval;
    uint32_t offset = INTERVALS * sizeof(uint64_t) + count * SPM_RECORD_BYTES;
    uint32_t end = offset;
    for (uint32_t i = 0; i < count; i++)
        end += INTERVALS * value_bytes(info->pPerfCounters[i]);
    put_chunk_header(file, SPM_CHUNK, 2, SPM_PREAMBLE_BYTES + end);
    put_words(file,
              (uint32_t[]){0, SPM_PREAMBLE_BYTES, INTERVALS, count, SPM_RECORD_BYTES, interval}, 6);
    for (uint64_t i = 1; i <= INTERVALS; i++)
        put(file, (UINT64_C(1) << 36) + i * interval, sizeof(uint64_t));
    for (uint32_t i = 0; i < count; i++) {
        const gpa_counter counter = info->pPerfCounters[i];
        put_words(file,
                  (uint32_t[]){counter.blockType, counter.blockInstance, counter.eventID, offset,
                               value_bytes(counter)},
                  5);
        offset += INTERVALS * value_bytes(counter);
    }
    for (uint32_t i = 0; i < count; i++) {
        const gpa_counter counter = info->pPerfCounters[i];
        const uint64_t clamp = (UINT64_C(1) << 8 * value_bytes(counter)) - 1;
        for (uint64_t times = 1; times <= INTERVALS; times++) {
            const uint64_t value = times * sim_amd_count(adapter, info, counter, work);
            put(file, value < clamp ? value : clamp, value_bytes(counter));
        }
    }
}

void *sim_amd_trace(uint32_t adapter, const gpa_sample_info *info, uint64_t work, size_t *bytes)
{
    char *image;
    FILE *file = open_memstream(&image, bytes);
    if (!file)
        abort();
    const uint32_t header[FILE_HEADER_WORDS] = {0x50303042, 1, 6, 0, sizeof header};
    put_words(file, header, FILE_HEADER_WORDS);
    if (info->sqThreadTraceEnable) {
        const char *tokens =
            info->sqThreadTraceSuppressInstructionTokens ? "waves" : "instructions";
        put_chunk_header(file, SQTT_DATA_CHUNK, 1, CHUNK_HEADER_BYTES + (uint32_t)strlen(tokens));
        fputs(tokens, file);
    }
    if (info->perfCounterCount)
        put_counters(file, adapter, info, work);
    fclose(file);
    *bytes -= (size_t)sim_setting("GTALLY_SIM_AMD_CUT_TRACE_BYTES", 0);
    return image;
}
