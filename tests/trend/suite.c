#include "trend/cases.h"

#include <stdio.h>

json_t *trend_document(const char *arguments)
{
    return test_parse_json(test_run_ok("gputally trend --format json %s", arguments).out);
}

const char *trend_changes(const json_t *document, const char *counter)
{
    static char text[4096];
    FILE *out = fmemopen(text, sizeof text, "w");
    const json_t *rows = test_rows_with(json_object_get(document, "rows"), "counter", counter);
    text[0] = '\0';
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!json_is_true(json_object_get(row, "inherited")))
            fprintf(out, "%s %s %s:%s\n", test_row_text(row, "kind"), test_row_text(row, "to_run"),
                    test_row_text(row, "label"), test_row_text(row, "pipeline"));
    }
    fclose(out);
    return text;
}

const char *trend_notes(const json_t *document)
{
    return json_dumps(json_object_get(document, "notes"), JSON_INDENT(1));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("trend");
    trend_add_statistics(suite);
    trend_add_histories(suite);
    trend_add_inputs(suite);
    trend_add_services(suite);
    return suite;
}
