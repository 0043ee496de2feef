/* Each allocation of the core fails in turn. A job must then report it, or still get the right
 * answer, and it must free all that it took. */
#include "core/cases.h"
#include "core/plan/plan_json.h"
#include "records/writer.h"
#include "reliability/failing_allocator.h"
#include "session/host.h"
#include "support/drivers.h"

#include <stdio.h>
#include <stdlib.h>

static gtally_status status;
static gtally_error error;

/* Makes a call unless an earlier one has failed. */
#define STEP(function, ...) \
    (allocator_watch(true), status = status ? status : function(__VA_ARGS__, &error), \
     allocator_watch(false), status == GTALLY_OK)

static void fail_each_allocation(void (*job)(void))
{
    size_t index = 0;
    for (;; index++) {
        status = GTALLY_OK;
        error.message[0] = '\0';
        allocator_fail_at(index);
        job();
        if (allocator_live_blocks())
            ck_abort_msg("failing allocation %zu leaks %zu blocks", index, allocator_live_blocks());
        if (!allocator_has_failed())
            break;
        if (status && (status != GTALLY_ERROR_MEMORY || !strstr(error.message, "memory")))
            ck_abort_msg("failing allocation %zu gives %d: %s", index, status, error.message);
    }
    ck_assert_msg(status == GTALLY_OK, "%s", error.message);
    ck_assert_uint_gt(index, 0);
    printf("%s: failed each of %zu allocations\n", tcase_name(), index);
    fflush(stdout);
}

static void open_context(void)
{
    const gtally_context_params params = {sizeof params, .plugin_path = toy_folder()};
    gtally_context *context = NULL;
    gtally_adapter *const *adapters;
    uint32_t count;
    if (STEP(gtally_context_create, &params, &context))
        ck_assert_str_eq(gtally_context_plugin(context, 0)->name, "toy");
    if (STEP(gtally_adapters_list, context, &adapters, &count))
        ck_assert_uint_ge(count, 2);
    gtally_context_destroy(context);
}

START_TEST(contexts_and_adapters)
{
    test_use_driver(0);
    setenv("TOY_CARDS", "ffff:03:00.0", 1);
    fail_each_allocation(open_context);
}
END_TEST

static const char own_ini[] =
    "[set mine]\ncounters = all, ALU.*,\n  ALU.ops[1..2], ?absent, Secret\n"
    "[counter ratio]\nformula = max(ALU.ops / 2) + StallShare\n";
static gtally_context *shared_context;
static gtally_definitions *shared_definitions;
static char *expected_json;

static void assert_is_the_plan(const gtally_plan *plan)
{
    char *json = NULL;
    ck_assert_int_eq(gtally_plan_to_json(plan, &json, NULL), GTALLY_OK);
    ck_assert_msg(strcmp(json, expected_json) == 0, "another plan: %.2000s", json);
    free(json);
}

static void make_plan(void)
{
    const gtally_plan_params params = {sizeof params, .sets = "mine"};
    gtally_adapter *adapter = NULL;
    gtally_definitions *definitions = NULL;
    gtally_catalog *catalog = NULL;
    gtally_plan *plan = NULL;
    gtally_evaluator *evaluator = NULL;
    if (STEP(gtally_adapter_open_target, shared_context, "toychip", &adapter) &&
        STEP(gtally_definitions_create, &definitions) &&
        STEP(gtally_definitions_load, definitions, "own.ini") &&
        STEP(gtally_catalog_create, adapter, definitions, &catalog) &&
        STEP(gtally_plan_create, catalog, &params, &plan) &&
        STEP(gtally_evaluator_create, plan, &evaluator))
        assert_is_the_plan(plan);
    gtally_evaluator_destroy(evaluator);
    gtally_plan_destroy(plan);
    gtally_catalog_destroy(catalog);
    gtally_definitions_destroy(definitions);
    gtally_adapter_close(adapter);
}

static void store_and_load_plan(void)
{
    const gtally_plan_params params = {sizeof params, .counters = "ratio,ALU.ops"};
    gtally_plan *plan = NULL;
    gtally_plan *narrowed = NULL;
    char *json = NULL;
    if (STEP(gtally_plan_from_json, expected_json, strlen(expected_json), &plan) &&
        STEP(gtally_plan_to_json, plan, &json))
        ck_assert_msg(strcmp(json, expected_json) == 0, "another plan: %.2000s", json);
    if (STEP(gtally_plan_reselect, plan, shared_definitions, &params, &narrowed))
        ck_assert_uint_eq(gtally_plan_counter_count(narrowed), 2);
    free(json);
    gtally_plan_destroy(narrowed);
    gtally_plan_destroy(plan);
}

START_TEST(plans)
{
    TEST_OK(gtally_plan_to_json, toy_try_plan(own_ini, NULL, "mine", NULL), &expected_json);
    TEST_OK(gtally_definitions_create, &shared_definitions);
    shared_context = toy_context();
    fail_each_allocation(_i ? store_and_load_plan : make_plan);
}
END_TEST

static test_host *host;

static void apply_requirements(void)
{
    gtally_requirements *requirements = NULL;
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
    const VkDeviceCreateInfo *amended;
    if (STEP(gtally_requirements_create, host->adapter, host->plan, &requirements) &&
        STEP(gtally_requirements_apply, requirements, &info, &amended))
        ck_assert_ptr_nonnull(amended->pNext);
    gtally_requirements_destroy(requirements);
}

static void record_pass(gtally_session *session, uint32_t pass)
{
    VkCommandBuffer commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0);
    const gtally_list_params params = {sizeof params, .commands = commands, .pass = pass};
    gtally_list list = 0;
    if (!STEP(gtally_session_begin_list, session, &params, &list))
        return;
    for (uint32_t id = 1; id <= 2 && STEP(gtally_session_begin_sample, session, list, id, NULL);
         id++) {
        work_vk_dispatch(host->vk, commands, host->compute, id, 1);
        (void)STEP(gtally_session_end_sample, session, list);
    }
    if (STEP(gtally_session_end_list, session, list))
        work_vk_run(host->vk, commands);
}

static void sample_in_session(void)
{
    const gtally_session_params params = {sizeof params, .adapter = host->adapter,
                                          .plan = host->plan, .device = host->vk->device,
                                          .device_info = &host->device_info};
    gtally_session *session = NULL;
    gtally_value values[2];
    if (STEP(gtally_session_create, &params, &session))
        for (uint32_t pass = 0; pass < gtally_plan_pass_count(host->plan); pass++)
            record_pass(session, pass);
    if (STEP(gtally_session_end, session) && STEP(gtally_session_wait, session, UINT64_MAX) &&
        STEP(gtally_session_result, session, 2, values, 2, NULL) && !values[0].missing)
        ck_assert_double_eq(values[0].number, 2 * WORK_VK_GROUP_SIZE);
    ck_assert(status || !values[0].missing || allocator_has_failed());
    gtally_session_destroy(session);
}

START_TEST(sessions)
{
    test_use_driver(0);
    host = test_host_create((test_host_options){.counters = "compute.invocations,gpu.time"});
    fail_each_allocation(_i ? sample_in_session : apply_requirements);
}
END_TEST

static gtally_adapter *telemetry_target;
static gtally_plan *telemetry_plan;

/* A target cannot be sampled, which its series say; the stream around them is made all the same. */
static void open_stream(void)
{
    gtally_stream *stream = NULL;
    if (STEP(gtally_stream_open, telemetry_target, telemetry_plan, NULL, &stream))
        ck_assert_ptr_nonnull(gtally_stream_series(stream, 1)->problem);
    gtally_stream_close(stream);
}

START_TEST(streams)
{
    const gtally_plan_params params = {sizeof params, .counters = "gpu.power,busy.gfx"};
    gtally_catalog *catalog;
    TEST_OK(gtally_adapter_open_target, toy_context(), "amdgpu", &telemetry_target);
    TEST_OK(gtally_catalog_create, telemetry_target, NULL, &catalog);
    TEST_OK(gtally_plan_create, catalog, &params, &telemetry_plan);
    fail_each_allocation(open_stream);
}
END_TEST

static void write_records(void)
{
    gtally_record_writer *writer = NULL;
    if (STEP(gtally_record_writer_open, "records", &(gtally_records_header){0}, &writer))
        gtally_record_writer_close(writer);
}

START_TEST(records)
{
    fail_each_allocation(write_records);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("allocations");
    tcase_add_test(test_add_case(suite, "contexts"), contexts_and_adapters);
    tcase_add_loop_test(test_add_case(suite, "plans"), plans, 0, 2);
    tcase_add_loop_test(test_add_case(suite, "sessions"), sessions, 0, 2);
    tcase_add_test(test_add_case(suite, "streams"), streams);
    tcase_add_test(test_add_case(suite, "records"), records);
    return suite;
}
