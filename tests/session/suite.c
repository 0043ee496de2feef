#include "session/recording.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("session");
    add_known_answer_tests(suite);
    add_secondary_tests(suite);
    add_misuse_tests(suite);
    if (!test_on_gpu()) {
        add_simulated_tests(suite);
        add_installed_tests(suite);
    }
    return suite;
}
