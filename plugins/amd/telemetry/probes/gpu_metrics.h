/* The firmware's own table of readings: the file gpu_metrics. */
#ifndef AMD_TELEMETRY_PROBES_GPU_METRICS_H
#define AMD_TELEMETRY_PROBES_GPU_METRICS_H

#include "probe.h"

/* Writes a raw value for each reading of metrics_probe. It accepts any bytes: GTALLY_ERROR_INPUT
 * means that they are cut short, and GTALLY_ERROR_UNSUPPORTED that the version is unknown. */
gtally_status gpu_metrics_decode(const uint8_t *bytes, size_t length, double values[MAX_READINGS],
                                 gtally_error *error);

#endif
