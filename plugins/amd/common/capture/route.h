/* The route through RADV's captures, for the raw events that its queries do not give.
 *
 * RADV streams the events that a file lists, and writes them into an .rgp file for each submit or
 * frame. It lists at most 48 values, so a block has one instance here, which is the sum of the
 * hardware's. The block of the same name with _MAX has their maximum. */
#ifndef GTALLY_AMD_CAPTURE_ROUTE_H
#define GTALLY_AMD_CAPTURE_ROUTE_H

#include "common/source.h"

enum { CAPTURE_MAX_COUNTERS = 48, CAPTURE_MAX_PER_GROUP = 16 };

#define CAPTURE_MAX_SUFFIX "_MAX"

/* NULL for a block that RADV cannot stream. */
const amd_capture_row *capture_row_of(const gtally_source *source, uint32_t block);

/* Makes the formulas take maximums from the _MAX blocks. False if memory ran out. */
bool capture_redirect_maximums(gtally_source *source);

extern const gtally_ext_stream capture_stream_functions;

#endif
