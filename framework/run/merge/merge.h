/* Making one run of several files, for a workload that was measured on several machines or days. */
#ifndef GTALLY_RUN_MERGE_MERGE_H
#define GTALLY_RUN_MERGE_MERGE_H

#include "run/writer.h"

/* Fills an empty writer from run files: all the shards of one run, in any order; or whole runs of
 * one workload, which become its repeats. An error names the file that does not belong. Shards
 * that did different work, and runs of different frames, are refused too, unless `allow_diverged`
 * is set. */
gtally_status gtally_merge_runs(gtally_run_writer *writer, const char *const *paths, size_t count,
                                bool allow_diverged, gtally_error *error);

#endif
