/* How a program gives work to the stand-in for CUDA's driver, and how that tells CUPTI of it. */
#ifndef TESTS_NVIDIA_STAND_IN_WORK_H
#define TESTS_NVIDIA_STAND_IN_WORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A kernel if it has a symbol, and otherwise a copy to the GPU or a fill. */
typedef struct stand_in_work {
    const char *symbol;
    uint32_t groups, threads, registers, shared_bytes;
    uint64_t bytes;
    bool is_fill;
    uint32_t stream;
    uint64_t duration_ns; /* 0: it never ends */
    uint64_t overlap_ns;  /* with the work before it in its stream */
} stand_in_work;

/* Starts the driver, and makes a context. */
void stand_in_start(void);
void stand_in_destroy_context(void);

/* One call of the driver's, by its name, which gives the GPU this work. */
void stand_in_call(const char *name, const stand_in_work *work, size_t count);

/* What cuGetExportTable gives. The first CUPTI to start fills it in. */
typedef struct stand_in_tool {
    void (*change_context)(bool is_created);
    void (*call)(const char *name, const stand_in_work *work, size_t count);
} stand_in_tool;

#endif
