#include "layer/known_answers.h"

#include <stdlib.h>

void add_on_each_driver(Suite *suite, const char *name, const TTest *test, int variants)
{
    tcase_add_loop_test(test_add_case(suite, name), test, 0, variants * test_driver_count());
}

int start_variant(int loop_index, int variants)
{
    test_use_driver(loop_index / variants);
    test_use_validation();
    return loop_index % variants;
}

json_t *measure(const char *options, const char *scenario)
{
    const char *alone = test_run_ok("env -u VK_INSTANCE_LAYERS known-work %s", scenario).out;
    test_assert_contains(alone, "checksum");
    test_output output;
    json_t *rows = test_stat_rows(&output, "%s -- timeout 60 known-work %s", options, scenario);

    const char *rest = output.out;
    do {
        ck_assert_msg(strncmp(rest, alone, strlen(alone)) == 0,
                      "%s printed\n%.1500s\nand without gputally\n%.500s", scenario, output.out,
                      alone);
        rest += strlen(alone);
    } while (*rest);
    return rows;
}

void assert_value(const json_t *row, const char *counter, double expected)
{
    ck_assert_msg(test_row_value(row, counter) == expected, "%s is not %.0f in: %s", counter,
                  expected, json_dumps(row, 0));
}

void assert_missing(const json_t *row, const char *counter, const char *reason)
{
    ck_assert_msg(strcmp(test_row_missing(row, counter), reason) == 0,
                  "%s is not missing as %s in: %s", counter, reason, json_dumps(row, 0));
}

void assert_row_count(const json_t *rows, size_t expected)
{
    ck_assert_msg(json_array_size(rows) == expected, "%zu rows, not %zu: %.3000s",
                  json_array_size(rows), expected, json_dumps(rows, 0));
}

json_int_t row_integer(const json_t *row, const char *key)
{
    const json_t *value = json_object_get(row, key);
    ck_assert_msg(json_is_integer(value), "no integer %s in: %s", key, json_dumps(row, 0));
    return json_integer_value(value);
}

static void assert_unmoved(const json_t *row, const char *counter)
{
    if (strcmp(test_row_missing(row, counter), "not_applicable") != 0)
        assert_value(row, counter, 0);
}

static void assert_draw(const json_t *row, double triangles, int pixels)
{
    assert_value(row, "input.vertices", 3 * triangles);
    assert_value(row, "input.primitives", triangles);
    assert_value(row, "samples.passed", triangles * pixels);
    assert_unmoved(row, "compute.invocations");
}

static void assert_dispatch(const json_t *row, double groups)
{
    assert_value(row, "compute.invocations", groups * GROUP_INVOCATIONS);
    assert_unmoved(row, "input.vertices");
    assert_missing(row, "samples.passed", "not_applicable");
}

void assert_event(const json_t *row, const char *event, int pixels)
{
    const char *kind = test_row_text(row, "kind");
    const size_t length = strcspn(event, ": ");
    ck_assert_msg(strlen(kind) == length && strncmp(kind, event, length) == 0,
                  "expected %.40s, and got: %s", event, json_dumps(row, 0));
    if (strcmp(kind, "draw") == 0) {
        assert_draw(row, strtod(event + length + 1, NULL), pixels);
    } else if (strcmp(kind, "dispatch") == 0) {
        assert_dispatch(row, strtod(event + length + 1, NULL));
    } else {
        assert_missing(row, "input.vertices", "not_applicable");
        assert_missing(row, "compute.invocations", "not_applicable");
        assert_missing(row, "samples.passed", "not_applicable");
    }
}

void assert_events(const json_t *rows, const char *events, int pixels)
{
    size_t count = 0;
    for (const char *word = events; *word; word += strspn(word, " "), count++) {
        ck_assert_msg(count < json_array_size(rows), "only %zu events, where there were: %s", count,
                      events);
        const json_t *row = json_array_get(rows, count);
        assert_event(row, word, pixels);
        ck_assert_int_eq(row_integer(row, "event"), (json_int_t)count);
        word += strcspn(word, " ");
    }
    assert_row_count(rows, count);
}
