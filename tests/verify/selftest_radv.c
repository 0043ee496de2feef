/* selftest on the real RADV, over a stand-in GPU that counts what a sound card would. It passes,
 * and fails once a mend of the plugins is undone. */
#include "radv/chips.h"
#include "support/radv.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define INSTALLED "prefix/bin/gputally"
#define SELFTEST INSTALLED " selftest --format csv --work "

/* The children must be started through with-radv too. */
static void install(void)
{
    test_write_file("wrapper", "#!/bin/sh\nexec with-radv \"$0.real\" \"$@\"\n");
    test_run_ok("cmake --install '%s' --prefix \"$PWD/prefix\" && for program in " INSTALLED
                " prefix/lib/gputally/known-work prefix/lib/gputally/gputally-range-check; do mv "
                "$program $program.real && "
                "install wrapper $program; done",
                test_build_dir());
}

/* The ids of the events that the work moves. */
static const struct generation {
    const char *name, *waves, *shaders;
    int valu, salu, flat, all, valu_cycles, compute_busy, groups, compute_waves;
} generations[] = {
    {"gfx103", "SQ 4", "SQ", 64, 60, 57, 49, 117, 45, 46, 49},
    {"gfx11", "SQG 20", "SQWGP", 62, 58, 56, 48, 103, 38, 39, 42},
};

/* One dispatch. The instructions are each wave's, as RADV's listing of the shader has them. */
typedef struct dispatch_counts {
    long groups, clocks, valu, salu, flat;
} dispatch_counts;

static void write_dispatch(FILE *out, const radv_chip *chip, dispatch_counts work)
{
    const struct generation *ids = &generations[strcmp(chip->generation, "gfx11") == 0];
    const long waves = work.groups;
    fprintf(out, "dispatch %ld %ld\nCPF 24 0 %ld\n", work.groups, work.clocks, work.clocks);
    fprintf(out, "SPI %d * %ld\n", ids->compute_busy, work.clocks * chip->engines);
    fprintf(out, "SPI %d * %ld\nSPI %d * %ld\n%s * %ld\n", ids->groups, waves, ids->compute_waves,
            waves, ids->waves, waves);
    const long counts[][2] = {{ids->valu, work.valu},
                              {ids->salu, work.salu},
                              {ids->flat, work.flat},
                              {ids->all, work.valu + work.salu + work.flat},
                              {ids->valu_cycles, 2 * work.valu}};
    for (int i = 0; i < COUNT_OF(counts); i++)
        fprintf(out, "%s %ld * %ld\n", ids->shaders, counts[i][0], counts[i][1] * waves);
    fprintf(out, "%s_CS %d * %ld\n%s_CS 4 * %ld\n", ids->shaders, ids->valu, work.valu * waves,
            ids->shaders, waves);
}

static void use_sound_card(int index)
{
    const radv_chip *chip = use_chip(index);
    const long units = (long)chip->engines * chip->arrays * chip->units;
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    write_dispatch(out, chip, (dispatch_counts){32768, 1000000, 30, 30, 128});
    fprintf(out, "GL2C 83 * %1$d\nGL2C 85 * %1$d\nGL2C 102 * %2$d\n", (256 << 20) / 64,
            (256 << 20) / 128);
    write_dispatch(out, chip, (dispatch_counts){16384, 8000000, 32768 + 20, 770, 1});
    write_dispatch(out, chip, (dispatch_counts){8192, 4000000, 2000, 770, 1});
    fprintf(out, "TA 68 * %d\n", 8192 * 64 * 256 / 4);
    write_dispatch(out, chip,
                   (dispatch_counts){32000, 25000000, 6 * units * 128 + 20, 18 * units, 1});
    fputs("dispatch * 4096\nCPF 24 0 4096\n", out);
    fclose(out);
    use_counts(text);
    setenv("GPUTALLY_AMD_ROUTE", "capture", 1);
    setenv("RADV_THREAD_TRACE_BUFFER_SIZE", "65536", 1);
    install();
}

START_TEST(a_sound_card_passes_on_each_route)
{
    use_sound_card(_i ? NAVI31 : NAVI21);
    const char *findings = test_run_ok(SELFTEST "'[ks]*'").out;
    test_assert_contains(findings, "known-copy,dram.read_bytes,passed,\"2147483648,");
    test_assert_contains(findings,
                         "known-copy,dram.write_bytes,skipped,\"it needs RADV's captures");
    test_assert_contains(findings, "known-copy (capture),dram.write_bytes,passed,\"2147483648,");
    test_assert_contains(findings, "(capture),TA_SOME.PERF_SEL_MIP_1_CYCLE_QUADS,passed,");
    test_assert_contains(findings,
                         "saturated-alu (capture),CSThreadGroupsLaunched,passed,\"256000,");
    test_assert_contains(findings, _i ? "saturated-alu,alu.utilization,skipped,\"it is withheld"
                                      : "saturated-alu,alu.utilization,passed,");
    test_assert_contains(findings, _i ? "known-instructions,shader.instructions,skipped,"
                                      : "known-instructions,shader.instructions,passed,");
}
END_TEST

START_TEST(a_sound_card_passes_on_the_direct_route)
{
    use_sound_card(_i ? NAVI31 : NAVI21);
    setenv("GPUTALLY_AMD_ROUTE", "direct", 1);
    const char *findings = test_run_ok(SELFTEST "'[ks]*'").out;
    test_assert_contains(findings, "known-copy (direct),dram.write_bytes,passed,\"2147483648,");
    test_assert_contains(findings, "known-instructions (direct),shader.instructions,passed,");
    test_assert_contains(findings, "(direct),TA.PERF_SEL_MIP_1_CYCLE_QUADS,passed,");
    test_assert_contains(findings, "saturated-alu (direct),alu.utilization,passed,");
}
END_TEST

static const struct {
    const char *fault;
    int chip;
    const char *work, *finding;
} planted[] = {
    {"repeated-wires", NAVI21, "known-copy", "(capture),dram.*_bytes,failed"},
    {"low-half", NAVI21, "saturated-alu", "(capture),alu.utilization,failed"},
    {"some-wgps", NAVI31, "known-instructions", "(capture),shader.instructions,failed"},
    {"some-cus", NAVI21, "known-texture-reads", "(capture),TA.PERF_SEL_MIP_1_CYCLE_QUADS,failed"},
    {"some-engines", RX_6800, "known-copy", "(capture),CSThreadGroupsLaunched,failed"},
    {"unasked-captures", NAVI21, "wait-before-signal", "failed,wait-before-signal hung"},
    {"write-size", NAVI31, "known-copy", "known-copy,dram.write_bytes,failed,\"3221225472,"},
    {"summed-queries", NAVI31, "known-instructions",
     "known-instructions,shader.instructions,failed"},
    {"small-ring", NAVI31, "saturated-alu", "(capture),CSThreadGroupsLaunched,failed"},
    {"summed-queries", NAVI21, "known-copy", "known-copy,shader.instructions,failed"},
};

START_TEST(a_planted_fault_fails)
{
    use_sound_card(planted[_i].chip);
    setenv("PLANTED", planted[_i].fault, 1);
    /* That is RADV's own size. */
    if (strcmp(planted[_i].fault, "small-ring") == 0)
        setenv("RADV_CACHE_COUNTERS_BUFFER_SIZE", "33554432", 1);
    test_run_ok("cp '%s'/tests/planted/*.so prefix/lib/gputally/plugins", test_build_dir());
    const test_output printed = test_run(SELFTEST "%s | tee findings", planted[_i].work);
    ck_assert_msg(test_run("grep '%s' findings", planted[_i].finding).status == 0, "%s%s",
                  printed.out, printed.err);
}
END_TEST

START_TEST(no_default_hangs_a_program_that_waits_early)
{
    use_sound_card(NAVI21);
    const char *findings = test_run(SELFTEST "wait-before-signal").out;
    test_assert_contains(findings, "wait-before-signal,CSBusy,skipped");
    ck_assert_ptr_null(strstr(findings, "hung"));
    ck_assert_ptr_null(strstr(findings, "(capture)"));
}
END_TEST

START_TEST(a_route_that_gives_nothing_fails_with_its_cause)
{
    use_sound_card(NAVI31);
    use_counts("dispatch * 0\ndraw * 0\n");
    const test_output output = test_run(SELFTEST "one-draw");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "one-draw (capture),PSPixelsOut,failed,");
    test_assert_contains(output.out, "RADV's captures have no samples");
}
END_TEST

/* RADV's queries cannot measure a render pass's load and store. */
START_TEST(a_sampler_of_narrow_scope_passes_plugin_check)
{
    use_chip(NAVI31);
    install();
    const char *findings =
        test_run(INSTALLED " plugin-check --format csv prefix/lib/gputally/plugins/amd-gfx11.so")
            .out;
    test_assert_contains(findings, "validation with query,passed");
    test_assert_contains(findings, "measuring with query,passed");
    /* The stand-in's counts are made up, and no other check may fail. */
    const char *last = strstr(findings, "portable values,");
    ck_assert_msg(last && !memmem(findings, (size_t)(last - findings), ",failed,", 8), "%.3000s",
                  findings);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("selftest-radv");
    if (!test_has_radv("selftest on RADV"))
        return suite;
    TCase *tests = test_add_case(suite, "sound");
    tcase_add_loop_test(tests, a_sound_card_passes_on_each_route, 0, 2);
    tcase_add_test(tests, no_default_hangs_a_program_that_waits_early);
    tcase_add_test(tests, a_route_that_gives_nothing_fails_with_its_cause);
    tcase_add_test(tests, a_sampler_of_narrow_scope_passes_plugin_check);
    tcase_add_loop_test(test_add_case(suite, "direct"), a_sound_card_passes_on_the_direct_route, 0,
                        2);
    tests = test_add_case(suite, "planted");
    tcase_add_loop_test(tests, a_planted_fault_fails, 0, COUNT_OF(planted));
    return suite;
}
