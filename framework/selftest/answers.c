#include "selftest/answers.h"

enum {
    GROUPS = 4096,
    THREADS = GROUPS * 64,
    TARGET_PIXELS = 512 * 512,
    PIXELS = 2 * TARGET_PIXELS
};

/* Hardware counters also see the driver's own small jobs, such as resetting queries. */
#define OR_A_FEW_MORE(count) (1.05 * (count))

static const gtally_known_answer dispatch[] = {
    {"compute.invocations", THREADS, THREADS},
    {"shader.waves", THREADS / 64.0, OR_A_FEW_MORE(THREADS / 32.0)},
    {"shader.groups", GROUPS, OR_A_FEW_MORE(GROUPS)},
    {"CSThreadGroupsLaunched", GROUPS, OR_A_FEW_MORE(GROUPS)},
    {"CSThreadsLaunched", THREADS, OR_A_FEW_MORE(THREADS)},
    {"CSWavefrontsLaunched", THREADS / 64.0, OR_A_FEW_MORE(THREADS / 32.0)},
    {0}};

static const gtally_known_answer draw[] = {
    {"input.vertices", 6, 6},
    {"input.primitives", 2, 2},
    {"samples.passed", PIXELS, PIXELS},
    {"fragment.invocations", PIXELS, OR_A_FEW_MORE(PIXELS)},
    {"PSPixelsOut", PIXELS, OR_A_FEW_MORE(PIXELS + TARGET_PIXELS)}, /* a clear may be a draw */
    {0}};

/* Caches keep a part of the traffic, and a sampler that goes by time loses a little at the edges.
 */
#define ABOUT(count) 0.97 * (count), OR_A_FEW_MORE(count)
#define ABOUT_BYTES(bytes) 0.78 * (bytes), 1.15 * (bytes)

/* These groups are one wave each. A compiler adds addresses and waits to the loads and stores. */
#define COPY_GROUPS (8 * 32768.0)
#define COPY_ACCESSES (COPY_GROUPS * 4 * 32)
#define COPY_BYTES (COPY_ACCESSES / 2 * 32 * 4)

static const gtally_known_answer copy[] = {
    {"dram.read_bytes", ABOUT_BYTES(COPY_BYTES)},
    {"dram.write_bytes", ABOUT_BYTES(COPY_BYTES)},
    {"shader.instructions", 0.97 * COPY_ACCESSES, 2.5 * COPY_ACCESSES},
    {"shader.waves", ABOUT(COPY_GROUPS)},
    {"CSThreadGroupsLaunched", ABOUT(COPY_GROUPS)},
    {0}};

/* The loop itself takes a few instructions for each 128. */
#define LOOP_WAVES 16384.0
#define LOOP_INSTRUCTIONS (LOOP_WAVES * 256 * 128)

static const gtally_known_answer instructions[] = {
    {"shader.instructions", 0.97 * LOOP_INSTRUCTIONS, 1.15 * LOOP_INSTRUCTIONS},
    {"shader.waves", ABOUT(LOOP_WAVES)},
    {"VALUInsts", ABOUT(LOOP_INSTRUCTIONS / LOOP_WAVES)},
    {"CSBusy", 50, 100},
    {"CSVALUInsts", ABOUT(LOOP_INSTRUCTIONS / LOOP_WAVES)},
    {0}};

/* RADV's captures should reach 50 to 67% of the CUs, so TA_SOME's value tells whether they do. */
#define SAMPLES (8192.0 * 64 * 256)

static const gtally_known_answer texture_reads[] = {
    {"TA.PERF_SEL_MIP_1_CYCLE_PIXELS", ABOUT(SAMPLES)},
    {"TA.PERF_SEL_MIP_1_CYCLE_QUADS", ABOUT(SAMPLES / 4)},
    {"TA_SOME.PERF_SEL_MIP_1_CYCLE_PIXELS", 0.4 * SAMPLES, OR_A_FEW_MORE(SAMPLES)},
    {"TA_SOME.PERF_SEL_MIP_1_CYCLE_QUADS", 0.4 * SAMPLES / 4, OR_A_FEW_MORE(SAMPLES / 4)},
    {"TexTriFilteringPct", 0, 1},
    {0}};

/* The idle units make the samples large, as they are for a user who asks for much. If a sampler's
 * buffer then wraps, the groups show it where the ratios do not. */
static const gtally_known_answer saturated_alu[] = {{"alu.utilization", 70, 105},
                                                    {"memory.utilization", 0, 20},
                                                    {"CSThreadGroupsLaunched", ABOUT(8 * 32000.0)},
                                                    {"MemUnitStalled", 0, 20},
                                                    {"DepthStencilTestBusy", 0, 20},
                                                    {"PSExportStalls", 0, 20},
                                                    {0}};

/* Dispatches of 1, 2 and 3 groups. Of the hardware's counters it is enough that the program ends.
 */
static const gtally_known_answer early_waits[] = {
    {"compute.invocations", 6 * 64, 6 * 64}, {"CSBusy", 0, 100}, {"MemUnitBusy", 0, 105}, {0}};

/* Sensors have no exact answer, but a wrong unit or offset puts them far outside these. */
static const gtally_known_answer sensors[] = {
    {"gpu.clock", 50, 5000}, {"gpu.power", 0.1, 2000}, {"gpu.temperature", 5, 125}, {0}};

const gtally_answered_scenario gtally_answered_scenarios[] = {
    {"one-dispatch", dispatch, 0},
    {"one-draw", draw, 0},
    {"known-copy", copy, 0},
    {"known-instructions", instructions, 0},
    {"known-texture-reads", texture_reads, 0},
    {"saturated-alu", saturated_alu, 0},
    {"wait-before-signal", early_waits, GTALLY_MAY_HANG},
    {"timed-dispatches", sensors, GTALLY_MAY_MISS_SAMPLES},
    {0}};
