/* The rows of one device-wide sampler, kept in a file from the moment they are drained until the
 * program has ended and they can join the run. One thread at a time. */
#ifndef GTALLY_RUN_SERIES_SPOOL_H
#define GTALLY_RUN_SERIES_SPOOL_H

#include <gputally/stream.h>
#include <stdbool.h>
#include <stdio.h>

/* How far the clocks of a series and of the events may disagree. */
enum { GTALLY_CLOCK_TOLERANCE_NS = 10000 };

/* Keeping events apart by more than this takes too long to be done or advised unasked. */
enum { GTALLY_LONGEST_ISOLATED_INTERVAL_NS = 1000000 };

/* Work that lasts this many intervals, between other work, has nine tenths of its counts right. */
enum { GTALLY_FEWEST_INTERVALS = 4 };

typedef struct gtally_spooled_row {
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t quality;
    double raw[];
} gtally_spooled_row;

typedef struct gtally_spool {
    const gtally_plan *plan;
    uint32_t pass;
    gtally_pass_sampler sampler;
    uint32_t sampler_index; /* within the pass */
    uint32_t *event_flags;
    uint64_t interval_ns;
    gtally_missing absence;   /* the reason to give where there are no rows */
    uint64_t pause_ns;        /* that the layer is asked to leave around each sample, or 0 */
    bool has_unlisted_work;   /* the layer measures only some pipelines */
    bool yields_to_isolation; /* its API has a sampler that runs each event alone */

    FILE *file;
    int write_errno; /* rows from the failed write on are lost */
    uint64_t row_count;
    const void *rows; /* once mapped */
} gtally_spool;

/* The file is in `folder`, and has no name. The plan must outlive the spool, and the series need
 * not. Close the spool even if this fails. */
gtally_status gtally_spool_open(gtally_spool *spool, const char *folder, const gtally_plan *plan,
                                uint32_t pass, const gtally_series *series, gtally_error *error);
void gtally_spool_close(gtally_spool *spool);

/* Passes over a row that covers no time. */
void gtally_spool_add(gtally_spool *spool, const gtally_stream_row *row);

/* Ends the writing, and lets the rows be read. A failure is left in `write_errno`. */
void gtally_spool_map(gtally_spool *spool);
const gtally_spooled_row *gtally_spool_row(const gtally_spool *spool, uint64_t index);

/* Call it for each of a long series of steps that read rows. Now and then it gives their memory
 * back; they stay readable. */
void gtally_spool_release_pages(const gtally_spool *spool, uint64_t step);

#endif
