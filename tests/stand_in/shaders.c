#include "stand_in/shaders.h"

#include "stand_in/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_REGISTER = 0xb800,
    COMPUTE_NUM_THREAD_X = 0xb81c,
    COMPUTE_PGM_LO = 0xb830,
    COMPUTE_PGM_RSRC1 = 0xb848,
    COMPUTE_PGM_RSRC2 = 0xb84c,
    COMPUTE_USER_DATA_0 = 0xb900,
    MAX_USER_DATA = 16,
    REGISTER_END = COMPUTE_USER_DATA_0 + 4 * MAX_USER_DATA
};

static uint32_t registers[(REGISTER_END - FIRST_REGISTER) / 4];

static uint32_t value_at(uint32_t address)
{
    return registers[(address - FIRST_REGISTER) / 4];
}

void shaders_write(uint32_t address, uint32_t value)
{
    if (address >= FIRST_REGISTER && address < REGISTER_END)
        registers[(address - FIRST_REGISTER) / 4] = value;
}

void shaders_log_dispatch(uint64_t groups)
{
    if (!getenv("GTALLY_STAND_IN_SHADERS"))
        return;
    char data[MAX_USER_DATA * sizeof " 12345678"] = "";
    const uint32_t used = value_at(COMPUTE_PGM_RSRC2) >> 1 & 0x1f;
    for (uint32_t i = 0; i < used && i < MAX_USER_DATA; i++)
        sprintf(data + strlen(data), " %x", value_at(COMPUTE_USER_DATA_0 + 4 * i));
    log_step("shader %" PRIu64 " %x %x %x %x%s", groups, value_at(COMPUTE_PGM_LO),
             value_at(COMPUTE_PGM_RSRC1), value_at(COMPUTE_PGM_RSRC2),
             value_at(COMPUTE_NUM_THREAD_X), data);
}
