/* The command processor: it runs PM4 packets, through calls and chains. */
#ifndef TESTS_STAND_IN_PACKETS_H
#define TESTS_STAND_IN_PACKETS_H

#include <stdbool.h>
#include <stdint.h>

/* Runs a submitted buffer to its end, on that ring of the graphics or the compute engine. */
void packets_run(bool is_compute, uint32_t ring, uint64_t address, uint32_t words);

#endif
