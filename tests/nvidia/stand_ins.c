#include "nvidia/stand_ins.h"

#include "simulated/use.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

char *stand_in_path(const char *name)
{
    char *path;
    ck_assert_int_gt(asprintf(&path, "%s/tests/nvidia-stand-ins/%s", test_build_dir(), name), 0);
    return path;
}

void use_stand_ins(void)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_VENDOR_ID", "0x10de", 1);
    setenv("GTALLY_SIM_DRIVER_ID", "4", 1);
    setenv("LD_LIBRARY_PATH", stand_in_path(""), 1);
    setenv("GPUTALLY_CUPTI", stand_in_path("libcupti.so.1"), 1);
    char *path;
    ck_assert_int_gt(asprintf(&path, "%s:%s", stand_in_path(""), getenv("PATH")), 0);
    setenv("PATH", path, 1);
}
