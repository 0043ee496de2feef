/* Limits files: what they select, their amounts, and their mistakes. */
#include "check/cases.h"

#include <stdio.h>

#define TIME "counter = gpu.time\n"
#define COUNT "counter = " FRAGMENTS "\n"

/* "Blur X" takes 10% longer, "Blur, Y" has 50 more fragments, and "Scene" 100 fewer. */
static void make_runs(void)
{
    check_make_pair(3, 0,
                    MADE_EVENTS({"Scene", "lit", 4 * MADE_MS, .fragments = 1000},
                                {"Post|Blur X", "blur", MADE_MS, .fragments = 100},
                                {"Post|Blur, Y", "blur", MADE_MS, .fragments = 100}),
                    MADE_EVENTS({"Scene", "lit", 4 * MADE_MS, .fragments = 900},
                                {"Post|Blur X", "blur", 1100000, .fragments = 100},
                                {"Post|Blur, Y", "blur", MADE_MS, .fragments = 150}));
}

static void write_limit(const char *body)
{
    char text[512];
    snprintf(text, sizeof text, "[limit mine]\n%s\n", body);
    test_write_file("limits.ini", text);
}

static const struct {
    const char *body;
    const char *failures;
} limits[] = {
    {TIME "label = Blur*\nmax_increase = 3%", "Post/Blur X: gpu.time\n"},
    {TIME "label = Blur*\nmax_increase = 10%", ""},
    {TIME "label = Blur*\nmax_increase = 99 us", "Post/Blur X: gpu.time\n"},
    {TIME "label = Blur*\nmax_increase = 0.1ms", ""},
    {TIME "label = Blur*\nmax_increase = 5% + 49µs", "Post/Blur X: gpu.time\n"},
    {TIME "label = Blur*\nmax_increase = 5% + 50us", ""},
    {TIME "label = /Post/* X, Scene\nmax_increase = 0", "Post/Blur X: gpu.time\n"},
    {TIME "label = Post\nmax_increase = 4%", "Post: gpu.time\n"},
    {TIME "pipeline = blur\nmax_increase = 4%", "Post/Blur X:blur gpu.time\n"},
    {TIME "max_increase = 2%", ""},
    {TIME "by = label\nmax_increase = 3% or 1.6% of total",
     "Post/Blur X: gpu.time\nPost: gpu.time\n"},
    {TIME "by = label\nmax_increase = 3%  OR  1.7 % of the total", ""},
    {TIME "by = label\nmax_increase = 1.7% of total", ""},
    {TIME "max = 0.0002 min", ""},
    {TIME "max = 0.0001min", ": gpu.time\n"},
    {TIME "max = 6ms", ": gpu.time\n"},
    {TIME "by = label\nexcept = Post\nmax_increase = 0", ""},
    {COUNT "label = Blur, Y\nmax_increase = 49", "Post/Blur, Y: " FRAGMENTS "\n"},
    {COUNT "label = Blur\\, Y\nmax_increase = 50", ""},
    {COUNT "by = label\nmax_decrease = 9%", "Scene: " FRAGMENTS "\n"},
    {COUNT "label = Scene\nmin = 901", "Scene: " FRAGMENTS "\n"},
    {COUNT "label = Scene\nmin = 900", ""},
    {"Counter = FRAGMENT.*\r\nLabel = Post\r\nMax Increase = 0 ; none\r", "Post: " FRAGMENTS "\n"},
    {"counter = each\nlabel = Scene\nmax_increase = 5%\n"
     "[counter each]\nformula = gpu.time / " FRAGMENTS,
     "Scene: each\n"},
};

START_TEST(a_limit_fails_just_the_work_that_passes_it)
{
    make_runs();
    write_limit(limits[_i].body);
    const json_t *document =
        check_compare(*limits[_i].failures != '\0', "check --limits none -f limits.ini");
    ck_assert_str_eq(check_findings(document, "failed"), limits[_i].failures);
}
END_TEST

static const struct {
    const char *body;
    int status;
    const char *message;
} mistakes[] = {
    {TIME "label = Bloom*\nmax_increase = 50%", 1, "neither run has a label 'Bloom*'"},
    {TIME "label = Scene, Scnee\nmax_increase = 50%", 1, "a label 'Scnee' (did you mean Scene?)"},
    {TIME "pipeline = fog\nmax_increase = 50%", 1, "neither run has a pipeline 'fog'"},
    {TIME "label = Scene\npipeline = blur\nmax_increase = 50%", 1, "gave nothing to compare"},
    {"counter = gpu.tmie\nmax_increase = 50%", 1, "did you mean gpu.time?"},
    {"counter = dram.read_bytes\nmax_increase = 50%", 1, "dram.read_bytes"},
    {"counter = dram.read_bytes\nmax_increase = 0\noptional = yes", 1, "no limit found anything"},
    {TIME "max_increase = 1,5%", 2, "limits.ini:3: max_increase: '1,5%' is no amount"},
    {TIME "max_increase = -3%", 2, "limits.ini:3: max_increase: '-3%' is no amount"},
    {TIME "max_increase = nan", 2, "limits.ini:3: max_increase: 'nan' is no amount"},
    {TIME "max_increase = 3 MB", 2, "limits.ini:3: max_increase: '3 MB' does not suit gpu.time"},
    {TIME "max_increase = 3", 2, "limits.ini:3: max_increase: '3' needs a unit"},
    {TIME "max = 3%", 2, "limits.ini:3: max: '3%' does not suit gpu.time"},
    {TIME "max_increase = 3% or 10us", 2, "limits.ini:3: max_increase: '3% or 10us' is no amount"},
    {TIME "max_increase = 3% or 1ms of total", 2, "end it as in"},
    {TIME "max_increase = 3% of frame", 2, "end it as in"},
    {TIME "max_increase = 3%\nrule_out = 6", 2, "limits.ini:4: rule_out: '6' needs a unit"},
    {TIME "max = 3ms\nrule_out = 6%", 2, "limits.ini:4: rule_out is about a change"},
    {TIME "max_increase = 3%\nrule_out = 1%", 2, "limits.ini:4: rule_out is less"},
    {"counter = frame.time.max\nmax = 3ms", 2, "end it in .median, .worst"},
    {"counter = frame.time.p99\nlabel = Post\nmax = 3ms", 2, "is of the whole run"},
    {TIME "max_incraese = 3%", 2, "limits.ini:3: "},
    {TIME "by = frame\nmax_increase = 3%", 2, "limits.ini:3: by: 'frame' is no level"},
    {TIME "label =\nmax_increase = 3%", 2, "limits.ini:3: 'label' names nothing"},
    {TIME, 2, "limits.ini:1: [limit mine] limits nothing"},
    {"max_increase = 3%", 2, "limits.ini:1: "},
};

START_TEST(a_mistaken_limit_never_passes)
{
    make_runs();
    write_limit(mistakes[_i].body);
    test_run_refused(mistakes[_i].status, mistakes[_i].message,
                     "gputally check --limits none -f limits.ini base new >&2");
}
END_TEST

START_TEST(a_file_adds_to_the_default_and_replaces_a_limit_of_the_same_name)
{
    make_runs();
    test_write_file("limits.ini", "[limit time]\n" TIME "max_increase = 50%\n");
    ck_assert_str_eq(check_findings(check_compare(1, "check -f limits.ini"), "failed"),
                     "Post/Blur, Y:blur " FRAGMENTS "\nPost: " FRAGMENTS "\n");
    test_run_refused(2, "only counts, default", "gputally check --limits cuonts base new");
    test_run_refused(2, "there are no limits", "gputally check --limits none base new");
    test_write_file("limits.ini", "; nothing yet\n");
    test_run_refused(2, "limits.ini has no [limit NAME]", "gputally check -f limits.ini base new");
}
END_TEST

static const struct {
    const char *body;
    made_event changed[4]; /* the base has 100 fragments in each of no label, BlurH and BlurV */
    const char *failures;
} unmatched[] = {
    {COUNT "label = Blur*\nmax_increase = 5%",
     {{NULL, "p", 1, .fragments = 100},
      {"BlurH", "p", 1, .fragments = 100},
      {"BlurV2", "p", 1, .fragments = 106}},
     "BlurV2: " FRAGMENTS "\n"},
    {COUNT "label = Blur*\nmax_increase = 5%",
     {{NULL, "p", 1, .fragments = 100},
      {"BlurH", "p", 1, .fragments = 100},
      {"BlurV2", "p", 1, .fragments = 105}},
     ""},
    /* Removed work that the limit is not about earns nothing. */
    {COUNT "label = Blur*\nmax_increase = 5%",
     {{"BlurZ", "p", 1, .fragments = 100},
      {"BlurH", "p", 1, .fragments = 100},
      {"BlurV", "p", 1, .fragments = 100}},
     "BlurZ: " FRAGMENTS "\n"},
    {COUNT "by = label\nmax_increase = 5%",
     {{NULL, "p", 1, .fragments = 106},
      {"BlurH", "p", 1, .fragments = 100},
      {"BlurV", "p", 1, .fragments = 100}},
     ": " FRAGMENTS "\n"},
    {COUNT "by = label\nexcept = Debug*\nmax_increase = 5%",
     {{"Debug", "p", 1, .fragments = 900},
      {"BlurH", "p", 1, .fragments = 100},
      {"BlurV", "p", 1, .fragments = 100}},
     ""},
};

START_TEST(added_renamed_and_unlabelled_work_is_held_to_a_limit)
{
    check_make_pair(1, 0,
                    MADE_EVENTS({NULL, "p", 1, .fragments = 100},
                                {"BlurH", "p", 1, .fragments = 100},
                                {"BlurV", "p", 1, .fragments = 100}),
                    unmatched[_i].changed);
    write_limit(unmatched[_i].body);
    const json_t *document =
        check_compare(*unmatched[_i].failures != '\0', "check --limits none -f limits.ini");
    ck_assert_str_eq(check_findings(document, "failed"), unmatched[_i].failures);
}
END_TEST

START_TEST(the_example_limits_work)
{
    make_runs();
    ck_assert_str_eq(check_findings(check_compare(1, "check --limits none -f " TEST_SOURCE_DIR
                                                     "/examples/ci/limits.ini"),
                                    "failed"),
                     "Post/Blur, Y: " FRAGMENTS "\nPost/Blur X: gpu.time\nPost: " FRAGMENTS "\n");
}
END_TEST

void check_add_limits(Suite *suite)
{
    TCase *tests = test_add_case(suite, "limits");
    tcase_add_loop_test(tests, a_limit_fails_just_the_work_that_passes_it, 0,
                        GTALLY_COUNT_OF(limits));
    tcase_add_loop_test(tests, a_mistaken_limit_never_passes, 0, GTALLY_COUNT_OF(mistakes));
    tcase_add_test(tests, a_file_adds_to_the_default_and_replaces_a_limit_of_the_same_name);
    tcase_add_loop_test(tests, added_renamed_and_unlabelled_work_is_held_to_a_limit, 0,
                        GTALLY_COUNT_OF(unmatched));
    tcase_add_test(tests, the_example_limits_work);
}
