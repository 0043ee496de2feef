/* How long each zone list is kept. The profiler sees neither submits nor the end of a command
 * buffer, so a list keeps its queries until that buffer begins another, the program discards it, or
 * many others have been idle for less time. All under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_LISTS_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_LISTS_H

#include "vulkan/frame_profiler/gpu/devices.h"
#include "vulkan/frame_profiler/gpu/gpu_frames.h"
#include "vulkan/frame_profiler/gpu/list_table.h"

/* Both last until it is closed. */
void gtally_lists_open(const gtally_devices *devices, gtally_gpu_frames *frames);

/* Once each device's have been dropped. */
void gtally_lists_close(void);

/* An entry whose recording is ready to be opened. With GTALLY_OK it is NULL if none is needed. */
gtally_status gtally_lists_begin(const gtally_zone_list_params *params, gtally_list_entry **list,
                                 gtally_error *error);

/* Its recording is closed. */
void gtally_lists_end(gtally_list_entry *list);

/* Of a list, ended or not, that is neither pending nor to run again. */
void gtally_lists_discard(gtally_list_entry *list);

/* An ended primary is about to be submitted. False when memory runs out. */
bool gtally_lists_announce(gtally_list_entry *primary);

/* `secondary` has ended, or is NULL. */
gtally_status gtally_lists_execute(gtally_list_entry *primary, gtally_list_entry *secondary,
                                   gtally_error *error);

/* Gives the frames the runs that have finished, and those that are overdue as unfinished. */
void gtally_lists_poll(void);

/* Before the first frame begins: what has been recorded ahead may be for any frame. */
void gtally_lists_await_none(void);

/* Lets go of lists that are unlikely to run again, or with `all` of every idle one that has not
 * been promised to. Gives whether there were any. */
bool gtally_lists_evict(bool all);

/* Ends all of the device's. Their runs that have not finished never will. */
void gtally_lists_drop_device(gtally_gpu_device *device);

#endif
