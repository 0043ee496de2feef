/* What names, patterns and sets select. */
#include "core/cases.h"

static const char own_sets[] =
    "[set alu]\ncounters = Operations, stall*\n"
    "[set maybe]\ncounters = ?gpu.time, ?nothing, ?no*, dram.read_bytes\n"
    "[set time]\ncounters = ALU.depth\n";

static const struct {
    const char *counters;
    const char *sets;
    const char *selected;
} selections[] = {
    {"operations, STALLSHARE Operations,,", NULL, "Operations StallShare"},
    {"S*", NULL, "StallShare"}, /* a pattern takes only what can have a value */
    {"Sec*", NULL, "Secret"},   /* unless that is nothing */
    {"all", NULL, "Operations StallShare dram.read_bytes"},
    {"alu.OPS,ALU.1,ALU.7", NULL, "ALU.ops ALU.stalls ALU.7"},
    {"ALU.*", NULL, "ALU.ops ALU.stalls ALU.depth"},
    {"ALU.ops[0,2..3],ALU.ops[1]", NULL, "ALU.ops[0,2..3] ALU.ops[1]"},
    {"MEM.reads,Operations", "ALU", "Operations StallShare MEM.reads"},
    {NULL, "maybe,alu", "dram.read_bytes Operations StallShare"},
    {NULL, "time", "ALU.depth"}, /* it replaces the shipped set */
};

START_TEST(a_selection_gives_these_counters)
{
    ck_assert_str_eq(toy_selection(own_sets, selections[_i].counters, selections[_i].sets),
                     selections[_i].selected);
}
END_TEST

static const struct {
    const char *ini;
    const char *counters;
    const char *sets;
    const char *message;
} refusals[] = {
    {NULL, "Opreations", NULL, "unknown counter 'Opreations' (did you mean Operations?)"},
    {NULL, "gpu_time", NULL, "(did you mean gpu.time?)"},
    {NULL, "ALU.stals", NULL, "(did you mean ALU.stalls?)"},
    {NULL, "occupancy", NULL, "(did you mean shader.occupancy?)"},
    {NULL, "zzzzzzzz", NULL, "unknown counter 'zzzzzzzz'; 'gputally counters' lists"},
    {NULL, "ALU.8", NULL, "unknown counter 'ALU.8'"},
    {NULL, "ALU.4294967296", NULL, "unknown counter"},
    {NULL, "ALU.ops[4]", NULL, "ALU has the instances 0 to 3, and no instance 4"},
    {NULL, "LINE_BYTES", NULL, "unknown counter"},
    {NULL, "zz*", NULL, "no counter matches 'zz*'"},
    {NULL, "?nothing", NULL, "nothing is selected"},
    {NULL, NULL, "bandwith", "unknown set 'bandwith' (did you mean bandwidth?); the sets are"},
    {"[set s]\ncounters = Operations,\n  ; note\n  StalShare\n", NULL, "s",
     "own.ini:4: unknown counter 'StalShare' (did you mean StallShare?)"},
    {"\n[counter c]\nformula = 2 * Operatons\n", "c", NULL,
     "own.ini:3: counter c: unknown name 'Operatons' (did you mean Operations?)"},
    {"[counter c]\nformula = LINE_BYTE\n", "c", NULL, "(did you mean LINE_BYTES?)"},
};

START_TEST(a_bad_selection_names_the_cause)
{
    const char *message = toy_refusal(refusals[_i].ini, refusals[_i].counters, refusals[_i].sets);
    test_assert_contains(message, refusals[_i].message);
}
END_TEST

START_TEST(what_the_adapter_lacks_is_missing_for_its_reason)
{
    static const char ini[] = "[counter twice]\nformula = 2 * Secret + Operations\n";
    ck_assert_uint_eq(toy_value(ini, "twice").missing, GTALLY_MISSING_PERMISSION);
    ck_assert_uint_eq(toy_value(NULL, "gpu.power").missing, GTALLY_MISSING_UNSUPPORTED);
    ck_assert_str_eq(gtally_plan_counter(toy_try_plan(ini, "twice", NULL, NULL), 0)->problem,
                     "ask the owner for the key");
}
END_TEST

START_TEST(a_users_counter_hides_a_plugins_but_not_from_the_plugin)
{
    static const char ini[] = "[counter operations]\nformula = 1\n";
    ck_assert_double_eq(toy_value(ini, "Operations").number, 1);
    ck_assert_double_eq_tol(toy_value(ini, "StallShare").number, 100.0 * 86 / 46, 1e-12);
}
END_TEST

START_TEST(a_formula_for_another_gpu_does_no_harm_until_chosen)
{
    static const char ini[] = "[counter foreign]\nformula = CSBusy\n";
    ck_assert_str_eq(toy_selection(ini, "all", NULL), "Operations StallShare dram.read_bytes");
    test_assert_contains(toy_refusal(ini, "foreign", NULL), "unknown name 'CSBusy'");
}
END_TEST

START_TEST(a_counter_is_repeatable_only_if_all_its_inputs_are)
{
    const gtally_plan *plan = toy_try_plan("[counter mixed]\nformula = Operations + sum(ALU.7)\n",
                                           "StallShare,mixed", NULL, NULL);
    ck_assert(gtally_plan_counter(plan, 0)->repeatable);
    ck_assert(!gtally_plan_counter(plan, 1)->repeatable);
}
END_TEST

START_TEST(a_pattern_past_the_limit_is_refused)
{
    char pattern[257] = "Op";
    memset(pattern + 2, '*', 253);
    ck_assert_str_eq(toy_selection(NULL, pattern, NULL), "Operations");
    pattern[255] = '*';
    test_assert_contains(toy_refusal(NULL, pattern, NULL), "longer than the limit of 255 bytes");
}
END_TEST

START_TEST(too_many_passes_are_refused)
{
    const test_output output = test_run("gputally plan --target gfx11 -c 'TA.*' --pass-size 1");
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "more than 1024 passes");
}
END_TEST

void add_catalog_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "catalog");
    ADD_TABLE_TEST(tests, a_selection_gives_these_counters, selections);
    ADD_TABLE_TEST(tests, a_bad_selection_names_the_cause, refusals);
    tcase_add_test(tests, what_the_adapter_lacks_is_missing_for_its_reason);
    tcase_add_test(tests, a_users_counter_hides_a_plugins_but_not_from_the_plugin);
    tcase_add_test(tests, a_formula_for_another_gpu_does_no_harm_until_chosen);
    tcase_add_test(tests, a_counter_is_repeatable_only_if_all_its_inputs_are);
    tcase_add_test(tests, a_pattern_past_the_limit_is_refused);
    tcase_add_test(tests, too_many_passes_are_refused);
}
