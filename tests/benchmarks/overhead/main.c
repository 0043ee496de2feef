/* The programs that overhead.sh runs. */
#include "benchmarks/overhead/measurements.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int word_count;
    int (*run)(char **words);
} measurements[] = {{"gpu-time", 0, measure_gpu_time},
                    {"recording", 0, measure_recording},
                    {"frame", 0, measure_frame},
                    {"events", 1, make_events},
                    {"watch", 2, watch_command}};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof measurements / sizeof *measurements; i++)
        if (argc >= 2 + measurements[i].word_count && strcmp(argv[1], measurements[i].name) == 0)
            return measurements[i].run(argv + 2);
    fputs("usage: bench-overhead gpu-time | recording | frame | events COUNT | "
          "watch FILE COMMAND...\n",
          stderr);
    return 2;
}
