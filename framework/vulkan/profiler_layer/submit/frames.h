/* What Vulkan adds to in_program/progress.h: frame boundaries, and each queue's own count of
 * submits. Any thread. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_FRAMES_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_FRAMES_H

#include "vulkan/profiler_layer/objects/queue.h"

/* Whether a pNext chain has a VkFrameBoundaryEXT that ends a frame. */
bool gtally_chain_ends_frame(const void *chain);

/* After each of the program's submit calls, with the triggers of the labels in it. */
void gtally_frames_after_submit(gtally_measured_queue *queue, unsigned triggers);

/* Whether a queue has passed the range of submits, and no other seems to be on its way through. */
bool gtally_device_is_past_submits(const gtally_measured_device *device, uint64_t now_ns);

#endif
