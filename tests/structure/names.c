/* A name means one thing. The linker would not say otherwise: each shared object and program is
 * linked apart, takes only the members of an archive that it needs, and knows nothing of tags. */
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>

/* Each program or layer defines these for itself. */
#define ENTRY_POINTS \
    "main|gtally_this_layer|gtally_layer_name|vkNegotiateLoaderLayerInterfaceVersion"

/* Of lines "NAME FILE", passes those whose name is on another line too. */
#define REPEATED \
    " | LC_ALL=C sort | awk '$1 == name { print last; print } { name = $1; last = $0 }'"

/* Each plugin defines the ABI's opaque structs for itself. */
static char *repeated_tags(const char *tree)
{
    return test_run_ok(
               "tags=$PWD/tags && cd '%s' && grep -roP --include='*.[ch]' "
               "'\\b(struct|enum|union) \\K\\w+(?= \\{)' abi framework plugins >\"$tags\" && "
               "awk -F: '!/^plugins.*:gtally_/ { print $2, $1 }' \"$tags\"" REPEATED,
               tree)
        .out;
}

/* By the list of compilations, since a build folder also keeps the objects of files that have gone.
 * A file that is compiled for two targets counts once. */
static char *repeated_symbols(const char *tree, const char *build)
{
    const json_t *compilations =
        test_parse_json(test_run_ok("cat '%s/compile_commands.json'", build).out);
    FILE *script = fopen("list-symbols", "w");
    ck_assert_ptr_nonnull(script);
    size_t index;
    const json_t *each;
    json_array_foreach (compilations, index, each) {
        const char *source = json_string_value(json_object_get(each, "file"));
        const char *object =
            strstr(json_string_value(json_object_get(each, "command")), " -o ") + 4;
        if (strstr(source, tree) == source &&
            strstr(source, "/framework/") == source + strlen(tree))
            fprintf(script, "echo 'FILE %s'; nm -gP --defined-only '%s/%.*s'\n",
                    source + strlen(tree) + 1,
                    json_string_value(json_object_get(each, "directory")),
                    (int)strcspn(object, " "), object);
    }
    fclose(script);
    return test_run_ok("sh -e list-symbols >symbols && test -s symbols && "
                       "awk '$1 == \"FILE\" { file = $2; next } "
                       "$1 !~ /^(__.*|" ENTRY_POINTS ")$/ && !seen[$1, file]++ { print $1, file }' "
                       "symbols" REPEATED)
        .out;
}

START_TEST(no_tag_is_defined_twice)
{
    const char *repeated = repeated_tags(TEST_SOURCE_DIR);
    ck_assert_msg(!*repeated, "\n%.3000s", repeated);
}

START_TEST(no_function_or_variable_is_defined_twice)
{
    const char *repeated = repeated_symbols(TEST_SOURCE_DIR, test_build_dir());
    ck_assert_msg(!*repeated, "\n%.3000s", repeated);
}

START_TEST(planted_namesakes_are_found)
{
    test_run_ok("mkdir abi framework plugins");
    test_write_file("framework/a.c", "struct gtally_t { int a; };\n"
                                     "int gtally_v, gtally_only_here;\n"
                                     "void gtally_f(void) {}\n"
                                     "int main(void) {}\n");
    test_write_file("framework/b.c", "typedef enum gtally_t { B } gtally_t;\n"
                                     "const char gtally_v = 1;\n"
                                     "static int gtally_only_here;\n"
                                     "int gtally_f(int b) { return b; }\n"
                                     "int main(void) {}\n");
    test_write_file("compile_commands.json", "[{\"directory\": \".\", \"command\": \"cc -o a.o\", "
                                             "\"file\": \"./framework/a.c\"},"
                                             "{\"directory\": \".\", \"command\": \"cc -o b.o\", "
                                             "\"file\": \"./framework/b.c\"}]");
    test_run_ok("cc -c framework/a.c framework/b.c");
    ck_assert_str_eq(repeated_tags("."), "gtally_t framework/a.c\ngtally_t framework/b.c\n");
    ck_assert_str_eq(repeated_symbols(".", "."),
                     "gtally_f framework/a.c\ngtally_f framework/b.c\n"
                     "gtally_v framework/a.c\ngtally_v framework/b.c\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("structure-names");
    TCase *tests = test_add_case(suite, "names");
    tcase_add_test(tests, no_tag_is_defined_twice);
    tcase_add_test(tests, no_function_or_variable_is_defined_twice);
    tcase_add_test(tests, planted_namesakes_are_found);
    return suite;
}
