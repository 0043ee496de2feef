#include "check/cases.h"

#include <stdio.h>

void check_make_pair(uint32_t repeats, double noise, const made_event *base,
                     const made_event *changed)
{
    made_repeats("base", (made_options){0}, repeats, noise, base);
    made_repeats("new", (made_options){0}, repeats, noise, changed);
}

json_t *check_compare(int status, const char *arguments)
{
    const test_output output = test_run("gputally %s --format json base new", arguments);
    ck_assert_msg(output.status == status, "exit %d from %s: %s%.3000s", output.status, arguments,
                  output.err, output.out);
    return test_parse_json(output.out);
}

const char *check_findings(const json_t *document, const char *verdict)
{
    static char text[4096];
    size_t length = 0;
    const json_t *rows = test_rows_with(json_object_get(document, "rows"), "verdict", verdict);
    text[0] = '\0';
    for (size_t i = 0; i < json_array_size(rows) && length < sizeof text; i++) {
        const json_t *row = json_array_get(rows, i);
        length += (size_t)snprintf(text + length, sizeof text - length, "%s:%s %s\n",
                                   test_row_text(row, "label"), test_row_text(row, "pipeline"),
                                   test_row_text(row, "counter"));
    }
    return text;
}

const char *check_member(const json_t *document, const char *key)
{
    ck_assert_msg(json_object_get(document, key), "no member \"%s\"", key);
    return json_dumps(json_object_get(document, key), JSON_ENCODE_ANY | JSON_COMPACT);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("check");
    check_add_statistics(suite);
    check_add_matching(suite);
    check_add_verdicts(suite);
    check_add_limits(suite);
    check_add_recorded(suite);
    check_add_coverage(suite);
    check_add_stutter(suite);
    check_add_planted(suite);
    check_add_zones(suite);
    return suite;
}
