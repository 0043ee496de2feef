/* The registers that say which compute shader a dispatch runs, and with what data. They are only
 * logged. */
#ifndef TESTS_STAND_IN_SHADERS_H
#define TESTS_STAND_IN_SHADERS_H

#include <stdint.h>

/* It ignores any other register. */
void shaders_write(uint32_t address, uint32_t value);

/* Does nothing unless GTALLY_STAND_IN_SHADERS is set. */
void shaders_log_dispatch(uint64_t groups);

#endif
