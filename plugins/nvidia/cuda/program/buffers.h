/* The buffers in which CUPTI writes activity records. Any thread. */
#ifndef NVIDIA_CUDA_PROGRAM_BUFFERS_H
#define NVIDIA_CUDA_PROGRAM_BUFFERS_H

#include "vendor/library.h"

typedef struct activity_buffer {
    struct activity_buffer *next;
    size_t used_bytes;
    _Alignas(8) uint8_t records[];
} activity_buffer;

/* For cuptiActivityRegisterCallbacks. Past a limit it lends none, and CUPTI counts what it drops.
 */
void buffers_lend(uint8_t **records, size_t *bytes, size_t *most_records);
void buffers_take_back(CUcontext context, uint32_t stream, uint8_t *records, size_t bytes,
                       size_t used_bytes);

/* Whether CUPTI holds any. After a flush, that means unfinished work. */
bool buffers_are_in_use(void);

/* Those that came back since the last call, in that order. Recycle each. */
activity_buffer *buffers_take_filled(void);
void buffers_recycle(activity_buffer *buffer);

#endif
