#include "trend/made_history.h"

#include "trend/planted.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>

static void end_frames(const char *path)
{
    sqlite3 *database;
    if (sqlite3_open(path, &database) != SQLITE_OK ||
        sqlite3_exec(database,
                     "INSERT OR IGNORE INTO frames (recording, device, number, end_ns) SELECT "
                     "recording, device, frame, submit_ns FROM submits JOIN queues ON queue = id",
                     NULL, NULL, NULL) != SQLITE_OK) {
        fprintf(stderr, "cannot end the frames of %s: %s\n", path, sqlite3_errmsg(database));
        exit(EXIT_FAILURE);
    }
    sqlite3_close(database);
}

static void add_events(made_run *run, const made_event *events, double noise, series_random *random)
{
    for (; events && events->time_ns != 0; events++) {
        made_event event = *events;
        event.time_ns *= 1 + noise * series_normal(random);
        made_add(run, event);
    }
}

void made_commit_save(const char *path, made_commit commit)
{
    series_random random = {{0}};
    for (const char *letter = path; *letter; letter++)
        random.state[0] = (unsigned short)(nrand48(random.state) + *letter);
    made_run *run = made_run_begin(path, &commit.options);
    for (uint32_t repeat = 0; repeat < MAX(commit.repeats, 1); repeat++) {
        made_launch(run, repeat, 0);
        for (uint32_t frame = 0; frame < MAX(commit.frames, 1); frame++) {
            made_submit(run, 0, frame, 0, 0);
            add_events(run, frame ? NULL : commit.start, commit.noise, &random);
            add_events(run, commit.frame, commit.noise, &random);
        }
    }
    made_lose(run, commit.lost_events);
    made_run_save(run);
    if (commit.frames)
        end_frames(path);
}

void made_commit_at(uint32_t number, made_commit commit)
{
    char path[32];
    mkdir("runs", 0777);
    snprintf(path, sizeof path, "runs/%u.gtally", number);
    made_commit_save(path, commit);
}

void made_game_history(uint32_t count, uint32_t steady)
{
    made_event *more = calloc(steady + 1, sizeof *more);
    char(*names)[24] = calloc(steady + 1, sizeof *names);
    if (!more || !names)
        abort();
    for (uint32_t i = 0; i < steady; i++) {
        snprintf(names[i], sizeof *names, "material %u", i);
        more[i] = (made_event){"Small", names[i], 1000, .fragments = 1};
    }
    for (uint32_t run = 1; run <= count; run++) {
        const bool is_changed = run >= 21;
        const made_event *frame =
            MADE_EVENTS({"Shadows", "depth", 2 * MADE_MS + 5000 * (run - 1), .fragments = 100},
                        {"Scene|Opaque", "lit", (4 + is_changed) * MADE_MS, 5000 + is_changed,
                         .hash = 1 + is_changed},
                        {NULL, NULL, MADE_MS, gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE),
                         .kind = "copy"},
                        {"Post", "tone", 3 * MADE_MS, .fragments = 900},
                        {"Post", "bloom", run >= 31 ? MADE_MS / 2 : 0, .fragments = 300});
        made_commit_at(
            run, (made_commit){frame, more, {.driver = run >= 11 ? "1.1" : "1.0"}, .noise = 0.003});
    }
    free(more);
    free(names);
}
