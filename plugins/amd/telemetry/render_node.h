/* A card's render node, through libdrm_amdgpu. Opening it, and every call on it, wakes the card. */
#ifndef AMD_TELEMETRY_RENDER_NODE_H
#define AMD_TELEMETRY_RENDER_NODE_H

#include "card.h"

#include <amdgpu.h>
#include <amdgpu_drm.h>

#define LIBDRM_FUNCTIONS(X) \
    X(amdgpu_device_initialize) \
    X(amdgpu_device_deinitialize) \
    X(amdgpu_query_gpu_info) \
    X(amdgpu_query_sensor_info) \
    X(amdgpu_read_mm_registers) \
    X(amdgpu_cs_ctx_create) \
    X(amdgpu_cs_ctx_free) \
    X(amdgpu_cs_ctx_stable_pstate)

/* Zeroed, it is closed. */
typedef struct render_node {
    void *library;
    amdgpu_device_handle device;
    uint32_t drm_minor;
#define DECLARE(name) __typeof__(name) *(name);
    LIBDRM_FUNCTIONS(DECLARE)
#undef DECLARE
} render_node;

/* Whether this user may open it. It does not wake the card. */
gtally_status render_node_check(const amd_card *card, gtally_error *error);

gtally_status render_node_open(render_node *node, const amd_card *card, gtally_error *error);
void render_node_close(render_node *node);

#endif
