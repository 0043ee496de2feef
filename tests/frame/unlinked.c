/* Programs that do not link the library. */
#include "frame/frames.h"

static const char *const compilers[] = {"cc -std=c99", "c++ -x c++ -std=c++11 -O2"};

static void build(int compiler, const char *mode)
{
    test_run_ok("S='" TEST_SOURCE_DIR
                "' && %s -D%s -Wall -Wextra -Wpedantic -Wshadow -Werror " TEST_SANITIZE
                " -I\"$S/abi\" -I\"$S/framework/include\" "
                "\"$S\"/tests/frame/unlinked/*.c -ldl -o program",
                compilers[compiler], mode);
}

START_TEST(needs_no_library_with_zones_compiled_out)
{
    build(_i, "GTALLY_NO_ZONES");
    ck_assert_str_eq(test_run_ok("./program '%s/lib/libgputally.so.0'", test_build_dir()).out,
                     "loaded 0\n");
}
END_TEST

START_TEST(records_zones_through_a_library_that_it_loads)
{
    build(_i, "GTALLY_DLOPEN");
    ck_assert_str_eq(test_run_ok("./program '%s/lib/libgputally.so.0'", test_build_dir()).out,
                     "loaded 1\n0 outer\n1 inner\n");
    ck_assert_str_eq(test_run_ok("./program ./absent.so").out, "loaded 0\n");
    ck_assert_str_eq(test_run_ok("./program libm.so.6").out, "loaded 0\n");
}
END_TEST

void add_unlinked_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "unlinked");
    tcase_add_loop_test(tests, needs_no_library_with_zones_compiled_out, 0, COUNT_OF(compilers));
    tcase_add_loop_test(tests, records_zones_through_a_library_that_it_loads, 0,
                        COUNT_OF(compilers));
}
