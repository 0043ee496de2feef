/* GPUPerfAPI's test vectors, from the stand-in's registers to a program's values. */
#include "direct/use.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CASE_COLUMNS = 4 };

/* The largest chip of each generation. The vectors give a value to instances that it lacks, as
 * GPUPerfAPI's tables have more of those than PAL does. */
static const struct generation {
    int chip;
    const char *short_block, *unreached;
} largest[GENERATION_COUNT] = {
    {VEGA10, NULL, " LocalVidMemBytes PcieBytes "},
    {NAVI10, "GL2C", ""},
    {NAVI21, NULL, ""},
    {NAVI31, NULL, ""},
    {NAVI48, "PA_SC", ""},
};

static const struct generation *generation;
static const radv_chip *chip;

static bool is_among(const char *names, const char *name)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(names, word);
}

/* For the stand-in, or as the input of `derive`. */
static void write_raw_values(FILE *file, const json_t *vector, bool is_for_derive)
{
    static const json_t *blocks, *events;
    if (!blocks) {
        blocks = read_reference(chip->generation, "blocks");
        events = read_reference(chip->generation, "events");
    }
    size_t index;
    const json_t *row;
    json_array_foreach (events, index, row) {
        const char *name = test_row_text(row, "block");
        const json_t *block = test_row_with(blocks, "block", name);
        const bool is_short = generation->short_block && strcmp(name, generation->short_block) == 0;
        if (!is_for_derive && (strcmp(test_row_text(block, "class"), "timestamp") == 0 ||
                               (generation->chip == VEGA10 && strcmp(name, "GCEA") == 0)))
            continue;
        for (char *rest = (char *)test_row_text(row, "event_ids"); *rest;) {
            const long event = strtol(rest, &rest, 10);
            for (long i = 0, count = cell_number(block, "instances"); i < count; i++) {
                const bool is_absent = is_short && known_rate(chip, name, 0, (uint32_t)i) == 0;
                const uintmax_t value = is_absent ? 0 : vector_raw_value(vector, block, i, event);
                if (is_for_derive)
                    fprintf(file, "%s,%ld,%ld,%ju\n", name, i, event, value);
                else if (value)
                    fprintf(file, "%s %ld %ld %ju\n", name, event, i, value);
            }
        }
    }
}

/* The program's nth dispatch has n workgroups. */
static void use_vectors(const json_t *vectors)
{
    char *text;
    size_t length, index;
    FILE *file = open_memstream(&text, &length);
    const json_t *vector;
    json_array_foreach (vectors, index, vector) {
        fprintf(file, "dispatch %zu 4096\n", index + 1);
        write_raw_values(file, vector, false);
    }
    fclose(file);
    use_counts(text);
    free(text);
}

static const json_t *derive_for_chip(const json_t *vector)
{
    FILE *file = fopen("raw.csv", "w");
    ck_assert_ptr_nonnull(file);
    write_raw_values(file, vector, true);
    ck_assert_int_eq(fclose(file), 0);
    return test_parse_json(
        test_run_ok("gputally derive --target %s -c all --format json raw.csv", chip->target).out);
}

static bool is_near(double got, double wanted)
{
    return fabs(got - wanted) <= 1e-12 * fabs(wanted);
}

static bool is_of_this_size(const json_t *vector)
{
    const json_t *device = test_row_with(
        test_rows_with(read_reference_devices(), "device_id", test_row_text(vector, "device_id")),
        "revision", test_row_text(vector, "revision"));
    return cell_number(device, "num_cus") == (long)chip->engines * chip->arrays * chip->units;
}

/* Whether the vector's result is for a GPU that the stand-in cannot be. */
static bool is_for_other_gpu(const json_t *counters, const char *name, bool has_this_size)
{
    const char *formula = test_row_text(test_row_with(counters, "name", name), "formula");
    return (generation->short_block && strstr(formula, generation->short_block)) ||
           (!has_this_size && (strstr(formula, "num_") || strstr(formula, "lds_bytes")));
}

/* Where the result is for another GPU, the same raw values must give what `derive` does for this
 * one, which amd-values holds to every vector. Times are the stand-in's own, so a stage's time is
 * compared as a share of the whole. */
static void assert_vector(const json_t *vector, const json_t *row, const json_t *counters)
{
    const bool has_this_size = is_of_this_size(vector);
    const json_t *derived = NULL;
    size_t column = 0;
    const char *name;
    const json_t *cell;
    json_object_foreach ((json_t *)vector, name, cell) {
        if (column++ < CASE_COLUMNS || is_among(" GPUTime ExecutionDuration ", name))
            continue;
        if (is_among(" ExecutionStart ExecutionEnd ", name) ||
            is_among(generation->unreached, name)) {
            ck_assert_str_eq(test_row_missing(row, name), "unsupported");
            continue;
        }
        double wanted = strtod(json_string_value(cell), NULL);
        if (is_for_other_gpu(counters, name, has_this_size)) {
            derived = derived ? derived : derive_for_chip(vector);
            wanted = test_row_value(derived, name);
        }
        double got = test_row_value(row, name);
        if (strstr(test_row_text(test_row_with(counters, "name", name), "formula"), "GPUTime"))
            got *= strtod(test_row_text(vector, "GPUTime"), NULL) / test_row_value(row, "GPUTime");
        if (!is_near(got, wanted))
            ck_abort_msg("seed %s: %s is %.17g, not %.17g", test_row_text(vector, "seed"), name,
                         got, wanted);
    }
    ck_assert_uint_gt(column, 100);
}

static size_t count_passes(const char *command, const char *target)
{
    const json_t *plan = test_parse_json(test_run_ok("%s %s --format json -c %s", command, target,
                                                     reference_counters(chip->generation))
                                             .out);
    return json_array_size(json_object_get(plan, "passes"));
}

START_TEST(a_program_gives_every_value_in_no_more_passes_than_on_amds_driver)
{
    generation = &largest[_i];
    chip = use_direct(generation->chip);
    unsetenv("GTALLY_STAND_IN_LOG");
    ck_assert_uint_le(count_passes("with-radv gputally plan", ""),
                      count_passes("gputally plan --target", chip->target));

    const json_t *vectors = read_reference(chip->generation, "eval");
    const json_t *counters =
        read_table(TEST_SOURCE_DIR "/plugins/amd/%s/counters.tsv", chip->generation);
    use_vectors(vectors);
    const json_t *rows = stat_rows("--by event -c %s -- with-radv known-work frames count=%zu",
                                   reference_counters(chip->generation), json_array_size(vectors));
    ck_assert_uint_eq(json_array_size(rows), json_array_size(vectors));
    for (size_t i = 0; i < json_array_size(rows); i++)
        assert_vector(json_array_get(vectors, i), json_array_get(rows, i), counters);
}
END_TEST

void add_vector_tests(Suite *suite)
{
    tcase_add_loop_test(test_add_case(suite, "vectors"),
                        a_program_gives_every_value_in_no_more_passes_than_on_amds_driver, 0,
                        GENERATION_COUNT);
}
