/* derive, and the CSV that it reads. */
#include "cli/cases.h"

#define DERIVE "gputally derive -f ratio.ini -c ratio,input.vertices --format json "

static void write_definitions(void)
{
    test_write_file("ratio.ini", "[counter ratio]\nformula = input.vertices / input.primitives\n");
}

static json_t *derive(const char *csv)
{
    test_write_file("raw.csv", csv);
    return test_parse_json(test_run_ok(DERIVE "raw.csv").out);
}

/* Each says that there were 1500 vertices and 600 primitives. */
static const char *const spellings[] = {
    "block,instance,event,value\nstatistics,0,0,1500\nstatistics,0,1,600\n",
    "statistics,0,0,1500\nstatistics,0,1,600",
    "STATISTICS,0,Input_Vertices,1.5e3\nstatistics,0,input_primitives,600.0\n",
    "Value,Event,note,Block,Instance\n1500,0,\"a,\nb\",statistics,0\n600,1,,statistics,0\n",
    ("\xef\xbb\xbf\"block\",\"instance\",\"event\",\"value\"\r\n\"statistics\",\"0\",\"0\","
     "\"1500\"\r\n"
     "statistics,0,1,600\r\n"),
    "statistics,0,0,1500\rstatistics,0,1,600\r",
    "block;instance;event;value\nstatistics;0;0;1500\nstatistics;0;1;600\n",
    ("sep=;\nMy counters;;;\n;;;\nblock;instance;event;value\n"
     "statistics;0;0;1500\nstatistics;0;1;600"),
    "statistics\t0\t0\t1500\nstatistics\t0\t1\t600\n",
    "# a \"title\n\n statistics , 0 , 0 , 1500 \n,,,\n\nstatistics,0,1,600\nstatistics,0,10,7\n",
};

START_TEST(every_spelling_gives_the_same_values)
{
    const json_t *result = derive(spellings[_i]);
    ck_assert_double_eq(test_row_value(result, "ratio"), 2.5);
    ck_assert_double_eq(test_row_value(result, "input.vertices"), 1500);
}
END_TEST

START_TEST(a_block_may_be_given_by_its_listed_number)
{
    const json_t *listed = test_parse_json(
        test_run_ok("gputally counters --raw --format json statistics.input_vertices").out);
    const json_t *number =
        json_object_get(json_array_get(json_object_get(listed, "raw"), 0), "block_number");
    const test_output output =
        test_run_ok("echo %d,0,0,42 | " DERIVE "-", (int)json_integer_value(number));
    ck_assert_double_eq(test_row_value(test_parse_json(output.out), "input.vertices"), 42);
}
END_TEST

START_TEST(an_absent_input_is_missing_and_never_zero)
{
    static const char *const files[] = {"statistics,0,1,600\n",
                                        "statistics,0,0,\nstatistics,0,1,600\n"};
    const json_t *result = derive(files[_i]);
    ck_assert_str_eq(test_row_missing(result, "ratio"), "not_sampled");
    ck_assert_str_eq(test_row_missing(result, "input.vertices"), "not_sampled");
    test_assert_contains(test_run_ok(DERIVE "raw.csv").err, "statistics,0,0");
}
END_TEST

START_TEST(a_division_by_zero_is_missing)
{
    ck_assert_str_eq(test_row_missing(derive("statistics,0,0,3\nstatistics,0,1,0\n"), "ratio"),
                     "undefined");
}
END_TEST

static const struct {
    const char *csv;
    const char *message;
} faults[] = {
    {"", "raw.csv has no values"},
    {"block,instance,event,value\n", "raw.csv has no values"},
    {"statistics,0,0,1\r\n\r\nnonsense,0,0,1\r\n", "raw.csv:3: there is no block 'nonsense'"},
    {"statistics,1,0,1\n", "raw.csv:1: statistics has no instance '1'"},
    {"statistics,0.5,0,1\n", "no instance '0.5'"},
    {"statistics,-1,0,1\n", "no instance '-1'"},
    {"statistics,0,999,1\n", "raw.csv:1: statistics has no event '999'"},
    {"statistics,0,0,1\nstatistics,0,input_vertices,1\n", "raw.csv:2: statistics,0,input_vertices "
                                                          "repeats line 1"},
    {"statistics,0,0,nan\n", "'nan' is no number"},
    {"statistics,0,0,1e999\n", "'1e999' is no number"},
    {"statistics,0,0,\"1,500\"\n", "'1,500' is no number"},
    {"statistics;0;0;1.500\n", "'1.500' is ambiguous"},
    {"statistics,0,1,1\nstatistics,0,0,1,500\n", "raw.csv:2: this row has 5 cells"},
    {"block,event,value\nstatistics,0,1\n",
     "raw.csv:1: the header needs one column named 'instance'"},
    {"My counters\nstatistics,0,0,1\n", "raw.csv:1: the first row is neither"},
    {"statistics,O,0,1\n", "raw.csv:1: the first row is neither"},
    {"statistics,0,0,\"1\n", "never closed"},
};

START_TEST(a_fault_is_named_with_its_line)
{
    test_write_file("raw.csv", faults[_i].csv);
    ck_assert_str_eq(cli_expect_failure(2, faults[_i].message, DERIVE "raw.csv").out, "");
}
END_TEST

START_TEST(other_kinds_of_file_are_refused)
{
    cli_expect_failure(2, "UTF-16", "echo statistics,0,0,1 | iconv -t UTF-16 | " DERIVE "-");
    cli_expect_failure(2, "at most 4096 bytes", "yes | tr -d '\\n' | " DERIVE "-");
    cli_expect_failure(2, "Is a directory", DERIVE "tmp");
    test_write_file("raw.csv", spellings[0]);
    cli_expect_failure(2, "would overwrite", DERIVE "raw.csv -o ./raw.csv");
    ck_assert_str_eq(test_read_file("raw.csv"), spellings[0]);
}
END_TEST

void cli_add_derive(Suite *suite)
{
    TCase *tests = cli_add_case(suite, "derive");
    tcase_add_checked_fixture(tests, write_definitions, NULL);
    tcase_add_loop_test(tests, every_spelling_gives_the_same_values, 0, GTALLY_COUNT_OF(spellings));
    tcase_add_test(tests, a_block_may_be_given_by_its_listed_number);
    tcase_add_loop_test(tests, an_absent_input_is_missing_and_never_zero, 0, 2);
    tcase_add_test(tests, a_division_by_zero_is_missing);
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line, 0, GTALLY_COUNT_OF(faults));
    tcase_add_test(tests, other_kinds_of_file_are_refused);
}
