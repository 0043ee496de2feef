/* The GPU's performance monitor, through CUPTI. It writes a record for each interval into a buffer,
 * which is decoded into an image, from which each sample's metrics are evaluated.
 *
 * Measured on GH100 with CUPTI 13.0:
 *  - Decoding takes all that is waiting, and drops what the image has no room for.
 *  - Once the buffer has overflowed, sampling does not start again until it is enabled anew, which
 *    takes 250 ms.
 *  - The first sample after a start holds work from before it.
 *  - Times are on CLOCK_REALTIME; CUPTI fits the GPU's clock to that every few seconds. */
#ifndef NVIDIA_SAMPLING_MONITOR_H
#define NVIDIA_SAMPLING_MONITOR_H

#include "metrics/pass_metrics.h"

enum { MOST_IMAGES = 2 };

typedef struct monitor_settings {
    const metric_catalog *catalog; /* open */
    uint64_t interval_ns;
    size_t buffer_bytes;
    uint32_t image_count; /* at most MOST_IMAGES */
    size_t most_image_bytes;
    uint32_t most_samples;
} monitor_settings;

typedef struct pm_image {
    uint8_t *bytes;
    size_t whole_samples;
    bool has_part_sample;        /* which the next decoding will finish */
    bool has_stale_first_sample; /* it may hold earlier work, or lack records */
} pm_image;

/* Zeroed, it is closed. It must not move. */
typedef struct pm_monitor {
    monitor_settings settings;
    const cupti_api *api;
    pass_metrics list;
    metric_config config;
    CUpti_PmSampling_Object *sampling;
    bool is_started;
    pm_image images[MOST_IMAGES];
    size_t image_bytes;
    uint32_t capacity; /* of an image, in samples */
} pm_monitor;

/* Takes the hardware. Close it even if this fails. */
gtally_status monitor_open(pm_monitor *monitor, const monitor_settings *settings,
                           const gtally_sampler_pass *pass, gtally_error *error);
void monitor_close(pm_monitor *monitor);

/* Whether the chip counts its intervals in clock cycles, so that they only roughly follow time. */
bool monitor_goes_by_cycles(const pm_monitor *monitor);

gtally_status monitor_start(pm_monitor *monitor, gtally_error *error);
gtally_status monitor_stop(pm_monitor *monitor, gtally_error *error);

/* After an overflow, or a change of the interval. It leaves the monitor stopped, with empty images.
 */
gtally_status monitor_reset(pm_monitor *monitor, gtally_error *error);

/* Adds what is waiting to the image. */
gtally_status monitor_decode(pm_monitor *monitor, pm_image *image, bool *has_overflowed,
                             gtally_error *error);

/* These two may run on a second thread, while the first decodes into another image. Reading gives
 * one sample's times, on CLOCK_REALTIME, and a raw value for each part of the pass. */
gtally_status monitor_read(const pm_monitor *monitor, const pm_image *image, size_t sample,
                           gtally_interval *interval, double *raw, gtally_error *error);
gtally_status monitor_clear(const pm_monitor *monitor, pm_image *image, gtally_error *error);

#endif
