/* How often `gputally compare` is right with its default limits, and how soon:
 *
 *     bench-error-rates POOL [SLOWER_POOL]
 *
 * A pool is a run of 20 repeats or more. Each trial draws pairs of them at random, none twice,
 * until the test decides or has 10 pairs. With one pool the trials are of the build against itself;
 * then with every time 2% longer; then with each pipeline that has a tenth of the time 5% slower.
 */
#include "run/read/contents.h"
#include "sequential/sequential_test.h"
#include "util/error.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 400, MOST_PAIRS = 10 };

typedef struct slowdown {
    const char *pipeline; /* NULL: all the work */
    double share;
} slowdown;

static gtally_run *runs[GTALLY_SIDES];
static gtally_check *check;
static unsigned short seed[3] = {1, 2, 3};
static gtally_error error;

static void require(gtally_status status)
{
    if (status == GTALLY_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static gtally_measure *time_of(const gtally_item *item)
{
    gtally_measure *measure = item->measures;
    while (strcmp(measure->counter, "gpu.time") != 0)
        measure++;
    return measure;
}

static void plant(slowdown planted)
{
    for (size_t i = 0; i < check->comparison.items.count; i++) {
        const gtally_item *item = check->comparison.items.items[i];
        if (planted.pipeline && strcmp(item->name, planted.pipeline) != 0)
            continue;
        gtally_moments *time = &time_of(item)->sides[GTALLY_NEW].moments;
        for (const gtally_item *above = item->parent; planted.pipeline && above;
             above = above->parent)
            time_of(above)->sides[GTALLY_NEW].moments.mean += time->mean * planted.share;
        time->mean *= 1 + planted.share;
        time->squares *= (1 + planted.share) * (1 + planted.share);
    }
    gtally_judgement_release(&check->judgement);
    require(gtally_judge(&check->comparison, &check->limits, check->judging, &check->judgement,
                         &error));
}

/* A repeat that is not whole takes no part in a comparison. */
static void take_all(bool taken)
{
    for (int side = 0; side < GTALLY_SIDES; side++) {
        for (uint32_t i = 0; i < runs[side]->facts.repeat_count; i++)
            runs[side]->repeats[i].whole = taken;
    }
}

static void draw(int side, bool one_pool)
{
    uint32_t drawn;
    do
        drawn = (uint32_t)(erand48(seed) * runs[side]->facts.repeat_count);
    while (runs[side]->repeats[drawn].whole || (one_pool && runs[!side]->repeats[drawn].whole));
    runs[side]->repeats[drawn].whole = true;
}

static void run_trials(const char *title, slowdown planted, bool one_pool, const char *culprit)
{
    int rulings[GTALLY_RULINGS] = {0};
    int named = 0;
    int all_pairs = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        take_all(false);
        uint32_t pairs = 0;
        do {
            draw(GTALLY_BASE, one_pool);
            draw(GTALLY_NEW, one_pool);
            require(gtally_check_runs(check, runs[GTALLY_BASE], runs[GTALLY_NEW],
                                      &(gtally_verdict){0}, &error));
            plant(planted);
        } while (!gtally_is_decided(&check->judgement, ++pairs) && pairs < MOST_PAIRS);
        const gtally_limit_finding *top = check->judgement.findings.items;
        rulings[check->judgement.ruling]++;
        named += culprit && top->ruling == GTALLY_FAILED && top->item &&
                 strcmp(top->item->name, culprit) == 0;
        all_pairs += (int)pairs;
    }
    printf("%s: %d passed, %d inconclusive, %d failed", title, rulings[GTALLY_PASSED],
           rulings[GTALLY_INCONCLUSIVE], rulings[GTALLY_FAILED]);
    if (culprit)
        printf(", %d with it at the top", named);
    printf("; %.1f runs a side\n", (double)all_pairs / TRIALS);
    fflush(stdout);
}

static double mean_time(const gtally_item *item, int side)
{
    return time_of(item)->sides[side].moments.mean;
}

static void try_each_costly_pipeline(const gtally_comparison *whole)
{
    for (size_t i = 0; i < whole->items.count; i++) {
        const gtally_item *item = whole->items.items[i];
        const double share =
            mean_time(item, GTALLY_BASE) / mean_time(gtally_total_of(item), GTALLY_BASE);
        if (item->level == GTALLY_BY_PIPELINE && share >= 0.1)
            run_trials(
                gtally_phrase_of("%s, with %.1f%% of the time, 5%% slower", item->name, share * 100)
                    .text,
                (slowdown){item->name, 0.05}, true, item->name);
    }
}

static void try_slower_pool(const gtally_comparison *whole)
{
    const gtally_item *total = whole->items.items[0];
    const gtally_item *culprit = total;
    double most_ns = 0;
    for (size_t i = 1; i < whole->items.count; i++) {
        const gtally_item *item = whole->items.items[i];
        const double more_ns = mean_time(item, GTALLY_NEW) - mean_time(item, GTALLY_BASE);
        if (item->level == GTALLY_BY_PIPELINE && more_ns > most_ns) {
            most_ns = more_ns;
            culprit = item;
        }
    }
    run_trials(
        gtally_phrase_of("%s %+.2f%%, and the total %+.2f%%", culprit->name,
                         most_ns / mean_time(culprit, GTALLY_BASE) * 100,
                         (mean_time(total, GTALLY_NEW) / mean_time(total, GTALLY_BASE) - 1) * 100)
            .text,
        (slowdown){0}, false, culprit->name);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: bench-error-rates POOL [SLOWER_POOL]\n", stderr);
        return EXIT_FAILURE;
    }
    const bool one_pool = argc == 2;
    for (int side = 0; side < GTALLY_SIDES; side++) {
        require(gtally_run_open(argv[side ? argc - 1 : 1], &runs[side], &error));
        const gtally_run_facts *facts = &runs[side]->facts;
        if (!facts->complete || facts->repeat_count < (one_pool ? 2 : 1) * MOST_PAIRS)
            require(GTALLY_FAIL(&error, GTALLY_ERROR_INPUT, "%s has too few whole repeats",
                                facts->name));
    }
    require(gtally_check_create(NULL, &check, &error));
    check->judging.is_sequential = true;
    gtally_comparison whole;
    require(gtally_compare_runs(runs, &(gtally_comparison_params){.caches = check->caches}, &whole,
                                &error));
    if (one_pool) {
        run_trials("the build against itself", (slowdown){0}, true, NULL);
        run_trials("all 2% slower", (slowdown){NULL, 0.02}, true, NULL);
        try_each_costly_pipeline(&whole);
    } else {
        try_slower_pool(&whole);
    }
    return EXIT_SUCCESS;
}
