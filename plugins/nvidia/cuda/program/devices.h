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

/* Any thread. The second gives the context's device, or NULL. */
void contexts_add(CUcontext context);
cuda_device *contexts_remove(CUcontext context);

/* Removes them all, and stops replaying in them. It needs the tracer's lock. */
void contexts_release(bool waits_for_work);

#endif
