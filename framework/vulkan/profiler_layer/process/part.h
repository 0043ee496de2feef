/* What the layer keeps for a process, beside what it shares with other APIs. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_PROCESS_PART_H
#define GTALLY_VULKAN_PROFILER_LAYER_PROCESS_PART_H

#include "in_program/process.h"
#include "records/replay_guide.h"
#include "vulkan/profiler_layer/calls/log.h"

typedef struct gtally_layer_part {
    gtally_process_part base;
    bool is_usable;
    gtally_replay_guide *replay;                     /* NULL outside a replayer */
    struct gtally_measured_device *measured_devices; /* guarded by `setup_lock` */
    gtally_call_log calls;
} gtally_layer_part;

/* As gtally_process_get, for a process that has this part. */
gtally_process *gtally_layer_process_get(void);

static inline gtally_layer_part *gtally_layer_part_of(const gtally_process *process)
{
    return (gtally_layer_part *)process->parts[GTALLY_LAYER_PART];
}

/* After the layers beneath have made a device that is measured: has its unfinished work listed at
 * exit. Any thread. */
void gtally_finish_devices_at_exit(void);

#endif
