/* The simulated GPU's clock, for other traits. */
#ifndef TESTS_SIMULATED_TRAITS_CLOCK_H
#define TESTS_SIMULATED_TRAITS_CLOCK_H

#include <stdint.h>

/* What it reads at a time of CLOCK_MONOTONIC, after so many dispatches. */
uint64_t sim_ticks_at(uint64_t host_ns, uint64_t dispatches);

#endif
