/* Traces and counters that other people recorded on real cards. The project holds none of them. */
#include "thread_traces/cases.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORDINGS TEST_SOURCE_DIR "/../shared/amd/recordings"

enum { WGPS_PER_ENGINE = 8 };

static const char *recordings;

/* The cards counted VALU instructions, and each wave of a kernel runs the same number. The matrix
 * product's grid of 32 by 32 groups has one wave each. */
static const struct kernel {
    const char *generation;
    const char *folder;
    const char *name;
    int engines;
    uint64_t instructions_per_wave;
    uint64_t waves;
} kernels[] = {
    {"gfx11", "gfx1100-gemm", "r_32_32_16_2", 6, 30, 1024},
    {"gfx11", "gfx1100-plus", "E_3", 6, 2, 1},
    {"gfx11", "gfx1100-sync", "E_32_4", 6, 10, 1},
    {"gfx11", "gfx1100-sync", "custom_lds_sync", 6, 6, 4},
    {"gfx12", "gfx1200-gemm", "r_32_32_16_2", 4, 30, 1024},
    {"gfx12", "gfx1200-plus", "E_3", 4, 2, 1},
    {"gfx12", "gfx1200-sync", "E_32_4", 4, 10, 1},
    {"gfx12", "gfx1200-sync", "custom_lds_sync", 4, 6, 4},
    {"gfx12", "gfx1200-handwritten", "custom_handwritten", 4, 360, 4},
};

typedef struct trace {
    const uint8_t *bytes;
    size_t length;
} trace;

static trace read_trace(const struct kernel *kernel, int engine)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/tinygrad/%s/%s-se%d*.sqtt", recordings, kernel->folder,
             kernel->name, engine);
    glob_t found;
    struct stat status;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    ck_assert_int_eq(stat(found.gl_pathv[0], &status), 0);
    const trace whole = {(uint8_t *)test_read_file(found.gl_pathv[0]), (size_t)status.st_size};
    globfree(&found);
    return whole;
}

static uint64_t engine_counter(const struct kernel *kernel, const char *counter, int engine)
{
    const test_output sum =
        test_run_ok("awk -F, '$1 == \"%s\" && $2 == \"%s\" && int($4 / %d) == %d { sum += $5 } "
                    "END { print sum }' '%s/tinygrad/%s/counters.csv'",
                    kernel->name, counter, WGPS_PER_ENGINE, engine, recordings, kernel->folder);
    return strtoull(sum.out, NULL, 10);
}

static totals decode(const struct kernel *kernel, trace one, bool is_marked)
{
    sqtt_timeline *timeline =
        begin_timeline(kernel->generation, (sqtt_params){.is_marked = is_marked});
    sqtt_timeline_add_engine(timeline, one.bytes, one.length);
    return finish_timeline(timeline, 0);
}

START_TEST(each_engines_waves_equal_its_counters)
{
    const struct kernel *kernel = &kernels[_i];
    for (int engine = 0; engine < kernel->engines; engine++) {
        const totals found = decode(kernel, read_trace(kernel, engine), false);
        ck_assert_uint_eq(found.gap_clocks, 0);
        ck_assert_uint_eq(found.waves * kernel->instructions_per_wave,
                          engine_counter(kernel, "SQ_INSTS_VALU", engine));
    }
}
END_TEST

START_TEST(the_engines_make_one_timeline)
{
    const struct kernel *kernel = &kernels[_i];
    sqtt_timeline *timeline = begin_timeline(kernel->generation, (sqtt_params){.is_marked = true});
    for (int engine = 0; engine < kernel->engines; engine++) {
        const trace one = read_trace(kernel, engine);
        sqtt_timeline_add_engine(timeline, one.bytes, one.length);
    }
    const totals found = finish_timeline(timeline, 0);
    ck_assert_uint_eq(found.gap_clocks, 0);
    ck_assert_uint_eq(found.waves, kernel->waves);
    /* The traces last 175,000 clocks or more, and no kernel 10,000. */
    ck_assert_uint_lt(found.clocks, 10000);
}
END_TEST

/* With one wave, RDNA 3's SQ is busy for that wave's life and a dozen clocks of launching it. */
START_TEST(a_waves_life_equals_the_busy_clocks)
{
    static const struct {
        struct kernel kernel;
        int engine;
    } singles[] = {{{"gfx11", "gfx1100-empty", "E", 6, 0, 1}, 1},
                   {{"gfx11", "gfx1100-plus", "E_3", 6, 2, 1}, 1},
                   {{"gfx11", "gfx1100-sync", "E_32_4", 6, 10, 1}, 2}};
    const struct kernel *kernel = &singles[_i].kernel;
    const totals found = decode(kernel, read_trace(kernel, singles[_i].engine), true);
    ck_assert_uint_eq(found.waves, 1);
    ck_assert_double_eq_tol((double)found.wave_clocks,
                            (double)engine_counter(kernel, "SQ_BUSY_CYCLES", singles[_i].engine),
                            16);
}
END_TEST

/* Cut at each line of 32 bytes, it must give all of its waves, or none before the first has
 * started, or else a gap. With its head gone it always has one. */
START_TEST(a_cut_or_wrapped_trace_has_a_gap)
{
    const struct kernel *kernel = &kernels[_i ? 4 : 0];
    const trace whole = read_trace(kernel, 2);
    const uint64_t waves = decode(kernel, whole, false).waves;
    int gaps = 0;
    for (size_t length = 32; length < whole.length; length += 32) {
        const totals cut = decode(kernel, (trace){whole.bytes, length}, false);
        ck_assert(cut.gap_clocks || cut.waves == 0 || cut.waves == waves);
        gaps += cut.gap_clocks > 0;
        const trace tail = {whole.bytes + length, whole.length - length};
        ck_assert_uint_gt(decode(kernel, tail, false).gap_clocks, 0);
    }
    ck_assert_int_gt(gaps, 30);
}
END_TEST

/* It copies 8 MiB. The reads also fetch the kernel's code and arguments. */
START_TEST(the_formulas_give_the_bytes_of_a_real_copy)
{
    enum { COPIED_BYTES = 8 << 20 };
    const json_t *row =
        test_parse_json(test_run_ok("gputally derive --target strix_halo --format json -c "
                                    "FetchSize,WriteSize,dram.read_bytes,dram.write_bytes "
                                    "'%s/rocprof-compute/vcopy-strix-halo-derive-input.csv'",
                                    recordings)
                            .out);
    ck_assert_double_eq(test_row_value(row, "WriteSize"), COPIED_BYTES);
    ck_assert_double_eq(test_row_value(row, "dram.write_bytes"), COPIED_BYTES);
    ck_assert_double_eq_tol(test_row_value(row, "FetchSize"), COPIED_BYTES + 1024, 1024);
    ck_assert_double_eq_tol(test_row_value(row, "dram.read_bytes"), COPIED_BYTES + 1024, 1024);
}
END_TEST

void add_recording_tests(Suite *suite)
{
    const char *chosen = getenv("GTALLY_TEST_AMD_RECORDINGS");
    recordings = chosen ? chosen : RECORDINGS;
    if (access(recordings, R_OK) != 0) {
        test_skip("real cards' recordings",
                  "there is no " RECORDINGS ", nor GTALLY_TEST_AMD_RECORDINGS");
        return;
    }
    TCase *tests = test_add_case(suite, "recordings");
    tcase_add_loop_test(tests, each_engines_waves_equal_its_counters, 0, COUNT_OF(kernels));
    tcase_add_loop_test(tests, the_engines_make_one_timeline, 0, COUNT_OF(kernels));
    tcase_add_loop_test(tests, a_waves_life_equals_the_busy_clocks, 0, 3);
    tcase_add_loop_test(tests, a_cut_or_wrapped_trace_has_a_gap, 0, 2);
    tcase_add_test(tests, the_formulas_give_the_bytes_of_a_real_copy);
}
