/* The program's kernels, as the run's pipelines. */
#ifndef NVIDIA_CUDA_PROGRAM_KERNELS_H
#define NVIDIA_CUDA_PROGRAM_KERNELS_H

#include <stdint.h>

/* The sink's id for the kernel with this symbol, or 0. It needs the tracer's lock. */
uint32_t kernel_pipeline(const char *symbol);

#endif
