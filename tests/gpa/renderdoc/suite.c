/* Debian's RenderDoc, unmodified, fetches counters through the drop-in on the simulated AMD driver.
 * It listens on every address, so it runs only in a network namespace with nothing but loopback. */
#include "gpa/client.h"
#include "simulated/use.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define ISOLATED "unshare --map-root-user --net "
#define PYTHON "$GTALLY_TEST_WITH_RUNTIME /usr/bin/python3" /* set under a sanitizer */

/* The vertices or workgroups of each event of captured_work.c. */
enum { EVENTS = 3, MOST_WORK = 7 };
static const size_t event_work[EVENTS] = {3, 6, MOST_WORK};

static const json_t *fetch_counters(const char *generation)
{
    test_use_simulated_driver(false);
    test_use_simulated_amd(generation);
    /* RenderDoc keeps its settings in the home folder. */
    setenv("HOME", realpath(".", NULL), 1);
    test_run_ok(ISOLATED "env ENABLE_VULKAN_RENDERDOC_CAPTURE=1 captured-work \"$PWD/work\"");
    const test_output fetched =
        test_run_ok(ISOLATED "env LD_LIBRARY_PATH='%s' " PYTHON " '" TEST_SOURCE_DIR
                             "/tests/gpa/renderdoc/fetch_counters.py' work*.rdc",
                    client_library_folder());
    test_assert_no_violation(fetched.err);
    return test_parse_rows(fetched.out);
}

static double value_at(const json_t *row, size_t event)
{
    const json_t *values = json_object_get(row, "values");
    ck_assert_uint_eq(json_array_size(values), EVENTS);
    const double value = json_number_value(json_array_get(values, event));
    return json_is_true(json_object_get(row, "in_seconds")) ? value * 1e9 : value;
}

START_TEST(gets_each_events_own_vector)
{
    const char *generation = generations[_i];
    const json_t *reference = read_reference(generation, "eval");
    const json_t *vectors[MOST_WORK];
    for (size_t i = 0; i < MOST_WORK; i++)
        vectors[i] = json_array_get(reference, 2 * i);
    client_use_vectors(vectors, MOST_WORK);
    const json_t *rows = fetch_counters(generation);

    const json_t *table = read_table(TEST_SOURCE_DIR "/plugins/amd/%s/counters.tsv", generation);
    size_t count = 0;
    for (char *names = strdup(reference_counters(generation)); names;) {
        const char *name = strsep(&names, ",");
        const json_t *listed = test_row_with(table, "name", name);
        if (strcmp(test_row_text(listed, "unit"), "%") == 0) /* RenderDoc hides these */
            continue;
        const json_t *row = json_array_get(rows, count++);
        ck_assert_str_eq(test_row_text(row, "name"), name);
        ck_assert_mem_eq(test_row_text(row, "uuid_start"), test_row_text(listed, "uuid"), 8);
        for (size_t event = 0; event < EVENTS; event++) {
            const double expected =
                strtod(test_row_text(vectors[event_work[event] - 1], name), NULL);
            ck_assert_msg(fabs(value_at(row, event) - expected) <= 1e-12 * fabs(expected),
                          "%s: %.17g, not %.17g", name, value_at(row, event), expected);
        }
    }
    ck_assert_uint_eq(json_array_size(rows), count);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpa-renderdoc");
    if (access(TEST_BUILD_DIR "/tests/captured-work", X_OK) != 0) {
        test_skip("RenderDoc", "librenderdoc-dev is not installed; Debian has it only up to 12");
        return suite;
    }
    if (system(ISOLATED "true") != 0) {
        test_skip("RenderDoc",
                  "this machine refuses a network namespace: `" ISOLATED "true` fails");
        return suite;
    }
    TCase *renderdoc = test_add_case(suite, "renderdoc");
    tcase_add_loop_test(renderdoc, gets_each_events_own_vector, 0, GENERATION_COUNT);
    return suite;
}
