/* Occupancy against LLVM's and NVIDIA's own calculators. */
#include "shader/support.h"

#include <stdlib.h>

static gtally_occupancy occupancy_of(const gtally_shader_profile *profile, uint32_t wave_size,
                                     uint32_t registers, uint32_t threads, uint32_t shared_bytes)
{
    gtally_shader_usage usage;
    gtally_shader_usage_init(&usage);
    usage.wave_size = wave_size;
    usage.vector_registers = registers;
    usage.workgroup_size = threads;
    usage.shared_bytes = shared_bytes;
    gtally_occupancy occupancy;
    gtally_error error;
    if (gtally_shader_profile_occupancy(profile, &usage, &occupancy, &error) != GTALLY_OK)
        ck_abort_msg("%s", error.message);
    return occupancy;
}

START_TEST(amd_agrees_with_llc)
{
    char *rest = NULL;
    strtok_r(test_read_file(SHADER_DATA "occupancy-llc.tsv"), "\n", &rest);
    const char *chip = "";
    gtally_shader_profile *profile = NULL;
    int rows = 0;
    for (char *line; (line = strtok_r(NULL, "\n", &rest)); rows++) {
        const char *name = strsep(&line, "\t");
        if (strcmp(name, chip) != 0)
            profile = open_profile(chip = name);
        uint32_t row[5];
        for (int i = 0; i < 5; i++)
            row[i] = strtoul(line, &line, 10);
        const uint32_t waves = occupancy_of(profile, row[0], row[1], row[2], row[3]).waves;
        ck_assert_msg(waves == row[4], "row %d: %u waves, and llc has %u", rows + 2, waves, row[4]);
    }
    ck_assert_int_eq(rows, 1500);
}
END_TEST

START_TEST(advice_names_the_least_saving)
{
    /* Vega has 256 registers: 28 allow 9 waves, and 24 allow 10. */
    const gtally_shader_profile *vega = open_profile("gfx9");
    const gtally_occupancy nine = occupancy_of(vega, 64, 28, 64, 0);
    ck_assert_str_eq(nine.advice, "4 fewer VGPRs give 1 more wave");
    const gtally_occupancy ten = occupancy_of(vega, 64, 24, 64, 0);
    ck_assert_str_eq(ten.advice, "");
    /* RDNA 2 has 1024 in steps of 16: 100 allow 9 waves, and 96 allow 10. */
    const gtally_occupancy tight = occupancy_of(open_profile("gfx103"), 32, 100, 32, 0);
    ck_assert_uint_eq(tight.limited_by, 1U << GTALLY_RESOURCE_VECTOR_REGISTERS);
    ck_assert_uint_eq(tight.savings[GTALLY_RESOURCE_VECTOR_REGISTERS], 4);
    ck_assert_uint_eq(tight.waves_after, 10);
    /* One workgroup of four waves fits 64 KiB, and two do at 32 KiB each. */
    const gtally_occupancy one_group = occupancy_of(vega, 64, 8, 256, 33 << 10);
    ck_assert_str_eq(one_group.advice, "1024 fewer bytes of LDS give 1 more wave");
}
END_TEST

static int blocks_of(const gtally_shader_profile *profile, int threads, int registers,
                     int shared_bytes)
{
    return (int)occupancy_of(profile, 32, registers, threads, shared_bytes).waves /
           ((threads + 31) / 32);
}

START_TEST(hopper_has_the_known_samples)
{
    static const int samples[][4] = {{256, 32, 0, 8},  {256, 33, 0, 6},    {128, 255, 0, 2},
                                     {1024, 65, 0, 0}, {32, 8, 12288, 17}, {256, 32, 49152, 4}};
    const gtally_shader_profile *profile = open_profile("gh100");
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        ck_assert_int_eq(blocks_of(profile, samples[i][0], samples[i][1], samples[i][2]),
                         samples[i][3]);
}
END_TEST

#ifdef HAS_NVIDIA
static const struct {
    const char *chip;
    int major, minor, warps, shared_kib;
} chips[] = {{"tu102", 7, 5, 32, 64},   {"ga100", 8, 0, 64, 164}, {"ga102", 8, 6, 48, 100},
             {"ad102", 8, 9, 48, 100},  {"gh100", 9, 0, 64, 228}, {"gb100", 10, 0, 64, 228},
             {"gb202", 12, 0, 48, 100}, {"ga10b", 8, 7, 48, 164}, {"gb110", 10, 3, 64, 228},
             {"gb10b", 11, 0, 48, 228}, {"gb20b", 12, 1, 48, 100}};

START_TEST(nvidia_agrees_with_its_calculator)
{
    const gtally_shader_profile *profile = open_profile(chips[_i].chip);
    for (int threads = 1; threads <= 1024; threads += 31) {
        for (int registers = 1; registers <= 255; registers += 7) {
            for (int shared = 0; shared <= 48 << 10; shared += 3001) {
                const int expected = cuda_blocks(chips[_i].major, chips[_i].minor, chips[_i].warps,
                                                 chips[_i].shared_kib, threads, registers, shared);
                if (blocks_of(profile, threads, registers, shared) != expected)
                    ck_abort_msg("%d threads, %d registers, %d bytes: not %d blocks", threads,
                                 registers, shared, expected);
            }
        }
    }
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("shader-occupancy");
    TCase *tests = test_add_case(suite, "occupancy");
    tcase_add_test(tests, amd_agrees_with_llc);
    tcase_add_test(tests, advice_names_the_least_saving);
    tcase_add_test(tests, hopper_has_the_known_samples);
#ifdef HAS_NVIDIA
    tcase_add_loop_test(tests, nvidia_agrees_with_its_calculator, 0, sizeof chips / sizeof *chips);
#else
    test_skip("NVIDIA's calculator", "build with CUDA_PATH set to a CUDA toolkit");
#endif
    return suite;
}
