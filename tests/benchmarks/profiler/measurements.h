/* What the frame profiler's zones cost. Each way of doing the work takes turns with the others in
 * one process, and is judged by its median turn. */
#ifndef TESTS_BENCHMARKS_PROFILER_MEASUREMENTS_H
#define TESTS_BENCHMARKS_PROFILER_MEASUREMENTS_H

#include <gputally/abi/helpers.h>
#include <gputally/gputally.h>

void measure_cpu_zones(void);
void measure_memory(void);
void measure_gpu_zones(void);

/* It sorts them. */
double median(double *numbers, size_t count);

/* Exits unless the call succeeded. Pass it `&last_error`. */
extern gtally_error last_error;
void require(gtally_status status);

/* Exits unless the side's last frame has this many zones, each with a time. */
void require_zones(gtally_side side, uint32_t count);

#endif
