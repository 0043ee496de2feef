/* What the libFuzzer harnesses here share. Each file beside this one feeds one parser. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include <gputally/plan.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* The path of a file that holds these bytes until the next call. */
const char *fuzz_file(const void *bytes, size_t length);

/* Writes a file, and makes its folder if that alone is missing. */
void fuzz_write(const char *path, const void *bytes, size_t length);

/* The chip of tests/core/toy_plugin.c. It is opened once. */
gtally_adapter *fuzz_toy_chip(void);

/* Evaluates a plan, and requires that every number is finite. */
void fuzz_evaluate(const gtally_plan *plan);

/* Loads an INI file, then plans and evaluates its last set or else all counters. */
void fuzz_definitions(const char *path);

#endif
