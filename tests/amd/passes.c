/* Plans for AMD's targets, against the rules for a pass and GPUPerfAPI's pass counts. */
#include "amd/pass_rules.h"
#include "amd/reference.h"

enum { MOST_IN_A_PASS = 256 };

static gtally_catalog *catalog;

static void open_target(const char *generation)
{
    gtally_context *context;
    gtally_adapter *adapter;
    gtally_error error;
    ck_assert_msg(gtally_context_create(NULL, &context, &error) == GTALLY_OK &&
                      gtally_adapter_open_target(context, generation, &adapter, &error) ==
                          GTALLY_OK &&
                      gtally_catalog_create(adapter, NULL, &catalog, &error) == GTALLY_OK,
                  "%s", error.message);
    pass_rules_load(generation);
}

static gtally_plan *plan_by_the_rules(const char *counters, uint32_t pass_size)
{
    const gtally_plan_params params = {
        .struct_size = sizeof params, .counters = counters, .max_raw_per_pass = pass_size};
    gtally_plan *plan;
    gtally_error error;
    if (gtally_plan_create(catalog, &params, &plan, &error) != GTALLY_OK)
        ck_abort_msg("%s", error.message);
    const gtally_pass *pass;
    for (uint32_t i = 0; (pass = gtally_plan_pass(plan, i)); i++) {
        const int rule = pass_rules_broken(plan, pass->first_column, pass->column_count);
        if (rule || (pass_size && pass->column_count > pass_size))
            ck_abort_msg("pass %u of %u raw counters breaks rule %d for %.2000s", i,
                         pass->column_count, rule, counters);
    }
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++)
        if (counter->unavailable)
            ck_abort_msg("%s: %s", counter->name, counter->problem);
    return plan;
}

/* Whether the rules let one pass hold all that a counter needs, by name. */
static json_t *find_counters_that_fit(const json_t *cases)
{
    json_t *fits = json_object();
    size_t index;
    const json_t *row;
    json_array_foreach (cases, index, row) {
        if (strncmp(test_row_text(row, "case"), "single:", strlen("single:")) != 0)
            continue;
        gtally_plan *plan = plan_by_the_rules(test_row_text(row, "counters"), 0);
        json_object_set_new(
            fits, test_row_text(row, "counters"),
            json_boolean(!pass_rules_broken(plan, 0, gtally_plan_column_count(plan))));
        gtally_plan_destroy(plan);
    }
    return fits;
}

static uint32_t count_passes_read(const gtally_plan *plan, uint32_t counter)
{
    uint32_t count = 0;
    const gtally_pass *pass;
    for (uint32_t i = 0; (pass = gtally_plan_pass(plan, i)); i++)
        for (uint32_t j = 0; j < pass->counter_count; j++)
            count += pass->counters[j] == counter;
    return count;
}

static void assert_together(const gtally_plan *plan, const json_t *fits)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++) {
        const json_t *does_fit = json_object_get(fits, counter->name);
        if (!does_fit || (json_is_true(does_fit) && count_passes_read(plan, i) != 1))
            ck_abort_msg("%s is read from %u passes", counter->name, count_passes_read(plan, i));
    }
}

START_TEST(every_case_obeys_the_rules_in_few_passes)
{
    open_target(generations[_i]);
    const json_t *cases = read_reference(generations[_i], "passes");
    const json_t *fits = find_counters_that_fit(cases);
    long total = 0;
    long best_total = 0;
    size_t index;
    const json_t *row;
    json_array_foreach (cases, index, row) {
        gtally_plan *plan = plan_by_the_rules(test_row_text(row, "counters"), 0);
        const long count = gtally_plan_pass_count(plan);
        ck_assert_msg(count <= cell_number(row, "gpa_passes") &&
                          count >= cell_number(row, "lower_bound"),
                      "%s takes %ld passes", test_row_text(row, "case"), count);
        assert_together(plan, fits);
        /* The search that found the best counts had no limit on the size of a pass. */
        if (gtally_plan_column_count(plan) <= MOST_IN_A_PASS) {
            total += count;
            best_total += cell_number(row, "together_best");
        }
        gtally_plan_destroy(plan);
    }
    ck_assert_int_le(total, best_total);
}
END_TEST

START_TEST(all_counters_take_few_passes)
{
    static const uint32_t most[GENERATION_COUNT] = {18, 12, 15, 20, 15};
    open_target(generations[_i]);
    const char *selections[] = {reference_counters(generations[_i]), "all"};
    for (int i = 0; i < COUNT_OF(selections); i++)
        ck_assert_uint_le(gtally_plan_pass_count(plan_by_the_rules(selections[i], 0)), most[_i]);
}
END_TEST

START_TEST(a_pass_size_is_kept_to)
{
    static const uint32_t sizes[] = {8, 50, 120, 500};
    open_target(generations[_i]);
    for (int i = 0; i < COUNT_OF(sizes); i++)
        plan_by_the_rules(reference_counters(generations[_i]), sizes[i]);
}
END_TEST

static const char *description_of(const gtally_column *column)
{
    const gtally_block_info *block;
    for (uint32_t i = 0; (block = gtally_catalog_block(catalog, i, &(const char *){0})); i++)
        for (uint32_t j = 0; strcmp(block->name, column->block) == 0 && j < block->event_count; j++)
            if (block->events[j].id == column->event)
                return block->events[j].description;
    return NULL;
}

START_TEST(every_event_that_a_counter_plans_is_described)
{
    open_target(generations[_i]);
    const gtally_plan *plan = plan_by_the_rules("all", 0);
    for (uint32_t i = 0; i < gtally_plan_column_count(plan); i++) {
        const gtally_column *column = gtally_plan_column(plan, i);
        if (!description_of(column))
            ck_abort_msg("%s.%u has no description", column->block, column->event);
    }
}
END_TEST

/* So that the checks above can fail. */
START_TEST(the_rules_refuse_what_they_should)
{
    static const char *const breaking[] = {
        "CPF.1,CPF.2,CPF.3", "SQG_PS.1,SQG_CS.1",
        "SQG_PS.1,TA.1",     "SQG.1,SQG.2,SQG.3,SQG.4,SQG.5,SQWGP.6,SQWGP.7,SQWGP.8,SQWGP.9",
        "GPUTime,CPF.1",
    };
    open_target("gfx11");
    const gtally_plan *plan = plan_by_the_rules(breaking[_i], 0);
    ck_assert_uint_eq(gtally_plan_pass_count(plan), 2);
    ck_assert_int_eq(pass_rules_broken(plan, 0, gtally_plan_column_count(plan)), _i + 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("amd-passes");
    TCase *tests = test_add_case(suite, "passes");
    tcase_add_loop_test(tests, every_case_obeys_the_rules_in_few_passes, 0, GENERATION_COUNT);
    tcase_add_loop_test(tests, all_counters_take_few_passes, 0, GENERATION_COUNT);
    tcase_add_loop_test(tests, a_pass_size_is_kept_to, 0, GENERATION_COUNT);
    tcase_add_loop_test(tests, every_event_that_a_counter_plans_is_described, 0, GENERATION_COUNT);
    tcase_add_loop_test(tests, the_rules_refuse_what_they_should, 0, 5);
    return suite;
}
