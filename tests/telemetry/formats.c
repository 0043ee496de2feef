/* What `gputally monitor` prints, and what it refuses. */
#include "telemetry/cases.h"

#define MONITOR "with-cards gputally monitor "

START_TEST(the_default_is_every_gpus_vital_signs)
{
    cards_add_typical(FIRST_CARD);
    test_output output;
    const json_t *rows = cards_monitor(&output, "");
    ck_assert_str_eq(output.err, "");
    ck_assert_uint_eq(json_array_size(rows), 1);
    const json_t *row = test_row_with(rows, "adapter", FIRST_CARD);
    ck_assert_str_eq(test_row_text(row, "name"), "AMD GPU 0x73bf");
    ck_assert(json_equal(json_object_get(row, "values"),
                         test_parse_json("{\"device.busy\": 25, \"gpu.clock\": 1500, "
                                         "\"memory.clock\": 875, \"gpu.power\": 41.5, "
                                         "\"gpu.temperature\": 56, \"memory.used\": 1073741824, "
                                         "\"memory.total\": 8589934592}")));
}
END_TEST

START_TEST(csv_has_one_heading_and_a_row_each_time)
{
    cards_add_typical(FIRST_CARD);
    const char *text =
        test_run_ok(MONITOR "-c gpu.power -i 100ms -n 3 --format csv -o out.csv && "
                            "sed -E 's/^20[-0-9]{8}T[0-9:.]{12}Z,[0-9.]+/T/' out.csv "
                            "| cut -d, -f1-3")
            .out;
    ck_assert_str_eq(text, "time,elapsed,adapter\n"
                           "T," FIRST_CARD ",AMD GPU 0x73bf\n"
                           "T," FIRST_CARD ",AMD GPU 0x73bf\n"
                           "T," FIRST_CARD ",AMD GPU 0x73bf\n");
}
END_TEST

START_TEST(each_json_line_is_a_document)
{
    cards_add_typical(FIRST_CARD);
    cards_add_typical(SECOND_CARD);
    char *text = test_run_ok(MONITOR "-i 50ms -n 2 --format jsonl").out;
    for (int i = 0; i < 4; i++)
        ck_assert_str_eq(test_row_text(test_parse_json(strsep(&text, "\n")), "adapter"),
                         i % 2 ? SECOND_CARD : FIRST_CARD);
    ck_assert_str_eq(text, "");
}
END_TEST

START_TEST(an_interrupt_ends_the_document)
{
    cards_add_typical(FIRST_CARD);
    test_run_ok("with-cards sh -c 'gputally monitor -i 20ms --format json -o out.json & "
                "until grep -qs values out.json; do kill -0 $! || exit; sleep 0.02; done; "
                "kill -%s $!; wait $!'",
                _i ? "TERM" : "INT");
    ck_assert_uint_ge(json_array_size(test_parse_rows(test_read_file("out.json"))), 1);
}
END_TEST

START_TEST(a_terminal_is_redrawn_and_keeps_the_warnings)
{
    cards_add_typical(FIRST_CARD);
    cards_add_file("product_name", "\033]0;title\007card");
    const char *command = MONITOR "-c gpu.power,metrics.temperature -i 100ms -n 2";
    const char *screen = test_run_ok("TERM=xterm script -qec '%s' /dev/null", command).out;
    const char *last_frame = strrchr(screen, '\033');
    ck_assert_ptr_nonnull(last_frame);
    test_assert_contains(last_frame, "gpu.power");
    test_assert_contains(last_frame, "this card has no gpu_metrics file");
    ck_assert_ptr_null(strstr(screen, "\033]"));
    screen = test_run_ok("TERM=dumb script -qec '%s' /dev/null", command).out;
    ck_assert_ptr_null(strchr(screen, '\033'));
}
END_TEST

START_TEST(a_users_formula_spans_samplers)
{
    cards_add_typical(FIRST_CARD);
    cards_add_bytes("gpu_metrics", (unsigned char[120]){120, 0, 1, 3, 50}, 120);
    test_write_file("own.ini", "[counter gap]\nformula = gpu.temperature - metrics.temperature\n");
    assert_value(json_array_get(cards_monitor(NULL, "-f own.ini -c gap"), 0), "gap", 6);
}
END_TEST

static const struct {
    const char *options;
    const char *message;
} refusals[] = {
    {"-c gpu.powr", "did you mean gpu.power"},
    {"--adapter 0000:99:00.0", "no adapter has"},
    {"--adapter 0", "has no telemetry"},
    {"--adapter 0 -c gpu.time", "use 'gputally stat'"},
    {"-i 1ms", "is not from 10ms to an hour"},
    {"-i 0,5", "is no duration"},
    {"-n 0", "--count"},
    {"--pid 2147483647", "there is no process"},
    {"--format openmetrics -n 2", "prints one reading"},
    {"--listen 65536", "is no place to listen"},
    {"--listen 127.0.0.1", "is no place to listen"},
    {"--listen gpu.invalid:1", "is no place to listen"},
    {"-o nowhere/out.csv", "cannot write nowhere/out.csv"},
    {"-i 10ms --format csv -o /dev/full", "No space left"},
};

START_TEST(bad_usage_is_refused)
{
    cards_add_typical(FIRST_CARD);
    const test_output output = test_run("timeout 60 " MONITOR "%s", refusals[_i].options);
    test_assert_contains(output.err, refusals[_i].message);
    ck_assert_int_eq(output.status, 2);
    ck_assert_str_eq(output.out, "");
}
END_TEST

void add_format_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "formats");
    tcase_add_test(tests, the_default_is_every_gpus_vital_signs);
    tcase_add_test(tests, csv_has_one_heading_and_a_row_each_time);
    tcase_add_test(tests, each_json_line_is_a_document);
    tcase_add_loop_test(tests, an_interrupt_ends_the_document, 0, 2);
    tcase_add_test(tests, a_terminal_is_redrawn_and_keeps_the_warnings);
    tcase_add_test(tests, a_users_formula_spans_samplers);
    tcase_add_loop_test(tests, bad_usage_is_refused, 0, COUNT_OF(refusals));
}
