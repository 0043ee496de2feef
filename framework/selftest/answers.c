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

/* Sensors have no exact answer, but a wrong unit or offset puts them far outside these. */
static const gtally_known_answer sensors[] = {
    {"gpu.clock", 50, 5000}, {"gpu.power", 0.1, 2000}, {"gpu.temperature", 5, 125}, {0}};

const gtally_answered_scenario gtally_answered_scenarios[] = {{"one-dispatch", dispatch, false},
                                                              {"one-draw", draw, false},
                                                              {"timed-dispatches", sensors, true},
                                                              {0}};
