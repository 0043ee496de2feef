/* Makes a frame's tree of GPU zones from the runs of its lists: it joins the zones that span lists,
 * puts all on the host's clock, and adds their streamed counters. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_FRAME_BUILDER_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_FRAME_BUILDER_H

#include "vulkan/frame_profiler/frame.h"
#include "vulkan/frame_profiler/gpu/list_run.h"

typedef struct gtally_frame_builder {
    uint32_t column_count;
    gtally_evaluator *evaluator; /* both NULL with no plan */
    gtally_quality *quality;     /* of each column */
    uint32_t warned;             /* a bit for each gtally_missing */
} gtally_frame_builder;

/* `builder` starts zeroed, and needs finishing after a failure too. `plan` may be NULL. */
gtally_status gtally_frame_builder_init(gtally_frame_builder *builder, const gtally_plan *plan,
                                        gtally_error *error);
void gtally_frame_builder_fini(gtally_frame_builder *builder);

/* It may reorder and change the runs. False when memory runs out. */
bool gtally_build_gpu_frame(gtally_frame_builder *builder, const gtally_frame_info *info,
                            gtally_list_run **runs, gtally_frame *frame);

#endif
