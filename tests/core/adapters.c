/* Listing the machine's adapters, telling them apart, and opening targets. */
#include "core/cases.h"
#include "support/drivers.h"

#include <stdlib.h>

static gtally_adapter *const *adapters;

static uint32_t list_adapters(void)
{
    uint32_t count = 0;
    gtally_error error = {""};
    ck_assert_msg(gtally_adapters_list(toy_context(), &adapters, &count, &error) == GTALLY_OK, "%s",
                  error.message);
    return count;
}

/* Those that the toy discovers come first, and a real card may follow. */
static uint32_t count_toy_cards(void)
{
    uint32_t cards = 0;
    for (uint32_t i = list_adapters(); i-- > 0;)
        cards += strcmp(gtally_adapter_describe(adapters[i])->name, "toy card") == 0;
    return cards;
}

static const gtally_route *route_of(gtally_adapter *adapter, const char *plugin)
{
    const gtally_route *route;
    for (uint32_t i = 0; (route = gtally_adapter_route(adapter, i)); i++)
        if (strcmp(route->plugin, plugin) == 0)
            return route;
    ck_abort_msg("no route through %s", plugin);
}

static void hide_drivers(void)
{
    setenv("VK_ICD_FILENAMES", "/nowhere.json", 1);
    setenv("VK_DRIVER_FILES", "/nowhere.json", 1);
}

START_TEST(several_plugins_serve_one_adapter)
{
    test_use_driver(0);
    list_adapters();
    ck_assert_str_eq(route_of(adapters[0], "toy")->route, "by pretending");
    ck_assert_str_eq(route_of(adapters[0], "toy")->advice, "get a real one");
    ck_assert_ptr_null(route_of(adapters[0], "vulkan")->problem);

    gtally_catalog *catalog;
    const gtally_counter *counter;
    ck_assert_int_eq(gtally_catalog_create(adapters[0], NULL, &catalog, NULL), GTALLY_OK);
    ck_assert_int_eq(gtally_catalog_find(catalog, "Operations", &counter, NULL), GTALLY_OK);
    ck_assert_str_eq(counter->origin, "toy");
    ck_assert_int_eq(gtally_catalog_find(catalog, "gpu.time", &counter, NULL), GTALLY_OK);
    ck_assert_str_eq(counter->origin, "vulkan");
}
END_TEST

START_TEST(a_plugin_that_cannot_attach_says_why)
{
    test_use_driver(0);
    setenv("TOY_FAULT", "attach", 1);
    list_adapters();
    ck_assert_ptr_null(route_of(adapters[0], "toy")->route);
    ck_assert_str_eq(route_of(adapters[0], "toy")->problem, "the toy is broken; glue it");
    ck_assert_ptr_null(route_of(adapters[0], "vulkan")->problem);
    test_assert_contains(toy_refusal(NULL, "all", NULL), "plugin toy: the toy is broken");
}
END_TEST

START_TEST(cards_are_told_apart_by_address_and_not_by_name)
{
    hide_drivers();
    setenv("TOY_CARDS", "ffff:03:00.0 ffff:0a:00.0 ffff:03:00.0", 1);
    ck_assert_uint_eq(count_toy_cards(), 2);
    test_assert_contains(toy_log, "Vulkan driver");
    const gtally_adapter_info *second = gtally_adapter_describe(adapters[1]);
    ck_assert(gtally_adapter_has_id(second, "FFFF:0A:00.0"));
    ck_assert(gtally_adapter_has_id(second, "0a:00.0"));
    ck_assert(!gtally_adapter_has_id(second, "03:00.0"));
    ck_assert(!gtally_adapter_has_id(second, "toy card"));
    ck_assert(!gtally_adapter_has_id(second, "00000000000000000000000000000000"));
}
END_TEST

START_TEST(a_uuid_matches_however_it_is_written)
{
    const gtally_adapter_info info = {sizeof info, .uuid = {0xab, 1, [15] = 0xcd}};
    ck_assert(gtally_adapter_has_id(&info, "ab0100000000000000000000000000cd"));
    ck_assert(gtally_adapter_has_id(&info, "AB010000-0000-0000-0000-0000000000CD"));
    ck_assert(!gtally_adapter_has_id(&info, "ab0100000000000000000000000000ce"));
    ck_assert(!gtally_adapter_has_id(&info, "ab0100000000000000000000000000cd0"));
    ck_assert(!gtally_adapter_has_id(&info, ""));
}
END_TEST

START_TEST(discovery_that_never_ends_is_ended)
{
    hide_drivers();
    setenv("TOY_CARDS", "ffff:03:00.0", 1);
    setenv("TOY_FAULT", "endless-cards", 1);
    ck_assert_uint_eq(count_toy_cards(), 1);
}
END_TEST

START_TEST(a_name_with_no_end_is_given_one)
{
    hide_drivers();
    setenv("TOY_CARDS", "ffff:03:00.0", 1);
    setenv("TOY_FAULT", "unended-name", 1);
    list_adapters();
    const gtally_adapter_info *info = gtally_adapter_describe(adapters[0]);
    ck_assert_uint_eq(strnlen(info->name, sizeof info->name), sizeof info->name - 1);
}
END_TEST

/* On a machine with a GPU, a plugin may still find that, and the message is then a warning. */
START_TEST(no_driver_names_the_package)
{
    hide_drivers();
    uint32_t count;
    gtally_error error;
    const gtally_status status = gtally_adapters_list(toy_context(), &adapters, &count, &error);
    ck_assert_int_eq(status, count ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND);
    test_assert_contains(count ? toy_log : error.message, "mesa-vulkan-drivers");
}
END_TEST

START_TEST(a_misspelt_target_gets_a_suggestion)
{
    gtally_adapter *adapter;
    gtally_error error;
    ck_assert_int_eq(gtally_adapter_open_target(toy_context(), "toychpi", &adapter, &error),
                     GTALLY_ERROR_NOT_FOUND);
    test_assert_contains(error.message, "(did you mean toychip?); the targets are toychip");
}
END_TEST

void add_adapter_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "adapters");
    tcase_add_test(tests, several_plugins_serve_one_adapter);
    tcase_add_test(tests, a_plugin_that_cannot_attach_says_why);
    tcase_add_test(tests, cards_are_told_apart_by_address_and_not_by_name);
    tcase_add_test(tests, a_uuid_matches_however_it_is_written);
    tcase_add_test(tests, discovery_that_never_ends_is_ended);
    tcase_add_test(tests, a_name_with_no_end_is_given_one);
    tcase_add_test(tests, no_driver_names_the_package);
    tcase_add_test(tests, a_misspelt_target_gets_a_suggestion);
}
