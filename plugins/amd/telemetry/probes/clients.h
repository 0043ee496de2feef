/* The open files of a card, in all processes that this user may look into: /proc/PID/fdinfo. */
#ifndef AMD_TELEMETRY_PROBES_CLIENTS_H
#define AMD_TELEMETRY_PROBES_CLIENTS_H

#include "card.h"

#include <dirent.h>

typedef enum client_figure {
    CLIENT_GFX_NS,
    CLIENT_COMPUTE_NS,
    CLIENT_DMA_NS,
    CLIENT_DECODE_NS,
    CLIENT_ENCODE_NS,
    CLIENT_JPEG_NS,
    CLIENT_VPE_NS,
    CLIENT_VIDEO_NS, /* decoding and encoding together */
    CLIENT_VRAM_BYTES,
    CLIENT_GTT_BYTES,
    CLIENT_FIGURE_COUNT,
    CLIENT_ENGINE_COUNT = CLIENT_VRAM_BYTES
} client_figure;

/* One open of the card. Duplicated and inherited descriptors share its `id`. */
typedef struct client {
    pid_t process;
    int descriptor;
    /* The process has /dev/kfd open, as ROCm does. The figures leave out the time of its queues. */
    bool uses_kfd;
    uint64_t id;
    uint64_t figures[CLIENT_FIGURE_COUNT]; /* engine times run from the open */
} client;

typedef enum client_kind {
    CLIENT_OF_CARD,
    CLIENT_ELSEWHERE, /* that descriptor is closed, or open on another card */
    CLIENT_UNTOLD     /* the kernel does not say, as before Linux 5.19 */
} client_kind;

/* Fills in `id` and `figures`. */
client_kind client_read(DIR *proc, const amd_card *card, client *found);

/* Calls `visit` for each descriptor that is open on the card. False if there are some, and the
 * kernel tells of none of them. */
bool clients_scan(DIR *proc, const amd_card *card, void (*visit)(void *, const client *),
                  void *user_data);

/* Whether `process` is `ancestor` or descends from it. */
bool process_descends_from(DIR *proc, pid_t process, pid_t ancestor);

#endif
