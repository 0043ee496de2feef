#ifndef TESTS_NVIDIA_CUDA_CASES_H
#define TESTS_NVIDIA_CUDA_CASES_H

#include "nvidia/stand_ins.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdlib.h>

/* A case whose tests run on the stand-ins, with no Vulkan driver. */
TCase *add_cuda_case(Suite *suite, const char *name);

void add_event_tests(Suite *suite);
void add_name_tests(Suite *suite);
void add_label_tests(Suite *suite);
void add_isolation_tests(Suite *suite);
void add_mishap_tests(Suite *suite);

#endif
