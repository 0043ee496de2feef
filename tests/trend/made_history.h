/* Run files that make a history, with seeded noise. Any failure prints its cause and exits. */
#ifndef TESTS_TREND_MADE_HISTORY_H
#define TESTS_TREND_MADE_HISTORY_H

#include "run/made_run.h"

/* Zeroed but for `frame`, it has one repeat, no noise and no ends of frames. */
typedef struct made_commit {
    const made_event *frame; /* these end with a zeroed one */
    const made_event *start; /* done once, in the first frame; may be NULL */
    made_options options;
    uint32_t frames;
    uint32_t repeats;
    double noise; /* of each event's time, as a share; the path is its seed */
    uint32_t lost_events;
} made_commit;

void made_commit_save(const char *path, made_commit commit);

/* runs/NUMBER.gtally */
void made_commit_at(uint32_t number, made_commit commit);

/* Runs 1 to `count` of a game that takes 10 ms, with a noise of 0.3%:
 * - Scene/Opaque: lit has 4 ms, and from run 21 a new shader, 5 ms and one more fragment;
 * - Shadows: depth creeps from 2 ms in run 1 by 5 us a run;
 * - Post: bloom comes in run 31, with 0.5 ms;
 * - Post: tone and a copy stay at 3 and 1 ms, as do `steady` more pipelines of 1 us;
 * - the driver is 1.1 from run 11. */
void made_game_history(uint32_t count, uint32_t steady);

#endif
