/* Finding plugins, and going on without those that are broken. */
#include "core/cases.h"
#include "support/drivers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The first whose path has `part`, or NULL. */
static const gtally_plugin_listing *listed(const gtally_context *context, const char *part)
{
    const gtally_plugin_listing *listing;
    for (uint32_t i = 0; (listing = gtally_context_plugin(context, i)); i++)
        if (strstr(listing->path, part))
            break;
    return listing;
}

static void assert_skipped(const gtally_context *context, const char *file, const char *problem)
{
    const gtally_plugin_listing *listing = listed(context, file);
    ck_assert(listing && listing->problem);
    test_assert_contains(listing->problem, problem);
    test_assert_contains(toy_log, listing->problem);
    test_assert_contains(toy_log, listing->path);
    ck_assert_ptr_null(listed(context, "/vulkan.so")->problem);
}

static void search_scratch_folder(void)
{
    char folder[PATH_MAX];
    setenv("GPUTALLY_PLUGIN_PATH", getcwd(folder, sizeof folder), 1);
}

START_TEST(a_plugin_is_listed_with_what_it_says_of_itself)
{
    const gtally_context *context = toy_context();
    const gtally_plugin_listing *toy = gtally_context_plugin(context, 0);
    ck_assert_str_eq(toy->name, "toy");
    ck_assert_str_eq(toy->version, "1.2");
    ck_assert_str_eq(toy->description, "A toy");
    ck_assert_ptr_null(toy->problem);
    ck_assert_str_eq(gtally_context_target(context, 0)->name, "toychip");
    ck_assert_str_eq(toy_log, "");
}
END_TEST

static const char *const bad_entries[][2] = {
    {"newer", "is made for plugin ABI 2, newer than this gputally's 1; upgrade"},
    {"no-abi", "does not set abi_version"},
    {"small-entry", "struct_size of 8"},
    {"no-name", "needs a name"},
    {"no-create", "lacks the required 'create'"},
    {"no-adapters", "lacks the required extension gtally.adapters/1"},
    {"small-extension", "gtally.counters/1 with a struct_size of 8"},
    {"no-detach", "lacks the required 'detach'"},
    {"half-targets", "only one of 'target' and 'attach_target'"},
    {"create", "the toy is broken; glue it"},
    {"create-silently", "gave no reason"},
};

START_TEST(a_bad_entry_is_skipped_with_its_reason)
{
    setenv("TOY_FAULT", bad_entries[_i][0], 1);
    gtally_context *context = toy_context();
    assert_skipped(context, "/toy.so", bad_entries[_i][1]);
    gtally_context_destroy(context);
    test_assert_contains(toy_refusal(NULL, "all", NULL), "unknown target 'toychip'");
}
END_TEST

static const char *const bad_files[][2] = {
    {": >bad.so", "cannot be loaded"},
    {"seq 1000 >bad.so", "cannot be loaded"},
    {"head -c 5000 \"$toy\" >bad.so", "is cut short"},
    {"head -c 100 \"$toy\" >bad.so", "is cut short"},
    {"mkdir bad.so", "is not a regular file"},
    {"mkfifo bad.so", "is not a regular file"},
    {"ln -s gone bad.so", "cannot be read"},
    {"cp \"${toy%/*}/../../lib/libgputally.so\" bad.so", "does not export gtally_plugin_entry"},
    {"cp \"$toy\" bad.so", "has the same name as"},
};

START_TEST(a_bad_file_is_skipped_with_its_reason)
{
    test_run_ok("toy='%s/toy.so'; %s", toy_folder(), bad_files[_i][0]);
    search_scratch_folder();
    assert_skipped(toy_context(), "/bad.so", bad_files[_i][1]);
}
END_TEST

START_TEST(one_file_reached_twice_is_one_plugin)
{
    test_run_ok("ln -s '%s/toy.so' link.so", toy_folder());
    search_scratch_folder();
    toy_context();
    ck_assert_str_eq(toy_log, "");
}
END_TEST

START_TEST(an_earlier_folder_replaces_a_shipped_plugin)
{
    setenv("TOY_NAME", "vulkan", 1);
    const gtally_context *context = toy_context();
    ck_assert_ptr_null(listed(context, "/toy.so")->problem);
    test_assert_contains(listed(context, "/vulkan.so")->problem, "toy.so, which is used instead");
}
END_TEST

static const char *const relative_paths[] = {"", ":", ".", "/nowhere::./"};

START_TEST(the_current_folder_is_never_searched)
{
    test_run_ok("cp '%s/toy.so' here.so", toy_folder());
    setenv("GPUTALLY_PLUGIN_PATH", relative_paths[_i], 1);
    ck_assert_ptr_null(listed(toy_context(), "here.so"));
    if (strchr(relative_paths[_i], '.'))
        test_assert_contains(toy_log, "give it as an absolute path");
}
END_TEST

static const char *const bad_tables[][2] = {
    {"table", "the toy is broken"},
    {"no-table", "it is NULL"},
    {"no-array", "a count with no array"},
    {"twin-counters", "two counters are named OPERATIONS"},
    {"twin-events", "in block ALU, two events are named ops"},
    {"no-formula", "counter 1 has no formula"},
    {"stray-block", "block 1 names a sampler that the table lacks"},
    {"no-instances", "block 1 needs 1 to 4096 instances"},
    {"dotted-block", "with no dot"},
    {"nan-constant", "constant 0 is not a finite number"},
};

START_TEST(a_bad_table_is_left_out_with_its_reason)
{
    setenv("TOY_FAULT", bad_tables[_i][0], 1);
    test_assert_contains(toy_refusal(NULL, "Operations", NULL), "unknown counter");
    test_assert_contains(toy_log, "left out plugin toy");
    test_assert_contains(toy_log, bad_tables[_i][1]);
}
END_TEST

START_TEST(a_plugins_bad_formula_spoils_only_its_own_counter)
{
    setenv("TOY_FAULT", _i ? "cyclic-formula" : "bad-formula", 1);
    const char *message = toy_refusal(NULL, "StallShare", NULL);
    test_assert_contains(message, "plugin toy: counter ");
    test_assert_contains(message, _i ? "cyclic" : "at the end of the formula");
    ck_assert_double_eq(toy_value(NULL, "dram.read_bytes").number, (10 + 11) * 64);
}
END_TEST

START_TEST(a_program_is_measured_beside_a_newer_plugin)
{
    test_use_driver(0);
    setenv("GPUTALLY_PLUGIN_PATH", toy_folder(), 1);
    setenv("TOY_FAULT", "newer", 1);
    test_output output;
    const json_t *rows =
        test_stat_rows(&output, "-c compute.invocations --by total -- known-work dispatches");
    ck_assert_double_gt(test_rows_sum(rows, "compute.invocations"), 0);
    test_assert_contains(output.err, "toy.so: is made for plugin ABI 2");
    test_assert_contains(test_run_ok("gputally plugins --format csv").out, "plugin ABI 2");
}
END_TEST

void add_plugin_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "plugins");
    tcase_add_test(tests, a_plugin_is_listed_with_what_it_says_of_itself);
    ADD_TABLE_TEST(tests, a_bad_entry_is_skipped_with_its_reason, bad_entries);
    ADD_TABLE_TEST(tests, a_bad_file_is_skipped_with_its_reason, bad_files);
    tcase_add_test(tests, one_file_reached_twice_is_one_plugin);
    tcase_add_test(tests, an_earlier_folder_replaces_a_shipped_plugin);
    ADD_TABLE_TEST(tests, the_current_folder_is_never_searched, relative_paths);
    ADD_TABLE_TEST(tests, a_bad_table_is_left_out_with_its_reason, bad_tables);
    tcase_add_loop_test(tests, a_plugins_bad_formula_spoils_only_its_own_counter, 0, 2);
    tcase_add_test(tests, a_program_is_measured_beside_a_newer_plugin);
}
