/* Arguments, folders and shaders' source stay out of a run and all that is made from it. */
#include "run/made_run.h"
#include "run/privacy/command_line.h"
#include "run/privacy/folders.h"
#include "run/privacy/shader_source.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define DIGEST " ... #[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"

static const char *const commands[][2] = {
    {"game", "game"},
    {"", ""},
    {"./game", "game" DIGEST},
    {"/home/ann/game --token=a/b", "game" DIGEST},
    {"'/home/Ann Lee/My Game' level", "My Game" DIGEST},
    {"'/opt/chrome --type=gpu --key=a/b'", "chrome" DIGEST},
    {"'Z:\\home\\ann\\game.exe'", "game.exe" DIGEST},
    {"(TOKEN=a game --fast)", "game" DIGEST},
    {"TOKEN=a KEY='b c' PIN=$(cat d e) /home/Ann\\ Lee/game", "game" DIGEST},
};

START_TEST(a_command_line_becomes_a_name_and_a_digest)
{
    const char *shortened = gtally_short_command(commands[_i][0]);
    ck_assert_msg(fnmatch(commands[_i][1], shortened, 0) == 0, "%s", shortened);
    ck_assert_str_eq(gtally_short_command(shortened), shortened);
}

static const char *const secret_lines[] = {"game --pin=%04d --fast", "game --api-key %04d",
                                           "sh -c 'DB_PASSWORD=%04d game'"};

/* Of 10,000 guesses, one in 256 should fit: 39, give or take 6. */
START_TEST(a_short_secret_cannot_be_found_by_guessing)
{
    char line[64];
    snprintf(line, sizeof line, secret_lines[_i], 4711);
    const char *stored = gtally_short_command(line);
    int fitting = 0;
    for (int guess = 0; guess < 10000; guess++) {
        snprintf(line, sizeof line, secret_lines[_i], guess);
        fitting += strcmp(gtally_short_command(line), stored) == 0;
    }
    ck_assert_int_ge(fitting, 15);
    ck_assert_int_le(fitting, 70);
}

/* Runs are compared by it, so a change would set every stored run apart from every new one. */
START_TEST(the_digest_stays_what_stored_runs_have)
{
    ck_assert_str_eq(gtally_short_command("./game --level 3 --token=abc"), "game ... #42aa");
}

static const char *const sentences[][2] = {
    {"cannot read /home/ann/a.ini: gone", "cannot read a.ini: gone"},
    {"'/home/Ann Lee/My Game' failed", "'My Game' failed"},
    {"in /home/Ann Lee/out (../b/c, ~/d)", "in out (c, d)"},
    {"X=/home/a/b:/home/c/d", "X=b:d"},
    {"set /proc/sys/dev/i915/paranoid, or use /tmp", NULL},
    {"'Scene/Opaque' is 1/2 or 3 / 4; see https://example.org/a/b", NULL},
};

START_TEST(a_note_loses_its_folders)
{
    char *text = strdup(sentences[_i][0]);
    gtally_remove_folders(text);
    ck_assert_str_eq(text, sentences[_i][sentences[_i][1] ? 1 : 0]);
}

static void compile(const char *options, int comments)
{
    test_run_ok("mkdir -p PRIVATE_folder");
    test_write_file("PRIVATE_folder/part.glsl", "// PRIVATE_included\nuint one() { return 1; }\n");
    test_run_ok("cd PRIVATE_folder && { printf '%%s\\n' '#version 450' "
                "'#extension GL_GOOGLE_include_directive : enable' '#include \"part.glsl\"' "
                "'layout(binding = 0) buffer Out { uint value; };' "
                "'void main() { value = one(); }'; seq -f '// PRIVATE_comment %%g' %d; } >fill.comp"
                " && glslangValidator --quiet -V -DPRIVATE_macro %s -o ../fill.spv $PWD/fill.comp",
                comments, options);
    test_run_ok("grep -aq PRIVATE_comment fill.spv");
}

/* The first is so long that its text goes on in a second instruction. */
static const struct {
    const char *options;
    int comments;
} debug_options[] = {{"-g", 14000}, {"-g --target-env vulkan1.2", 3}, {"-gVS", 3}};

static void *read_module(size_t *bytes)
{
    struct stat file;
    ck_assert_int_eq(stat("fill.spv", &file), 0);
    *bytes = (size_t)file.st_size;
    return test_read_file("fill.spv");
}

START_TEST(a_module_loses_its_source_and_stays_valid)
{
    compile(debug_options[_i].options, debug_options[_i].comments);
    size_t bytes;
    const void *whole = read_module(&bytes);
    const void *stripped = gtally_without_source(whole, &bytes);
    ck_assert_ptr_null(memmem(stripped, bytes, "PRIVATE", strlen("PRIVATE")));
    test_write_bytes("stripped.spv", stripped, bytes);
    test_assert_contains(test_run_ok("spirv-val stripped.spv && spirv-dis stripped.spv").out,
                         "OpString \"fill.comp\"");
    test_run_ok("for name in fill stripped; do spirv-dis --raw-id $name.spv | "
                "sed -n '/= OpFunction /,$p' >$name.code; done; cmp fill.code stripped.code");
}

START_TEST(a_damaged_module_never_grows)
{
    compile("-gVS", 3);
    size_t whole_bytes;
    uint32_t *words = read_module(&whole_bytes);
    unsigned short seed[3] = {15, 5, 1};
    for (int trial = 0; trial < 3000; trial++) {
        uint32_t *word = words + (size_t)nrand48(seed) % (whole_bytes / 4), kept = *word;
        *word ^= 1U << nrand48(seed) % 32;
        const size_t given = trial % 4 ? whole_bytes : (size_t)nrand48(seed) % whole_bytes;
        size_t bytes = given;
        free(gtally_without_source(words, &bytes));
        ck_assert_uint_le(bytes, given);
        *word = kept;
    }
}

/* Its arguments, its children's, its folder, its environment, a set's file and its shader. */
static void record(const char *run, const char *options, const char *token, int status)
{
    test_use_driver(0);
    compile("-g", 3);
    test_write_file("PRIVATE_folder/mine.ini", "[counter twice]\nformula = 2 * gpu.time\n");
    test_write_file("PRIVATE_folder/start", "#!/bin/sh\nnamed-work PRIVATE_folder/../fill.spv && "
                                            "zoned-work && exit $STATUS\n");
    const test_output output = test_run(
        "chmod +x PRIVATE_folder/start; STATUS=%d SETTING=PRIVATE_value gputally record -q %s -f "
        "$PWD/PRIVATE_folder/mine.ini -c twice,gpu.time -o %s -- PRIVATE_folder/start --token=%s",
        status, options, run, token);
    ck_assert_msg(output.status == status, "%s", output.err);
}

/* Makes all that can be made of the two, and gives the names of the files that hold `text`. */
static const char *outputs_with(const char *text)
{
    test_run_ok("mkdir out; for format in table html trace; do "
                "gputally report base --format $format -o out/report.$format || exit; done; "
                "gputally diff base new --format html -o out/diff.html && "
                "gputally check base new --format json -o out/check.json --junit out/check.xml "
                "--markdown out/check.md; test -s out/check.md");
    return test_run("cd out; grep -al '%s' * | xargs", text).out;
}

START_TEST(nothing_private_is_in_a_run_or_its_reports)
{
    record("base", "", "PRIVATE_1", 0);
    record("new", "", "PRIVATE_2", 0);
    record("failed", "", "PRIVATE_3", 3);
    ck_assert_str_eq(outputs_with("PRIVATE"), "\n");
    test_assert_contains(test_read_file("out/check.md"), "the command lines differ");
    test_run_ok("gputally report base --format json -o json && "
                "gputally shader --target vulkan --format json -o shaders base");
    test_assert_contains(test_read_file("shaders"), "fill.comp");
    test_assert_contains(test_run_ok("gputally report failed").err, "'start' exited with status 3");
    ck_assert_str_eq(test_run("grep -aoH 'PRIVATE.\\{0,9\\}' base new failed json shaders").out,
                     "");
}

START_TEST(a_failure_names_no_folder_though_the_path_needs_quoting)
{
    test_use_driver(0);
    test_run_refused(3, "'it's' exited with status 3",
                     "mkdir 'PRIVATE folder' && cp \"$(command -v sh)\" \"PRIVATE folder/it's\" && "
                     "gputally record -q -o run -- \"PRIVATE folder/it's\" -c "
                     "'known-work exit status=3'");
    ck_assert_str_eq(test_run("grep -ac PRIVATE run").out, "0\n");
}

START_TEST(one_option_keeps_it_all_and_a_merge_takes_it_out)
{
    record("base", "--keep-private", "PRIVATE_1", 0);
    record("new", "", "PRIVATE_1", 0);
    test_assert_contains(test_run_ok("gputally report base").out,
                         "program: PRIVATE_folder/start --token=PRIVATE_1\n");
    test_assert_contains(test_run_ok("gputally shader --target vulkan --format json base").out,
                         "PRIVATE_comment 3");
    ck_assert_ptr_null(strstr(test_run("gputally check base new").out, "command lines differ"));
    test_run_ok("gputally merge base new -o both && gputally merge base -o public");
    ck_assert_str_eq(test_run("grep -al PRIVATE both public").out, "");
    ck_assert_str_eq(test_run_ok("gputally report --format csv public").out,
                     test_run_ok("gputally report --format csv base").out);
}

/* Its command line is sh -c 'known-work timed-draws count=1 && zoned-work'. */
START_TEST(reports_of_an_older_run_leave_its_arguments_out)
{
    test_run_ok("cp '" TEST_SOURCE_DIR "/tests/promises/v1/run.gtally' base && cp base new && "
                "sqlite3 new \"UPDATE facts SET value = 'sh timed-draws' WHERE name = 'command';"
                "INSERT INTO notes SELECT NULL, 0, printf('''%%.80s'' dropped zones in /home/"
                "timed-draws/x', command) FROM processes\" && gputally merge base -o public");
    ck_assert_str_eq(outputs_with("timed-draws"), "\n");
    test_assert_contains(test_run_ok("gputally report new").err, "'known-work' dropped zones in x");
    ck_assert_str_eq(test_run("grep -al timed-draws public").out, "");
    ck_assert_ptr_null(strstr(test_run("gputally check base public").out, "command lines differ"));
}

/* There are 256 digests for these 600 lines, on many pages of the file. */
START_TEST(processes_with_one_digest_stay_apart_and_leave_no_bytes)
{
    made_repeats("many", (made_options){0}, 1, 0,
                 MADE_EVENTS({"A", "lit", MADE_MS, .fragments = 1}));
    test_run_ok("sqlite3 many \"INSERT INTO processes SELECT NULL, 0, 'test --token=PRIVATE_' || "
                "value FROM generate_series(1, 600)\" && gputally merge many -o once && "
                "gputally merge once -o twice");
    ck_assert_str_eq(
        test_run("sqlite3 twice 'SELECT count(*) FROM processes'; grep -ac PRIVATE once").out,
        "601\n0\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("privacy");
    TCase *tests = test_add_case(suite, "parts");
    tcase_add_loop_test(tests, a_command_line_becomes_a_name_and_a_digest, 0, COUNT_OF(commands));
    tcase_add_loop_test(tests, a_short_secret_cannot_be_found_by_guessing, 0,
                        COUNT_OF(secret_lines));
    tcase_add_test(tests, the_digest_stays_what_stored_runs_have);
    tcase_add_loop_test(tests, a_note_loses_its_folders, 0, COUNT_OF(sentences));
    tcase_add_loop_test(tests, a_module_loses_its_source_and_stays_valid, 0,
                        COUNT_OF(debug_options));
    tcase_add_test(tests, a_damaged_module_never_grows);
    tests = test_add_case(suite, "runs");
    tcase_add_test(tests, nothing_private_is_in_a_run_or_its_reports);
    tcase_add_test(tests, a_failure_names_no_folder_though_the_path_needs_quoting);
    tcase_add_test(tests, one_option_keeps_it_all_and_a_merge_takes_it_out);
    tcase_add_test(tests, reports_of_an_older_run_leave_its_arguments_out);
    tcase_add_test(tests, processes_with_one_digest_stay_apart_and_leave_no_bytes);
    return suite;
}
