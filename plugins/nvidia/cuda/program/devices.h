/* The program's GPUs and contexts. A GPU is a device of the run, and a stream is a queue. */
#ifndef NVIDIA_CUDA_PROGRAM_DEVICES_H
#define NVIDIA_CUDA_PROGRAM_DEVICES_H

#include "cuda/program/replay.h"
#include "shader/architectures.h"

#include <gputally/abi/events.h>

typedef struct cuda_device {
    uint16_t ordinal;
    gtally_event_device *measured; /* NULL if it is not */
    const gtally_event_request *request;
    gtally_adapter_info adapter;
    architecture sm;
    kernel_replayer *replayer; /* NULL unless kernels are isolated */
} cuda_device;

/* Both open it the first time. It is never freed. NULL if it is not measured. Any thread. */
cuda_device *device_numbered(uint32_t ordinal);
cuda_device *device_of_context(CUcontext context, uint32_t context_id);

/* Any thread. */
void contexts_add(CUcontext context);
/* These need the tracer's lock. */
void contexts_remove(CUcontext context);
void contexts_synchronize(void);
void contexts_stop_replaying(void);

#endif
