/* Kernels as the run's pipelines. One is known by its name, its program's code and the options that
 * this was built with. Any thread. */
#ifndef GTALLY_OPENCL_KERNELS_H
#define GTALLY_OPENCL_KERNELS_H

#include "layer.h"

/* The host's id, or 0 if the kernel is not valid. The producer must have connected. */
uint32_t kernel_pipeline(cl_kernel kernel);

void kernels_hook(cl_icd_dispatch *hooks);
void kernels_after_fork(void);

#endif
