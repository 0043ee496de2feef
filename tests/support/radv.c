#include "support/radv.h"

#include "support/suite.h"

#include <stdlib.h>

#define NEW_MESA_VARIABLE "GTALLY_TEST_NEW_MESA"

bool test_has_radv(const char *tests)
{
    if (getenv(NEW_MESA_VARIABLE))
        return true;
    test_skip(tests, NEW_MESA_VARIABLE " does not name a folder from setup/unpack-mesa.sh");
    return false;
}

void test_use_radv_chip(const char *chip)
{
    setenv("AMDGPU_GPU_ID", chip, 1);
}
