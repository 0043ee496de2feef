/* What NVML can read of a GPU. */
#ifndef NVIDIA_SAMPLING_SENSORS_H
#define NVIDIA_SAMPLING_SENSORS_H

#include "vendor/nvml.h"

#include <gputally/abi/counters.h>

#define SENSOR_BLOCK "nvml"

enum { SENSOR_COUNT = 13 };

typedef struct sensor {
    const char *name;
    const char *formula; /* the block's name, a dot, and the event's */
    const char *unit;
    const char *description;
    gtally_combine combine; /* a sum is read as a running total */
    nvmlReturn_t (*read)(const nvml_gpu *gpu, unsigned long long which, double *value);
    unsigned long long which;
} sensor;

extern const sensor sensors[SENSOR_COUNT];

#endif
