/* Shares a time series out among the work that ran while it was sampled.
 *
 *     init, claim (for all the work) and note_pause, find_background, take (for each piece),
 * release
 *
 * A count goes wholly to the work that ran in its interval, in proportion to the time that each
 * piece ran there. Whatever grows while the GPU is idle, such as elapsed cycles, goes to a piece
 * only for the time that it ran, so that ratios to a peak hold.
 *
 * The isolating mode's pauses move some counters themselves: on an H200 one causes more L2 traffic
 * than a small kernel does. That background is measured in the pauses, and taken out. */
#ifndef GTALLY_RUN_SERIES_SHARES_H
#define GTALLY_RUN_SERIES_SHARES_H

#include "run/series/spool.h"

typedef struct gtally_claimed_row {
    const gtally_spooled_row *row;
    double claimed_ns;
    uint32_t claimants;
    bool is_in_pause;
} gtally_claimed_row;

typedef struct gtally_shares {
    const gtally_spool *spool;
    gtally_claimed_row *rows; /* in order of time */
    gtally_combine *rules;
    double *backgrounds; /* of each column, in a nanosecond of a pause */
} gtally_shares;

typedef struct gtally_time_span {
    uint64_t start_ns;
    uint64_t end_ns;
} gtally_time_span;

/* What can be said of one piece's values. */
typedef struct gtally_share {
    gtally_quality quality; /* of the rows that they came from */
    bool is_shared;         /* other work ran in one of those rows too */
    bool is_short;          /* the piece is shorter than one of them */
    bool is_incomplete;     /* they leave a sliver of it uncovered */
} gtally_share;

/* The spool is mapped. False if memory ran out; release it either way. */
bool gtally_shares_init(gtally_shares *shares, const gtally_spool *spool);
void gtally_shares_release(gtally_shares *shares);

void gtally_shares_claim(gtally_shares *shares, gtally_time_span work);

/* Says that only a pause ran on one queue during this time. */
void gtally_shares_note_pause(gtally_shares *shares, gtally_time_span pause);

void gtally_shares_find_background(gtally_shares *shares);

/* Writes a raw value for each column of the series. */
gtally_share gtally_shares_take(const gtally_shares *shares, gtally_time_span work, double *raw);

/* The same for a piece beside work that has claimed nothing. It gets a count only for the time that
 * it ran, and none if it is too short for that to be nearly right. */
gtally_share gtally_shares_take_among_unlisted(const gtally_shares *shares, gtally_time_span work,
                                               double *raw);

#endif
