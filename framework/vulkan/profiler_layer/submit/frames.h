/* Where a device's frames end, and whether it is in the window. --frame-every and --frame-label
 * each take the place of the program's own marks and presents. Any thread. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_FRAMES_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_FRAMES_H

#include "vulkan/profiler_layer/objects/queue.h"

/* Whether a pNext chain has a VkFrameBoundaryEXT that ends a frame. */
bool gtally_chain_ends_frame(const void *chain);

/* Ends that many frames, for the program's boundaries and its labels named GTALLY_FRAME_MARKER. */
void gtally_frames_mark(gtally_measured_device *device, uint32_t count);

/* The same for presents. The first after a mark belongs to the frame that the mark has ended. */
void gtally_frames_present(gtally_measured_device *device, uint32_t count);

/* For a label on a queue, with what gtally_window_frame_triggers_of gave. */
void gtally_frames_follow_label(gtally_measured_device *device, unsigned triggers);

/* Around each of the program's submit calls, with the triggers of the labels in it. */
void gtally_frames_before_submit(gtally_measured_queue *queue, unsigned triggers);
void gtally_frames_after_submit(gtally_measured_queue *queue, unsigned triggers);

/* Whether what the program does now belongs to the window. */
bool gtally_device_is_in_window(const gtally_measured_device *device);

/* Whether a queue has passed the range of submits, and no other seems to be on its way through. */
bool gtally_device_is_past_submits(const gtally_measured_device *device, uint64_t now_ns);

#endif
