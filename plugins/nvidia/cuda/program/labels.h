/* The NVTX ranges that are open in each thread, as the run's labels. Any thread. */
#ifndef NVIDIA_CUDA_PROGRAM_LABELS_H
#define NVIDIA_CUDA_PROGRAM_LABELS_H

#include <gputally/abi/events.h>

/* A pop ends the last range that this thread pushed in that domain. */
void labels_push(const void *domain, const char *text);
void labels_pop(const void *domain);

/* A range that labels the work of this thread, until any thread ends it. Ids are from 1. */
uint64_t labels_start(const char *text);
void labels_end(uint64_t id);

void labels_mark(const char *text);

/* For the work that this thread launches now. */
gtally_event_label labels_current(void);

void labels_forget_parent(void);

#endif
