/* Reading GPUPerfAPI's tables and results from vectors/. A failure here fails the test. */
#ifndef TESTS_AMD_REFERENCE_H
#define TESTS_AMD_REFERENCE_H

#include "support/rows.h"
#include "support/suite.h"

enum { GENERATION_COUNT = 5 };
extern const char *const generations[GENERATION_COUNT];

/* A tab-separated file with a header, as an array with an object of texts for each row. */
json_t *read_table(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* vectors/GENERATION/NAME.tsv. */
json_t *read_reference(const char *generation, const char *name);
json_t *read_reference_devices(void);

/* In decimal, or hexadecimal with 0x. 0 for "-". */
long cell_number(const json_t *row, const char *column);

/* The names of all of GPUPerfAPI's counters, separated by commas. */
const char *reference_counters(const char *generation);

/* What a row of eval.tsv takes one raw counter to be. `block` is a row of blocks.tsv. */
uint64_t vector_raw_value(const json_t *vector, const json_t *block, long instance, long event);

/* Whether a row of `stat` or `derive` gives a counter this quality flag. */
bool has_quality(const json_t *row, const char *counter, const char *flag);

#endif
