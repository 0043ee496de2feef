/* The record of the time that the program spent in a Vulkan call. format.h has the file's rules. */
#ifndef GTALLY_RECORDS_CALLS_H
#define GTALLY_RECORDS_CALLS_H

#include "records/format.h"

/* Run files hold these numbers, so the list only grows. */
typedef enum gtally_call_type {
    GTALLY_CALL_SUBMIT,
    GTALLY_CALL_BIND_SPARSE,
    GTALLY_CALL_WAIT_FOR_FENCES,
    GTALLY_CALL_WAIT_SEMAPHORES,
    GTALLY_CALL_QUEUE_WAIT_IDLE,
    GTALLY_CALL_DEVICE_WAIT_IDLE,
    GTALLY_CALL_QUERY_RESULTS,
    GTALLY_CALL_FENCE_STATUS,
    GTALLY_CALL_SEMAPHORE_VALUE,
    GTALLY_CALL_EVENT_STATUS,
    GTALLY_CALL_ACQUIRE_IMAGE,
    GTALLY_CALL_WAIT_FOR_PRESENT,
    GTALLY_CALL_PRESENT,
    GTALLY_CALL_SHADER_MODULE,
    GTALLY_CALL_SHADERS,
    GTALLY_CALL_COMPUTE_PIPELINES,
    GTALLY_CALL_GRAPHICS_PIPELINES,
    GTALLY_CALL_RAY_TRACING_PIPELINES,
    GTALLY_CALL_TYPE_COUNT
} gtally_call_type;

typedef enum gtally_call_kind {
    GTALLY_CALLS_SUBMITTING,
    GTALLY_CALLS_WAITING,
    GTALLY_CALLS_PRESENTING,
    GTALLY_CALLS_CREATING, /* pipelines and shaders */
    GTALLY_CALL_KIND_COUNT
} gtally_call_kind;

typedef struct gtally_call_info {
    const char *name; /* of the Vulkan function; one name stands for its later forms too */
    gtally_call_kind kind;
    bool awaits_display; /* its time depends on the display, and not on the GPU alone */
} gtally_call_info;

extern const gtally_call_info gtally_calls[GTALLY_CALL_TYPE_COUNT];

/* The thread of a record that adds up calls which came faster than they could be written. Its
 * length is their sum, and its place that of the first. */
enum { GTALLY_NO_THREAD = 0 };

/* One call; or a spin, in which a thread asks again and again until the GPU is done. A thread's
 * records come in order, and do not overlap. */
typedef struct gtally_call_record {
    gtally_record head;
    uint32_t type; /* gtally_call_type */
    uint32_t thread;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t count;
    uint64_t layer_ns; /* the part of a submit that was the layer's own work */
    /* The thread's CPU time since its last record that had any, but for the time in long calls. */
    uint64_t ran_ns;
} gtally_call_record;

#endif
