/* Turns the query results of a primary command buffer, and of the secondaries that it executed,
 * into the zones of one run. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_DECODER_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_DECODER_H

#include "vulkan/frame_profiler/gpu/list_run.h"
#include "vulkan/frame_profiler/gpu/recording.h"

/* Zeroed but for the count, it is new. */
typedef struct gtally_decoder {
    uint32_t column_count; /* of the profiler's plan */
    GTALLY_ARRAY(double) scratch;
    GTALLY_ARRAY(uint32_t) run_indices; /* of a primary's zones */
} gtally_decoder;

void gtally_decoder_fini(gtally_decoder *decoder);

/* For a primary that has run. False until the driver has the results that the host must read. */
bool gtally_fetch_results(gtally_decoder *decoder, gtally_zone_recording *primary);

/* Once they have been decoded. */
void gtally_forget_results(gtally_zone_recording *primary);

/* Fills in a run whose `ran` is set. Unless `lost` says why there are none, the results have been
 * fetched. False when memory runs out. */
bool gtally_decode_run(gtally_decoder *decoder, const gtally_zone_recording *primary,
                       gtally_missing lost, gtally_list_run *run);

#endif
