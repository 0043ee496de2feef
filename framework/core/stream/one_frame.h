/* Opening a stream for a program of which one frame is measured. */
#ifndef GTALLY_CORE_STREAM_ONE_FRAME_H
#define GTALLY_CORE_STREAM_ONE_FRAME_H

#include <gputally/stream.h>

/* As gtally_stream_open. Unless `frame` is 0, only the frame of that number needs values, counting
 * presents from 0. Unless `only` is NULL, it has just that sampler of the pass. */
gtally_status gtally_stream_open_for_frame(gtally_adapter *adapter, const gtally_plan *plan,
                                           const gtally_stream_params *params,
                                           const gtally_pass_sampler *only, uint64_t frame,
                                           gtally_stream **stream, gtally_error *error);

#endif
