/* Giving way to the program's own profiler, such as PyTorch's. CUPTI serves one client in a
 * process, and tells nobody when a second comes: it refuses that one, or mixes up their buffers. */
#ifndef NVIDIA_CUDA_PROGRAM_OTHER_PROFILERS_H
#define NVIDIA_CUDA_PROGRAM_OTHER_PROFILERS_H

#include <stdbool.h>

/* Both take a handle to CUPTI from dlopen. This one starts it, unless the program has. */
bool other_profilers_came_first(void *cupti);

/* From now on, tracer_give_way is called just before the program starts to use that CUPTI. */
void other_profilers_watch(void *cupti);

#endif
