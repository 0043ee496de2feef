/* The route through RADV's captures, for the raw events that its queries do not give. It can hang a
 * program, so it runs only on request.
 *
 * RADV streams the events that a file lists, and writes them into an .rgp file for each submit or
 * frame. It lists at most 48 values, so a block has one instance here, which is the sum of the
 * hardware's. The block of the same name with _MAX has their maximum. Where RADV reads a block
 * wrongly its sum is withheld, and a block with another suffix may have what is right of it. */
#ifndef GTALLY_AMD_CAPTURE_ROUTE_H
#define GTALLY_AMD_CAPTURE_ROUTE_H

#include "common/source.h"

enum { CAPTURE_MAX_COUNTERS = 48, CAPTURE_MAX_PER_GROUP = 16 };

#define CAPTURE_MAX_SUFFIX "_MAX"

/* NULL for a block that RADV cannot stream. */
const amd_capture_row *capture_row_of(const gtally_source *source, uint32_t block);

/* Makes a counter's formula take its maximums from the _MAX blocks, and its other events from the
 * blocks with `suffix`, where there are such. False if memory ran out. */
bool capture_redirect(gtally_source *source, gtally_counter_info *counter, const char *suffix);

extern const gtally_ext_stream capture_stream_functions;
extern const gtally_ext_stream_frame capture_frame_functions;

#endif
