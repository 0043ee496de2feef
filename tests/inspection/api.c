/* <gputally/inspection.h>, as a host program uses it. */
#include "inspection/support.h"

#include <gputally/inspection.h>
#include <stdio.h>

static gtally_error error;

#define assert_ok(call) ck_assert_msg((call) == GTALLY_OK, "%s", error.message)

static gtally_analysis *start(const char *scene)
{
    char program[4096];
    snprintf(program, sizeof program, "%s/tests/known-contents", test_build_dir());
    test_use_driver(0);
    gtally_analysis *analysis;
    const gtally_analysis_params params = {
        .struct_size = sizeof params, .arguments = (const char *const[]){program, scene, NULL}};
    assert_ok(gtally_analysis_create(&params, &analysis, &error));
    assert_ok(gtally_analysis_connect(analysis, NULL, &error));
    assert_ok(gtally_analysis_start(analysis, 0, &error));
    return analysis;
}

START_TEST(lists_resources_and_dumps_them)
{
    gtally_analysis *analysis = start("bindings");
    gtally_resource_list *list;
    assert_ok(gtally_analysis_resources(
        analysis, &(gtally_event_params){sizeof(gtally_event_params), 6, 2}, &list, &error));
    ck_assert_ptr_null(gtally_resource_list_event(list, 2));
    const gtally_event_resources *event = gtally_resource_list_event(list, 1);
    ck_assert(event->event == 7 && event->use_count == 10 && !event->unlisted);
    ck_assert_str_eq(event->kind, "dispatch");
    ck_assert_uint_eq(event->uses[3].access, 0);
    const gtally_resource_use *use = &event->uses[4];
    ck_assert(use->role == GTALLY_ROLE_SAMPLED && use->access == GTALLY_READS &&
              use->evidence == GTALLY_FROM_SHADER);
    ck_assert(use->set == 0 && use->binding == 4 && use->stages == VK_SHADER_STAGE_COMPUTE_BIT);
    ck_assert(use->resource->format == VK_FORMAT_R8G8B8A8_UNORM && use->resource->width == 8 &&
              use->view.mips == 2);

    gtally_dump *dump;
    gtally_dump_params params = {
        .struct_size = sizeof params, .event = event->event, .binding = use->slot};
    assert_ok(gtally_analysis_dump(analysis, &params, &dump, &error));
    ck_assert_str_eq(gtally_dump_resource(dump)->name, "picture");
    ck_assert_ptr_null(gtally_dump_part_at(dump, 2));
    const gtally_dump_part *part = gtally_dump_part_at(dump, 1);
    ck_assert(part->mip == 2 && part->layer == 1 && part->width == 2 && part->height == 1 &&
              part->bytes == 8);
    ck_assert_mem_eq(part->data, ((const char[]){22, 22, 22, 22, 22, 22, 22, 22}), 8);
    gtally_dump_destroy(dump);

    params.flags = GTALLY_DUMP_PNG | GTALLY_DUMP_ONE_MIP | GTALLY_DUMP_ONE_LAYER;
    assert_ok(gtally_analysis_dump(analysis, &params, &dump, &error));
    part = gtally_dump_part_at(dump, 0);
    ck_assert(part->is_png);
    test_write_bytes("part.png", part->data, part->bytes);
    const picture first = read_picture("part.png");
    ck_assert(first.width == 8 && first.levels[0] == 257);
    gtally_dump_destroy(dump);

    params = (gtally_dump_params){.struct_size = sizeof params,
                                  .flags = GTALLY_DUMP_PNG | GTALLY_DUMP_BEFORE,
                                  .event = 7,
                                  .binding = "1.0"};
    assert_ok(gtally_analysis_dump(analysis, &params, &dump, &error));
    part = gtally_dump_part_at(dump, 0);
    ck_assert(!part->is_png && part->bytes == 4 && *(const uint32_t *)part->data == 1);
    gtally_dump_destroy(dump);

    params.binding = "3.3";
    ck_assert_int_eq(gtally_analysis_dump(analysis, &params, &dump, &error), GTALLY_ERROR_INPUT);
    test_assert_contains(error.message, "has nothing at 3.3");
    gtally_analysis_stop(analysis);
    ck_assert_int_eq(gtally_analysis_dump(analysis, &params, &dump, &error), GTALLY_ERROR_STATE);
    gtally_resource_list_destroy(list);
    gtally_analysis_destroy(analysis);
}
END_TEST

START_TEST(profiles_shaders)
{
    gtally_analysis *analysis = start("dispatches");
    gtally_live_profile *profile;
    assert_ok(gtally_analysis_profile_shaders(analysis, NULL, &profile, &error));
    gtally_analysis_destroy(analysis);
    const gtally_live_shader *shader = gtally_live_profile_shader(profile, 0);
    ck_assert_str_eq(shader->stage, "compute");
    ck_assert_ptr_null(gtally_live_profile_shader(profile, 1));
    const gtally_live_instruction *body = shader->instructions;
    while (body < shader->instructions + shader->instruction_count - 1 && body->line != 11)
        body++;
    ck_assert_str_eq(body->file, "loop.comp");
    ck_assert_uint_eq(body->executions, 64 * 2 * (3 + 5 + 7));
    gtally_live_profile_destroy(profile);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("inspection");
    TCase *tests = test_add_case(suite, "api");
    tcase_add_test(tests, lists_resources_and_dumps_them);
    tcase_add_test(tests, profiles_shaders);
    add_bad_input(suite);
    add_programs(suite);
    return suite;
}
