/* cpu-zones N: three frames, each with N zones "job" on the CPU, and no use of Vulkan. */
#include <gputally/gputally.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const long jobs = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    int failures = gtally_profiler_start(NULL, NULL) != GTALLY_OK;
    for (int frame = 0; frame < 3; frame++) {
        failures += gtally_profiler_begin_frame(NULL) != GTALLY_OK;
        for (long i = 0; i < jobs; i++) {
            GTALLY_CPU_ZONE("job");
        }
        failures += gtally_profiler_end_frame(NULL) != GTALLY_OK;
    }
    return failures + (gtally_profiler_stop(NULL) != GTALLY_OK);
}
