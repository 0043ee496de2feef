/* Streams a run's samples with their passes joined, in constant memory. Reports, checks and exports
 * are built on this. docs/run-format.md has the rules for joining. */
#ifndef GTALLY_RUN_SCAN_H
#define GTALLY_RUN_SCAN_H

#include "run/rows.h"
#include "run/sums.h"

/* One event; or the shortest run of neighbouring events at whose ends every pass has cut. */
typedef struct gtally_piece {
    gtally_work work;
    uint64_t time_ns; /* by the clock, without any gaps between its samples */
    /* What it adds to the margin of its label's and its pipeline's time, at about 95 % confidence.
     * A submit's time, and so a frame's and the total, is measured and has none. */
    uint64_t margin_ns;
    uint64_t compile_ns; /* the part of `time_ns` in which the driver compiled its pipeline */
    uint64_t submit_ns;
    uint32_t submit_flags;  /* GTALLY_SUBMIT_... */
    uint32_t pass;          /* when rotating, the only one that sampled it */
    const gtally_sum *sums; /* one for each column of its plan */
} gtally_piece;

typedef enum gtally_scan_order {
    GTALLY_SCAN_BY_QUEUE, /* by process, device, queue, submit and position */
    GTALLY_SCAN_BY_FRAME  /* by process, device and frame first; `work.event` then means nothing */
} gtally_scan_order;

/* `piece` lasts only for the call. A failure ends the scan, which returns it. */
typedef gtally_status (*gtally_piece_visitor)(void *user_data, const gtally_piece *piece,
                                              gtally_error *error);

/* Where the passes did different work, the run gains a note. */
gtally_status gtally_run_scan(gtally_run *run, uint32_t repeat, gtally_scan_order order,
                              gtally_piece_visitor visit, void *user_data, gtally_error *error);

/* What merges and evaluates the sums of a plan's pieces. */
gtally_calculator *gtally_run_calculator(gtally_run *run, uint32_t plan);

#endif
