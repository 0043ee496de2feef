#include "gpa/cases.h"
#include "session/host.h"
#include "simulated/use.h"
#include "support/drivers.h"

static void destroy_and_check(void)
{
    GPA(Destroy);
    if (client.vk)
        work_vk_destroy(client.vk);
    const char *output = test_captured_output();
    test_assert_valid(output);
    test_assert_no_violation(output);
}

TCase *add_client_case(Suite *suite, const char *name)
{
    TCase *test_case = test_add_case(suite, name);
    tcase_add_checked_fixture(test_case, test_capture_output, destroy_and_check);
    return test_case;
}

void use_amd_card(const char *generation)
{
    test_use_simulated_driver(false);
    test_use_simulated_amd(generation);
    client_create_amd_device();
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpa");
    if (!test_on_gpu()) {
        add_interface_tests(suite);
        add_amd_tests(suite);
        add_trace_tests(suite);
    }
    add_other_driver_tests(suite);
    add_loading_tests(suite);
    return suite;
}
