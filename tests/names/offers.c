/* What the layers tell a program that its driver does not. */
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

/* 0x42 is Vulkan's profiling and debug markers. */
static void assert_offers(const char *printed, const char *layer)
{
    test_assert_contains(printed, "VK_EXT_frame_boundary: 1\nVK_EXT_tooling_info: 1\n");
    test_assert_contains(printed, "short list: 5\n");
    test_assert_contains(printed, "ToolProperties 0: gputally 0x42 VK_LAYER_GPUTALLY_");
    test_assert_contains(printed, "ToolPropertiesEXT 0: gputally 0x42 VK_LAYER_GPUTALLY_");
    test_assert_contains(printed, layer);
    test_assert_contains(printed, "frameBoundary: 1, multiview: 1, chain kept: 1\n");
}

START_TEST(a_measured_program_is_offered_both)
{
    test_use_driver(_i);
    test_use_validation();
    test_output output;
    test_row_with(test_stat_rows(&output, "-c gpu.time -- offers-work"), "pipeline", "sum");
    assert_offers(output.out, "VK_LAYER_GPUTALLY_command");
    test_assert_contains(output.out, "ToolPropertiesEXT 1: Khronos Validation Layer");
}

START_TEST(an_inspected_program_is_offered_the_same)
{
    test_use_driver(_i);
    assert_offers(test_run_ok("gputally resources -o rows -- offers-work").out,
                  "VK_LAYER_GPUTALLY_inspector");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-offers");
    TCase *offers = test_add_case(suite, "offers");
    tcase_add_loop_test(offers, a_measured_program_is_offered_both, 0, test_driver_count());
    tcase_add_loop_test(offers, an_inspected_program_is_offered_the_same, 0, test_driver_count());
    return suite;
}
