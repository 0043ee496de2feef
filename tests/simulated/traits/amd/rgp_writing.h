/* Writing the container of an .rgp file, to a stream that can seek. */
#ifndef TESTS_SIMULATED_TRAITS_AMD_RGP_WRITING_H
#define TESTS_SIMULATED_TRAITS_AMD_RGP_WRITING_H

#include <stdint.h>
#include <stdio.h>

enum {
    RGP_CHIP = 0,
    RGP_THREAD_TRACE = 2,
    RGP_API = 3,
    RGP_QUEUE_TIMINGS = 5,
    RGP_CALIBRATION = 6,
    RGP_RAW_COUNTERS = 8,
    RGP_DERIVED_COUNTERS = 128
};

#define RGP_PUT(file, type, ...) \
    fwrite((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), 1, file)

static inline void rgp_put_header(FILE *file)
{
    const uint32_t header[14] = {0x50303042, 1, 6, 0, sizeof header};
    fwrite(header, sizeof header, 1, file);
}

/* Gives what rgp_end_chunk takes. */
static inline long rgp_begin_chunk(FILE *file, uint32_t type, uint32_t major)
{
    const long start = ftell(file);
    RGP_PUT(file, uint32_t, type, major << 16, 0, 0);
    return start;
}

static inline void rgp_end_chunk(FILE *file, long start)
{
    const long end = ftell(file);
    fseek(file, start + 8, SEEK_SET);
    RGP_PUT(file, uint32_t, (uint32_t)(end - start));
    fseek(file, end, SEEK_SET);
}

#endif
