/* bench-trend [TRIALS]: how often the search for steps and creep errs, on seeded series. It prints
 * the tables of docs/trend.md. */
#include "trend/planted.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIGURES = 50 };
static const double noise = 0.01;

static const char *const kind_names[NOISE_KINDS] = {"Normal", "Heavy tails", "Spikes", "Two modes",
                                                    "Drifting"};

static void print_heading(const char *title)
{
    printf("\n| %s |", title);
    for (int kind = 0; kind < NOISE_KINDS; kind++)
        printf(" %s |", kind_names[kind]);
    puts("\n|---|--:|--:|--:|--:|--:|");
}

static void print_false_alarms(uint32_t runs, long trials)
{
    printf("| %u runs |", runs);
    for (int kind = 0; kind < NOISE_KINDS; kind++) {
        series_random random = {{1, (unsigned short)kind, (unsigned short)runs}};
        long alarms = 0;
        for (long trial = 0; trial < trials; trial++) {
            size_t moves = 0;
            for (int figure = 0; figure < FIGURES; figure++)
                moves +=
                    series_search(&random, (series_shape){runs, (series_noise)kind, .noise = noise},
                                  FIGURES)
                        ->count;
            alarms += moves > 0;
        }
        printf(" %.1f%% |", 100.0 * (double)alarms / (double)trials);
    }
    putchar('\n');
}

static void print_detections(series_shape shape, long trials)
{
    printf("| %s of %g%% %s run %u of %u |", shape.step != 0 ? "A step" : "A creep",
           100 * (shape.step + shape.creep), shape.step != 0 ? "at" : "from", shape.place + 1,
           shape.runs);
    shape.noise = noise;
    for (int kind = 0; kind < NOISE_KINDS; kind++) {
        series_random random = {{2, (unsigned short)kind, (unsigned short)shape.runs}};
        shape.kind = (series_noise)kind;
        long seen = 0;
        long found = 0;
        for (long trial = 0; trial < trials; trial++) {
            const gtally_moves *moves = series_search(&random, shape, FIGURES);
            seen += moves->count > 0;
            found += series_is_found(moves, shape, 2);
        }
        printf(" %.0f%% (%.0f%%) |", 100.0 * (double)seen / (double)trials,
               100.0 * (double)found / (double)trials);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    static const uint32_t lengths[] = {10, 30, 100, 300};
    static const series_shape planted[] = {
        {10, .step = 0.2, .place = 5},
        {30, .step = 0.05, .place = 15},
        {100, .step = 0.02, .place = 50},
        {100, .step = 0.05, .place = 50},
        {100, .step = 0.05, .place = 90},
        {100, .step = 0.1, .place = 97},
        {300, .step = 0.02, .place = 200},
        {10, .creep = 0.3},
        {30, .creep = 0.1},
        {100, .creep = 0.05},
        {300, .creep = 0.05, .place = 150},
    };
    const long trials = argc > 1 ? strtol(argv[1], NULL, 10) : 400;
    if (trials < 1) {
        fputs("usage: bench-trend [TRIALS]\n", stderr);
        return EXIT_FAILURE;
    }
    print_heading("Reports with a false alarm");
    for (size_t i = 0; i < GTALLY_COUNT_OF(lengths); i++)
        print_false_alarms(lengths[i], trials);
    print_heading("Reported (and rightly)");
    for (size_t i = 0; i < GTALLY_COUNT_OF(planted); i++)
        print_detections(planted[i], trials);
    return EXIT_SUCCESS;
}
