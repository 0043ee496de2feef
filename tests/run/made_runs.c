/* made-runs NAME [EVENTS]: writes NAME.gtally, for the browser's tests and the benchmarks. */
#include "run/made_run.h"
#include "util/array.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

enum { US = 1000, MS = 1000000 };

#define NONE gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE)

static uint64_t event_count = 1000000;

static void add_frames(made_run *run, double opaque_ns, bool changed)
{
    for (uint64_t frame = 0; frame < 12; frame++) {
        made_submit(run, 0, frame, 0, 0);
        made_add(run, (made_event){"Shadows", "depth", MS, .fragments = 100});
        made_add(run, (made_event){"Shadows", "depth", MS, .fragments = 100 + (changed && !frame)});
        made_add(run, (made_event){"Scene|Opaque", "lit", opaque_ns + (frame == 7) * 3 * MS, 5000,
                                   .hash = 1 + changed});
        made_add(run,
                 (made_event){"Scene|Glass", "lit", 500 * US,
                              gtally_raw_missing(GTALLY_MISSING_CONFLICT), .hash = 1 + changed});
        made_add(run, (made_event){NULL, NULL, 250 * US, NONE, .kind = "copy"});
        made_submit(run, 1, frame, MS, GTALLY_SUBMIT_UNALIGNED);
        made_add(run, (made_event){changed ? "Bloom" : "Blur", "Post::blur", 2 * MS, NONE,
                                   .kind = "dispatch", .quality = GTALLY_ESTIMATED});
    }
}

/* Twelve frames on two queues, of which frame 7 is slow. */
static made_run *game(const char *path)
{
    made_run *run = made_run_begin(path, NULL);
    made_launch(run, 0, 0);
    add_frames(run, 3 * MS, false);
    return run;
}

/* Five repeats of it. In the one after the change, "lit" has a new shader that makes Opaque 12 ms
 * slower in all, Shadows has one more fragment, and Bloom replaces Blur. */
static made_run *repeated_game(const char *path)
{
    const bool changed = strstr(path, "after");
    made_run *run = made_run_begin(path, &(made_options){.driver = changed ? "1.1" : "1.0"});
    for (uint32_t repeat = 0; repeat < 5; repeat++) {
        made_launch(run, repeat, 0);
        add_frames(run, (3 + changed) * MS + ((double)repeat - 2) * US, changed);
    }
    return run;
}

/* The game, with what its thread did in each frame. */
static made_run *zoned(const char *path)
{
    made_run *run = game(path);
    for (uint64_t frame = 0; frame < 12; frame++) {
        made_zone(run, frame, 0, "Update", 0, 8ULL * MS);
        made_zone(run, frame, 1, "Physics", MS, 2ULL * MS);
        made_zone(run, frame, 1, "Record", 4ULL * MS, 3ULL * MS);
    }
    return run;
}

static made_run *hostile(const char *path)
{
    made_run *run = made_run_begin(path, &(made_options){.command = made_hostile_names[1]});
    made_launch(run, 0, 0);
    for (uint32_t i = 0; i < MADE_HOSTILE_NAMES; i++) {
        made_submit(run, 0, i, 0, 0);
        made_add(run,
                 (made_event){made_hostile_names[i], made_hostile_names[i], MS, .fragments = 1});
    }
    return run;
}

/* Each block of 65,536 events needs another packing in a page. */
static made_run *long_run(const char *path)
{
    made_run *run = made_run_begin(path, NULL);
    made_launch(run, 0, 0);
    for (uint64_t i = 0; i < 200000; i++) {
        const double numbers[] = {(double)(i % 200), (double)(i * 7919 % 60000),
                                  (double)(i * 7919 % 1000003), 0x1p40 * (double)(i % 3) + 0.5};
        if (i % 1000 == 0)
            made_submit(run, 0, i / 1000, 0, 0);
        made_add(run, (made_event){NULL, "lit", US, .fragments = numbers[i >> 16]});
    }
    return run;
}

/* Sampled by submit, with no time, and five events lost. */
static made_run *poor(const char *path)
{
    made_run *run = made_run_begin(path, &(made_options){.sampling = GTALLY_SAMPLE_SUBMITS});
    made_launch(run, 0, 0);
    made_submit(run, 0, 0, 0, 0);
    made_add(run, (made_event){.time_ns = gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED),
                               .fragments = 30,
                               .events = 3});
    made_lose(run, 5);
    return run;
}

/* Frames of 1,000 draws in 20 labels, with 100 pipelines and seeded random values. */
static made_run *large(const char *path)
{
    made_run *run = made_run_begin(path, NULL);
    made_launch(run, 0, 0);
    unsigned short seed[3] = {1, 2, 3};
    for (uint64_t i = 0; i < event_count; i++) {
        char label[32];
        char pipeline[32];
        snprintf(label, sizeof label, "Frame|stage %d", (int)(i % 1000 / 50));
        snprintf(pipeline, sizeof pipeline, "material %d", (int)(i % 100));
        if (i % 1000 == 0)
            made_submit(run, 0, i / 1000, 0, 0);
        const double time_ns = (double)(US + nrand48(seed) % 12000);
        made_add(run, (made_event){label, pipeline, time_ns,
                                   .fragments = (double)(nrand48(seed) % 100000)});
    }
    return run;
}

/* A row is an estimate by its samples' margins, which no record has. */
static bool give_margins(const char *path)
{
    char sql[96];
    snprintf(sql, sizeof sql, "UPDATE samples SET margin_ns = duration_ns / 4 WHERE quality & %d",
             GTALLY_ESTIMATED);
    sqlite3 *database;
    const bool done = sqlite3_open(path, &database) == SQLITE_OK &&
                      sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_close(database);
    return done;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        made_run *(*make)(const char *path);
    } runs[] = {{"game", game},     {"before", repeated_game}, {"after", repeated_game},
                {"long", long_run}, {"hostile", hostile},      {"poor", poor},
                {"large", large},   {"zoned", zoned}};
    if (argc > 2)
        event_count = strtoull(argv[2], NULL, 10);
    for (size_t i = 0; argc > 1 && i < GTALLY_COUNT_OF(runs); i++) {
        if (strcmp(argv[1], runs[i].name) != 0)
            continue;
        char path[32];
        snprintf(path, sizeof path, "%s.gtally", runs[i].name);
        made_run_save(runs[i].make(path));
        return give_margins(path) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    fputs("usage: made-runs game|before|after|long|hostile|poor|large|zoned [EVENTS]\n", stderr);
    return EXIT_FAILURE;
}
