/* Every value that GPUPerfAPI gave: from raw values, and from a program under the layer. */
#include "amd/reference.h"
#include "simulated/use.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CASE_COLUMNS = 4, DEVICES_PER_GENERATION = 2 };

static void assert_case(const json_t *expected, const json_t *row)
{
    size_t column = 0;
    const char *counter;
    const json_t *cell;
    json_object_foreach ((json_t *)expected, counter, cell) {
        if (column++ < CASE_COLUMNS)
            continue;
        const double wanted = strtod(json_string_value(cell), NULL);
        const double got = test_row_value(row, counter);
        if (fabs(got - wanted) > 1e-12 * fabs(wanted))
            ck_abort_msg("seed %s: %s is %.17g, and GPUPerfAPI has %.17g",
                         test_row_text(expected, "seed"), counter, got, wanted);
    }
    ck_assert_uint_gt(column, 100);
}

static void write_raw_values(const json_t *vector, const json_t *blocks, const json_t *events)
{
    FILE *file = fopen("raw.csv", "w");
    ck_assert_ptr_nonnull(file);
    size_t index;
    const json_t *row;
    json_array_foreach (events, index, row) {
        const char *name = test_row_text(row, "block");
        const json_t *block = test_row_with(blocks, "block", name);
        for (char *rest = (char *)test_row_text(row, "event_ids"); *rest;) {
            const long event = strtol(rest, &rest, 10);
            for (long i = 0, count = cell_number(block, "instances"); i < count; i++)
                fprintf(file, "%s,%ld,%ld,%ju\n", name, i, event,
                        (uintmax_t)vector_raw_value(vector, block, i, event));
        }
    }
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(derive_gives_every_value)
{
    const json_t *vectors = read_reference(generations[_i], "eval");
    const json_t *blocks = read_reference(generations[_i], "blocks");
    const json_t *events = read_reference(generations[_i], "events");
    size_t index;
    const json_t *vector;
    json_array_foreach (vectors, index, vector) {
        write_raw_values(vector, blocks, events);
        const test_output derived =
            test_run_ok("gputally derive --target %s:%s -c all --format json raw.csv",
                        test_row_text(vector, "device_id"), test_row_text(vector, "revision"));
        assert_case(vector, test_parse_json(derived.out));
    }
}
END_TEST

/* A generation's vectors are for one device, and then for another. */
static json_t *vectors_of_device(const char *generation, bool is_second)
{
    const json_t *all = read_reference(generation, "eval");
    json_t *first =
        test_rows_with(all, "device_id", test_row_text(json_array_get(all, 0), "device_id"));
    json_t *second =
        test_rows_with(all, "device_id",
                       test_row_text(json_array_get(all, json_array_size(all) - 1), "device_id"));
    ck_assert_uint_eq(json_array_size(first) + json_array_size(second), json_array_size(all));
    return is_second ? second : first;
}

static void simulate_vectors(const char *generation, const json_t *vectors)
{
    const char *id = test_row_text(json_array_get(vectors, 0), "device_id");
    const char *revision = test_row_text(json_array_get(vectors, 0), "revision");
    const json_t *device = test_row_with(test_rows_with(read_reference_devices(), "device_id", id),
                                         "revision", revision);
    test_use_simulated_driver(false);
    test_use_simulated_amd(generation);
    setenv("GTALLY_SIM_DEVICE_ID", id, 1);
    setenv("GTALLY_SIM_AMD_REVISION", revision, 1);
    setenv("GTALLY_SIM_AMD_COMPUTE_UNITS", test_row_text(device, "num_cus"), 1);

    char list[1024] = "";
    size_t index;
    const json_t *vector;
    json_array_foreach (vectors, index, vector)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s:%s ",
                 test_row_text(vector, "mode"), test_row_text(vector, "seed"));
    setenv("GTALLY_SIM_AMD_VALUES", list, 1);
}

/* The program's nth dispatch has n workgroups, and so reads the nth vector. */
START_TEST(a_program_under_the_layer_gives_every_value)
{
    const char *generation = generations[_i / DEVICES_PER_GENERATION];
    const json_t *vectors = vectors_of_device(generation, _i % DEVICES_PER_GENERATION);
    simulate_vectors(generation, vectors);
    test_output printed;
    const json_t *rows = test_stat_rows(&printed, "--by event -c %s -- known-work frames count=%zu",
                                        reference_counters(generation), json_array_size(vectors));
    test_assert_no_violation(printed.err);
    ck_assert_uint_eq(json_array_size(rows), json_array_size(vectors));
    for (size_t i = 0; i < json_array_size(rows); i++)
        assert_case(json_array_get(vectors, i), json_array_get(rows, i));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("amd-values");
    tcase_add_loop_test(test_add_case(suite, "derive"), derive_gives_every_value, 0,
                        GENERATION_COUNT);
    tcase_add_loop_test(test_add_case(suite, "layer"), a_program_under_the_layer_gives_every_value,
                        0, GENERATION_COUNT * DEVICES_PER_GENERATION);
    return suite;
}
