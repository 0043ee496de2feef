/* The zones of the run that a profiler last wrote, kept in case the process starts another with the
 * same path, as one does that makes its device again. They outlive the profiler, as a mapping of
 * its zone file, which by then has no name. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_EARLIER_ZONES_H
#define GTALLY_VULKAN_FRAME_PROFILER_EARLIER_ZONES_H

#include "records/writer.h"

/* `folder` has the closed zone file from which `run_path` was just made. */
void gtally_earlier_zones_keep(const char *run_path, const char *folder, uint64_t frame_count);

/* If `run_path` is still that run, copies its zones to `writer` and gives their frame count; else
 * 0.
 */
uint64_t gtally_earlier_zones_restore(const char *run_path, gtally_record_writer *writer);

#endif
