/* Turns the query results of a primary command buffer, and of the secondaries that it executed,
 * into a frame's GPU zones on the host's clock. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_DECODER_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_DECODER_H

#include "vulkan/frame_profiler/gpu/recording.h"

typedef struct gtally_decoder {
    const gtally_gpu_device *device;
    gtally_evaluator *evaluator; /* NULL with no plan */
    double *clock_row;
    double *segment_row;
    gtally_gpu_clock clocks[GTALLY_MAX_QUEUE_FAMILIES];
    GTALLY_ARRAY(uint32_t) frame_indices; /* of a primary's zones */
    uint32_t warned;                      /* a bit for each gtally_missing */
} gtally_decoder;

/* `decoder` starts zeroed, and needs finishing after a failure too. */
gtally_status gtally_decoder_init(gtally_decoder *decoder, const gtally_gpu_device *device,
                                  gtally_error *error);
void gtally_decoder_fini(gtally_decoder *decoder);

/* For each of a frame's primaries that has run, before any is added: all then share one clock. */
void gtally_decoder_align(gtally_decoder *decoder, gtally_zone_recording *primary);

/* The zones of one that has not been read are unfinished. False when memory runs out. */
bool gtally_decoder_add(gtally_decoder *decoder, gtally_zone_recording *primary,
                        gtally_frame *frame);

#endif
