/* A property test: a regression of any kind, planted in a random program, never exits 0; and a
 * program with none never fails. */
#include "check/cases.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PARTS = 120, TRIALS_OF_A_KIND = 12 };

typedef struct part {
    char label[32];
    char pipeline[32];
    double time_ns;
    double fragments;
    uint64_t hash;
} part;

/* Part 0 takes a tenth of the time or more. */
typedef struct program {
    part parts[MOST_PARTS + 1];
    uint32_t count;
    uint32_t repeats;
    uint64_t first_frame;
    uint64_t end_frame;
    double noise;       /* of times, from run to run */
    double count_noise; /* likewise */
    made_options options;
} program;

static unsigned short seed[3];

static double between(double least, double most)
{
    return least + (most - least) * erand48(seed);
}

static bool one_in(double count)
{
    return erand48(seed) * count < 1;
}

static program invent(void)
{
    program made = {.count = (uint32_t)(one_in(4) ? between(60, MOST_PARTS) : between(3, 12)),
                    .repeats = (uint32_t)between(1, 7),
                    .end_frame = (uint64_t)between(4, 7),
                    .noise = one_in(3) ? between(0.01, 0.1) : between(0, 0.002),
                    .options.rotating = one_in(6)};
    made.count_noise = made.repeats >= 3 && one_in(4) ? 0.001 : 0;
    const bool has_names = one_in(2);
    double others_ns = 0;
    for (uint32_t i = made.count; i-- > 0;) {
        part *each = &made.parts[i];
        *each = (part){.time_ns = i ? between(1e3, 1e6) : others_ns * between(0.12, 1),
                       .fragments = (uint32_t)between(1e4, 1e6),
                       .hash = (i + UINT64_C(1)) << 32};
        others_ns += each->time_ns;
        if (!one_in(3))
            snprintf(each->label, sizeof each->label, "Scene|pass %u", i % 5);
        if (has_names)
            snprintf(each->pipeline, sizeof each->pipeline, "pipeline %u", i);
    }
    return made;
}

static void write_run(const char *path, const program *work)
{
    made_run *run = made_run_begin(path, &work->options);
    for (uint32_t repeat = 0; repeat < work->repeats; repeat++) {
        double times[MOST_PARTS + 1];
        const double counts = 1 + between(-1, 1) * work->count_noise;
        for (uint32_t i = 0; i < work->count; i++)
            times[i] =
                work->parts[i].time_ns * (1 + (between(-1, 1) + between(-1, 1)) * work->noise);
        made_launch(run, repeat, 0);
        for (uint64_t frame = work->first_frame; frame < work->end_frame; frame++) {
            made_submit(run, 0, frame, 0, 0);
            for (uint32_t i = 0; i < work->count; i++) {
                const part *each = &work->parts[i];
                made_add(run,
                         (made_event){*each->label ? each->label : NULL, each->pipeline, times[i],
                                      counts == 1 ? each->fragments : each->fragments * counts,
                                      .hash = each->hash});
            }
            made_end_frame(run, frame, (frame + 1) * 1000000000);
        }
    }
    made_run_save(run);
}

static void slow_all(program *work)
{
    for (uint32_t i = 0; i < work->count; i++)
        work->parts[i].time_ns *= 1.02;
}

static void slow_one(program *work)
{
    work->parts[0].time_ns *= 1.05;
}

static void slow_one_greatly(program *work)
{
    work->parts[0].time_ns *= 10;
}

static void count_far_more(program *work)
{
    work->parts[1].fragments *= 5000;
}

static void add_work(program *work)
{
    work->parts[work->count] = work->parts[0];
    work->parts[work->count].hash = 1;
    snprintf(work->parts[work->count++].label, sizeof work->parts->label, "Fog");
}

/* Another part gives back the time, so that the total shows nothing. */
static void rename_and_grow(program *work)
{
    snprintf(work->parts[1].label, sizeof work->parts->label, "Renamed");
    work->parts[1].time_ns += work->parts[0].time_ns / 2;
    work->parts[0].time_ns /= 2;
}

static void unlabel_and_grow(program *work)
{
    *work->parts[0].label = '\0';
    slow_one(work);
}

static void rebuild_and_swap(program *work)
{
    const part first = work->parts[0];
    work->parts[0] = work->parts[work->count - 1];
    work->parts[work->count - 1] = first;
    for (uint32_t i = 0; i < work->count; i++)
        work->parts[i].hash += UINT64_C(1) << 60;
}

static void grow_and_rebuild(program *work)
{
    slow_one(work);
    rebuild_and_swap(work);
}

static void stop_early(program *work)
{
    work->end_frame--;
}

static void shift_window(program *work)
{
    work->first_frame += 2;
    work->end_frame += 2;
}

static void stop_rendering(program *work)
{
    work->count = 1;
    work->parts[0] = (part){.time_ns = 1000, .fragments = 1, .hash = 1};
}

static void lose_counts(program *work)
{
    work->count_noise = 0;
    work->parts[0].fragments = gtally_raw_missing(GTALLY_MISSING_CONFLICT);
}

static void change_nothing(program *work)
{
    (void)work;
}

enum {
    NEVER_PASSES = 1 << FAILED | 1 << INCONCLUSIVE,
    NEVER_FAILS = 1 << PASSED | 1 << INCONCLUSIVE
};

static const struct {
    void (*plant)(program *work);
    int statuses;
    bool in_both;
} kinds[] = {
    {slow_all, NEVER_PASSES, false},         {slow_one, NEVER_PASSES, false},
    {slow_one_greatly, 1 << FAILED, false},  {count_far_more, 1 << FAILED, false},
    {add_work, 1 << FAILED, false},          {rename_and_grow, NEVER_PASSES, false},
    {unlabel_and_grow, NEVER_PASSES, false}, {grow_and_rebuild, NEVER_PASSES, false},
    {stop_early, NEVER_PASSES, false},       {shift_window, NEVER_PASSES, false},
    {stop_rendering, 1 << FAILED, false},    {lose_counts, NEVER_PASSES, true},
    {rebuild_and_swap, NEVER_FAILS, false},  {change_nothing, NEVER_FAILS, false},
};

START_TEST(a_planted_regression_never_exits_0)
{
    for (int trial = 0; trial < TRIALS_OF_A_KIND; trial++) {
        memcpy(seed, (unsigned short[]){16, (unsigned short)_i, (unsigned short)trial},
               sizeof seed);
        (void)erand48(seed);
        program base = invent();
        program changed = base;
        kinds[_i].plant(&changed);
        write_run("base", kinds[_i].in_both ? &changed : &base);
        write_run("new", &changed);
        const test_output output = test_run("gputally check base new");
        ck_assert_msg(kinds[_i].statuses >> output.status & 1, "trial %d exits %d: %s%.2000s",
                      trial, output.status, output.err, output.out);
    }
}
END_TEST

void check_add_planted(Suite *suite)
{
    tcase_add_loop_test(test_add_case(suite, "planted"), a_planted_regression_never_exits_0, 0,
                        GTALLY_COUNT_OF(kinds));
}
