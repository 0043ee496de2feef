#include "run/aggregate/group_time.h"

#include <math.h>
#include <string.h>

uint64_t gtally_piece_calls(const gtally_piece *piece)
{
    return strcmp(piece->work.kind, GTALLY_WHOLE_PASS_KIND) == 0 ? 1 : piece->work.events;
}

void gtally_group_time_add(gtally_group_time *timing, const gtally_piece *piece)
{
    if (!piece->work.end_ns || !piece->work.events)
        return;
    const double time_ns = (double)gtally_working_ns(piece);
    const double events = (double)gtally_piece_calls(piece);
    gtally_group_time_merge(timing,
                            &(gtally_group_time){time_ns, events, time_ns * time_ns / events,
                                                 .divided_margin_ns = (double)piece->margin_ns});
}

void gtally_group_time_merge(gtally_group_time *timing, const gtally_group_time *more)
{
    timing->time_ns += more->time_ns;
    timing->timed_events += more->timed_events;
    timing->squares += more->squares;
    timing->divided_margin_ns += more->divided_margin_ns;
    timing->scaled_margin_ns += more->scaled_margin_ns;
}

/* Student's t at 97.5 %, by the first terms of its expansion about the normal quantile. */
static double standard_errors(double freedom)
{
    return 1.96 + 2.372 / freedom + 2.823 / (freedom * freedom);
}

void gtally_group_time_scale(gtally_group_time *timing, double events)
{
    const double seen = timing->timed_events;
    if (seen == 0 || seen >= events)
        return;
    const double mean_ns = timing->time_ns / seen;
    timing->divided_margin_ns *= events / seen;
    /* One event shows no spread, so all that is inferred from it is in doubt. */
    if (seen == 1) {
        timing->scaled_margin_ns = mean_ns * (events - 1);
        return;
    }
    const double variance = fmax(timing->squares - mean_ns * timing->time_ns, 0) / (seen - 1);
    timing->scaled_margin_ns =
        standard_errors(seen - 1) * sqrt(variance * events * (events - seen) / seen);
}
