/* Dividing a queue's time among commands that overlap, so that their parts add up to the time in
 * which any of them ran. One thread at a time. */
#ifndef GTALLY_OPENCL_BUSY_TIME_H
#define GTALLY_OPENCL_BUSY_TIME_H

#include <stdint.h>

enum { BUSY_STRETCHES = 32 };

typedef struct busy_stretch {
    uint64_t start, end;
    uint64_t busy; /* less than its length once it stands for several */
} busy_stretch;

/* Starts zeroed. */
typedef struct busy_time {
    busy_stretch stretches[BUSY_STRETCHES + 1]; /* apart, and in order */
    uint32_t count;
} busy_time;

/* The part of that interval which no earlier call has claimed. */
uint64_t busy_time_claim(busy_time *time, uint64_t start, uint64_t end);

/* No interval to come starts before this. */
void busy_time_forget(busy_time *time, uint64_t before);

#endif
