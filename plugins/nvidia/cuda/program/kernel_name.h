/* A short name for a kernel, from its symbol. */
#ifndef NVIDIA_CUDA_PROGRAM_KERNEL_NAME_H
#define NVIDIA_CUDA_PROGRAM_KERNEL_NAME_H

#include <stdbool.h>

enum { MOST_QUALIFIERS = 32 };

/* As in gtally_event_pipeline. */
typedef struct kernel_name {
    char *signature;
    char *stem;
    const char *qualifiers[MOST_QUALIFIERS + 1];
} kernel_name;

/* False for want of memory, with nothing to release. */
bool kernel_name_make(const char *symbol, kernel_name *name);
void kernel_name_release(kernel_name *name);

#endif
