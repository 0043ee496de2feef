/* The decoder of gpu_metrics on seeded random tables, each against a page that may not be read. */
#include "probes/gpu_metrics.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <stdlib.h>

enum { ROUNDS = 200000, MAX_BYTES = 300 };

START_TEST(any_bytes_give_values_or_an_error)
{
    unsigned seed = 1;
    uint8_t noise[MAX_BYTES];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)rand_r(&seed);
    int decoded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const size_t length = (size_t)rand_r(&seed) % MAX_BYTES;
        const size_t declared = round % 2 ? length : (size_t)rand_r(&seed) % 1000;
        memcpy(noise, (uint8_t[]){declared, declared >> 8, rand_r(&seed) % 5, rand_r(&seed) % 7},
               4);
        double values[MAX_READINGS];
        gtally_error error = {""};
        const gtally_status status =
            gpu_metrics_decode(test_guarded_copy(noise, length), length, values, &error);
        if (status != GTALLY_OK && !error.message[0])
            ck_abort_msg("round %d failed with no message", round);
        if (status == GTALLY_OK && (gtally_raw_reason(values[0]) || values[0] < 0))
            ck_abort_msg("round %d has no temperature", round);
        decoded += status == GTALLY_OK;
    }
    ck_assert_int_gt(decoded, ROUNDS / 20);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpu-metrics");
    tcase_add_test(test_add_case(suite, "fuzz"), any_bytes_give_values_or_an_error);
    return suite;
}
