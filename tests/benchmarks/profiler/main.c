/* bench-profiler cpu | gpu | memory */
#include "benchmarks/profiler/measurements.h"

#include <stdio.h>
#include <stdlib.h>

gtally_error last_error;

void require(gtally_status status)
{
    if (status == GTALLY_OK)
        return;
    fprintf(stderr, "status %d: %s\n", status, last_error.message);
    exit(EXIT_FAILURE);
}

void require_zones(gtally_side side, uint32_t count)
{
    static gtally_frame *frame;
    require(gtally_profiler_read_frame(side, &frame, &last_error));
    const gtally_frame_info *info = gtally_frame_describe(frame);
    if (info->zone_count == count && !info->total_ns.missing)
        return;
    fprintf(stderr, "a frame has %u zones of %u, or lacks times\n", info->zone_count, count);
    exit(EXIT_FAILURE);
}

static int compare(const void *left, const void *right)
{
    const double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

double median(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare);
    return numbers[count / 2];
}

int main(int argc, char **argv)
{
    const char *word = argc == 2 ? argv[1] : "";
    if (strcmp(word, "cpu") == 0) {
        measure_cpu_zones();
    } else if (strcmp(word, "gpu") == 0) {
        measure_gpu_zones();
    } else if (strcmp(word, "memory") == 0) {
        measure_memory();
    } else {
        fprintf(stderr, "usage: bench-profiler cpu | gpu | memory\n");
        return 2;
    }
    return 0;
}
