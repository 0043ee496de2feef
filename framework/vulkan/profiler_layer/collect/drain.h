/* Waiting for the collectors to write all that they have, before the process ends with no exit
 * handler. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_COLLECT_DRAIN_H
#define GTALLY_VULKAN_PROFILER_LAYER_COLLECT_DRAIN_H

#include "in_program/process.h"

/* Gives up after 1 s. It blocks on no lock and calls no driver, so it may run in a signal handler,
 * whatever that interrupted. */
void gtally_collectors_drain(gtally_process *process);

#endif
