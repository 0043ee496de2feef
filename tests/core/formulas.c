/* The formula language. ALU.ops reads 10, 11, 12 and 13; ALU.stalls 20 to 23; MEM.reads 10, 11. */
#include "core/cases.h"

#include <stdio.h>
#include <stdlib.h>

static char *define(const char *formula)
{
    char *ini;
    ck_assert_int_gt(asprintf(&ini, "[counter c]\nformula = %s\n", formula), 0);
    return ini;
}

static const struct {
    const char *formula;
    double value;
} answers[] = {
    {"2 + 3 * 4", 14},
    {"(2 + 3) * 4", 20},
    {"10 - 3 - 2", 5},
    {"24 / 4 / 2", 3},
    {"-2 * -3 + +1", 7},
    {"1.5e3 + .25", 1500.25},
    {"SUM(alu.OPS)", 46},
    {"sum(ALU.ops, MEM.reads, 3)", 70},
    {"avg(ALU.ops)", 11.5},
    {"max(ALU.ops, 12.5)", 13},
    {"min(ALU.stalls, MEM.reads[1])", 11},
    {"sum(ALU.ops[0, 2..3])", 35},
    {"sum(ALU.ops * ALU.stalls)", 200 + 231 + 264 + 299},
    {"max(ALU.stalls - 2 * ALU.ops)", 0},
    {"sum(ALU.ops[2..3] - MEM.reads)", 4},
    {"abs(1 - 3) + sqrt(16)", 6},
    {"ifnotzero(2, 7, 5)", 7},
    {"ifnotzero(0, 7, 5)", 5},
    {"dram.read_bytes / LINE_BYTES", 21},
};

START_TEST(a_formula_gives_its_answer)
{
    const gtally_value value = toy_value(define(answers[_i].formula), "c");
    ck_assert_uint_eq(value.missing, GTALLY_PRESENT);
    ck_assert_double_eq(value.number, answers[_i].value);
}
END_TEST

static const char *const undefined[] = {"1 / 0",
                                        "Operations / (Operations - 46)",
                                        "0 * (1 / 0)",
                                        "max(1, 0 / 0)",
                                        "sqrt(-1)",
                                        "min(1, 1 / (Operations - 46))",
                                        "1 / (1e308 * Operations)",
                                        "1e308 * 10"};

START_TEST(what_has_no_answer_is_missing)
{
    ck_assert_uint_eq(toy_value(define(undefined[_i]), "c").missing, GTALLY_MISSING_UNDEFINED);
}
END_TEST

static const char *const mistakes[][2] = {
    {"1 +", "at the end of the formula"},
    {"(1", "expected an operator or ')'"},
    {"1)", "expected one of + - * / at ')'"},
    {"2 Operations", "at 'Operations'"},
    {"1,5 * Operations", "'.' for decimals"},
    {"2 × 3", "a formula is written in ASCII"},
    {"2 ^ 3", "at '^ 3'"},
    {"1e999", "a number below 1e308"},
    {"summ(1)", "unknown function 'summ' (did you mean sum?)"},
    {"sqrt(1, 2)", "sqrt takes 1 argument, not 2"},
    {"ALU.ops", "a value for each of 4 instances"},
    {"sum(ALU.ops + MEM.reads)", "the values of 4 instances with those of 2"},
    {"sum(ALU.ops[3..1])", "runs backwards"},
    {"ALU.ops[4096]", "an instance from 0 to 4095"},
    {"Operations[0]", "is not a raw event"},
    {"c + 1", "needs itself: c -> c"},
};

START_TEST(a_mistake_is_named_with_its_line)
{
    const char *message = toy_refusal(define(mistakes[_i][0]), "c", NULL);
    test_assert_contains(message, "own.ini:2: counter c: ");
    test_assert_contains(message, mistakes[_i][1]);
}
END_TEST

START_TEST(a_cycle_is_spelt_out_even_if_it_is_not_chosen)
{
    const char *message = toy_refusal("[counter a]\nformula = b\n[counter b]\nformula = 1 + c\n"
                                      "[counter c]\nformula = a * 2\n",
                                      "Operations", NULL);
    test_assert_contains(message, "own.ini:6: counter c: its formula is cyclic");
    test_assert_contains(message, "c -> a -> b -> c");
}
END_TEST

static char *nested(int depth)
{
    char *formula = calloc(2 * (size_t)depth + 2, 1);
    memset(formula, '(', (size_t)depth);
    formula[depth] = '7';
    memset(formula + depth + 1, ')', (size_t)depth);
    return define(formula);
}

START_TEST(brackets_nest_64_deep)
{
    ck_assert_double_eq(toy_value(nested(64), "c").number, 7);
    test_assert_contains(toy_refusal(nested(65), "c", NULL), "own.ini:2: counter c: the formula is "
                                                             "nested too deeply: the limit is 64");
    test_assert_contains(toy_refusal(nested(30000), "c", NULL), "nested too deeply");
}
END_TEST

/* Each counter doubles the one before, so working them out anew at each use would never end. */
static char *chained(int length, bool is_reversed)
{
    char *ini;
    size_t bytes;
    FILE *out = open_memstream(&ini, &bytes);
    for (int i = 1; i <= length; i++) {
        const int number = is_reversed ? length + 1 - i : i;
        if (number == 1)
            fputs("[counter c1]\nformula = ALU.ops[0]\n", out);
        else
            fprintf(out, "[counter c%d]\nformula = c%d + c%d\n", number, number - 1, number - 1);
    }
    fclose(out);
    return ini;
}

START_TEST(counters_chain_64_deep)
{
    ck_assert_double_eq(toy_value(chained(64, _i), "c64").number, 10 * 0x1p63);
    const char *message = toy_refusal(chained(65, _i), "c1", NULL);
    test_assert_contains(message, "own.ini:");
    test_assert_contains(message, "nested too deeply: the limit is a chain of 64");
    test_assert_contains(toy_refusal(chained(20000, _i), "c1", NULL), "nested too deeply");
}
END_TEST

START_TEST(a_long_flat_formula_is_not_a_deep_one)
{
    enum { TERMS = 5000 };
    char *formula = calloc(TERMS, sizeof "+Operations");
    char *end = formula;
    for (int i = 0; i < TERMS; i++)
        end = stpcpy(end, "+Operations");
    ck_assert_double_eq(toy_value(define(formula), "c").number, 46 * TERMS);
}
END_TEST

void add_formula_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "formulas");
    ADD_TABLE_TEST(tests, a_formula_gives_its_answer, answers);
    ADD_TABLE_TEST(tests, what_has_no_answer_is_missing, undefined);
    ADD_TABLE_TEST(tests, a_mistake_is_named_with_its_line, mistakes);
    tcase_add_test(tests, a_cycle_is_spelt_out_even_if_it_is_not_chosen);
    tcase_add_test(tests, brackets_nest_64_deep);
    tcase_add_loop_test(tests, counters_chain_64_deep, 0, 2);
    tcase_add_test(tests, a_long_flat_formula_is_not_a_deep_one);
}
