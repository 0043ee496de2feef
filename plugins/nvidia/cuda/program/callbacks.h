/* What CUPTI calls in the program's threads: around each call that gives a GPU work, and when a
 * context comes or goes. */
#ifndef NVIDIA_CUDA_PROGRAM_CALLBACKS_H
#define NVIDIA_CUDA_PROGRAM_CALLBACKS_H

#include "vendor/library.h"

CUptiResult callbacks_subscribe(CUpti_SubscriberHandle *subscriber);

/* Whether a stream is being captured into a graph, which waiting for the GPU would spoil. */
bool callbacks_see_capture(void);

/* Whether any thread is inside a call that gives work. */
bool callbacks_see_open_call(void);

#endif
