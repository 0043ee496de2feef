/* Totals for a program that shows no events: its wall time, and device-wide counters over its whole
 * life. These are the ones that were asked for, or else the set "totals". Whether they are needed
 * is known only once the program has run, so until then their samplers run beside it.
 *
 *     prepare, (start, the program runs, stop, record, release_launch)..., release */
#ifndef GTALLY_LAUNCH_TOTALS_TOTALS_H
#define GTALLY_LAUNCH_TOTALS_TOTALS_H

#include "launch/streams/device_streams.h"
#include "launch/totals/totals_records.h"

typedef enum gtally_program_shows {
    GTALLY_SHOWS_UNKNOWN,
    GTALLY_SHOWS_EVENTS,
    GTALLY_SHOWS_NO_EVENTS
} gtally_program_shows;

/* For all launches of one program with one selection. Starts zeroed. */
typedef struct gtally_totals {
    gtally_program_shows shows;
    gtally_adapter_plans sensors; /* of the set, if nothing device-wide was asked for */
    GTALLY_ARRAY(gtally_plan *) plans;
} gtally_totals;

/* Starts zeroed, and must not move. */
typedef struct gtally_totals_launch {
    gtally_device_streams sensors;
    GTALLY_ARRAY(gtally_spool) spools; /* for the import; they borrow their rows */
} gtally_totals_launch;

/* Does nothing the second time. */
gtally_status gtally_totals_prepare(gtally_totals *totals, const gtally_adapter_plans *asked,
                                    bool rotates, gtally_error *error);
void gtally_totals_release(gtally_totals *totals);

/* `request` is that of the samplers that were asked for. */
gtally_status gtally_totals_start(const gtally_totals *totals, gtally_totals_launch *launch,
                                  const gtally_stream_request *request, gtally_error *error);
void gtally_totals_stop(gtally_totals_launch *launch);

/* Writes the records, with the plans filled in, and gives the launch its spools. `asked` has
 * stopped, and must outlive those. */
gtally_status gtally_totals_record(const gtally_totals *totals, gtally_totals_launch *launch,
                                   const gtally_device_streams *asked,
                                   gtally_totals_records records, const char *folder,
                                   gtally_error *error);
void gtally_totals_release_launch(gtally_totals_launch *launch);

#endif
