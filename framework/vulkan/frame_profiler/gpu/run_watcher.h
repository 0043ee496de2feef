/* Follows the runs of ended primaries, and hands each to its frame: the one that awaits it, or for
 * a run that the program did not announce, the likeliest. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_RUN_WATCHER_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_RUN_WATCHER_H

#include "vulkan/frame_profiler/gpu/decoder.h"
#include "vulkan/frame_profiler/gpu/gpu_frames.h"
#include "vulkan/frame_profiler/gpu/list_table.h"

typedef struct gtally_run_watcher {
    gtally_gpu_frames *frames;
    gtally_decoder decoder;
    bool warned_of_giving_up;
    bool warned_of_strangers;
} gtally_run_watcher;

/* Makes the present frame await a run. False when memory runs out. */
bool gtally_run_watcher_await(gtally_run_watcher *watcher, gtally_list_entry *list);

/* Those that are awaited will not happen. */
void gtally_run_watcher_cancel(gtally_run_watcher *watcher, gtally_list_entry *list);

/* Settles the runs that have finished, and gives whether there were any. */
bool gtally_run_watcher_poll(gtally_run_watcher *watcher, gtally_list_entry *list, uint64_t now_ns);

/* Settles as missing those that are overdue or on a lost device, or with `all` every one. */
void gtally_run_watcher_give_up(gtally_run_watcher *watcher, gtally_list_entry *list, bool all);

#endif
