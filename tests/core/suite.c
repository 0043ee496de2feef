#include "core/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("core");
    add_plugin_tests(suite);
    add_adapter_tests(suite);
    add_catalog_tests(suite);
    add_formula_tests(suite);
    add_ini_tests(suite);
    add_shipped_set_tests(suite);
    add_text_tests(suite);
    return suite;
}
