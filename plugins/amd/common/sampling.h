/* The range and stream extensions. They pass each call on to the functions of a sampler's kind, so
 * every object that a kind hands out starts with one of these structs. */
#ifndef GTALLY_AMD_SAMPLING_H
#define GTALLY_AMD_SAMPLING_H

#include <gputally/abi/range.h>
#include <gputally/abi/stream.h>
#include <gputally/abi/trace.h>

/* `functions` is set for the kind, once its call has made the object. */
struct gtally_range_sampler {
    const gtally_ext_range *functions;
};

struct gtally_pool {
    const gtally_ext_range *functions;
};

struct gtally_stream_sampler {
    const gtally_ext_stream *functions;
};

extern const gtally_ext_range amd_range_extension;
extern const gtally_ext_stream amd_stream_extension;
extern const gtally_ext_stream_frame amd_stream_frame_extension;
extern const gtally_ext_trace amd_trace_extension; /* only one route has it */

#endif
