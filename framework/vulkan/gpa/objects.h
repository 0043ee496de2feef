/* GPUPerfAPI's contexts, sessions and command lists, each a thin wrapper of the host library's own,
 * and the table that turns a client's handle into one. Everything here is used inside a call. */
#ifndef GTALLY_VULKAN_GPA_OBJECTS_H
#define GTALLY_VULKAN_GPA_OBJECTS_H

#include "util/hash_table.h"
#include "vulkan/gpa/listing.h"

typedef enum gpa_kind { GPA_CONTEXT, GPA_SESSION, GPA_LIST } gpa_kind;

/* The start of each object. No handle is ever given out twice, so a stale one is always noticed. */
typedef struct gpa_object {
    UT_hash_handle hh;
    gpa_handle handle;
    gpa_kind kind;
} gpa_object;

/* A recording, which is what a session is from its beginning to its reset. */
typedef struct gpa_recording {
    struct gpa_recording *next;
    gtally_plan *plan;       /* NULL until it is needed */
    gtally_session *session; /* of discrete counters */
    gtally_trace *trace;     /* the latest, in the other types */
} gpa_recording;

typedef struct gpa_context {
    gpa_object object;
    struct gpa_context *next;
    gpa_device device;
    gpa_listing listing;
    uint32_t simds; /* from GpaUpdateDeviceInformation; otherwise 0 */
    uint32_t waves_per_simd;
    struct gpa_session *sessions;
    struct gpa_session *running;
    gpa_recording *abandoned; /* of deleted sessions, which the GPU may yet run */
} gpa_context;

typedef struct gpa_session {
    gpa_object object;
    struct gpa_session *next;
    gpa_context *context;
    uint32_t type; /* GPA_SESSION_... */
    enum { GPA_CREATED, GPA_RUNNING, GPA_ENDED, GPA_ABORTED } state;
    GTALLY_ARRAY(uint32_t) enabled; /* indices of the listing, in the order of enabling */
    bool *is_enabled;               /* by index */
    gpa_recording recording;
    gtally_value *values; /* one for each enabled counter, once it has begun */
    struct gpa_list *lists;
    uint32_t begun_passes; /* the highest that has a list, plus 1 */
    bool reused_queries;   /* queries ran twice with no reset */
    bool is_tracing;       /* its trace has not ended */
    uint32_t instruction_mask;
    uint32_t interval_clocks;
    uint32_t duration_ns;
} gpa_session;

typedef struct gpa_list {
    gpa_object object;
    struct gpa_list *next;
    gpa_session *session;
    gtally_list list;
    uint32_t sample_count;
    bool has_ended;
    bool was_copied;
} gpa_list;

/* Zeroed, with a new handle. NULL when memory runs out. */
void *gpa_object_create(gpa_kind kind, size_t bytes);
void gpa_object_destroy(gpa_object *object);

/* NULL unless the handle is one of that kind. */
void *gpa_object_peek(gpa_kind kind, gpa_handle handle);

/* The same, and it fails the call with the status for such a handle. */
void *gpa_object_find(gpa_kind kind, gpa_handle handle, gpa_status *status);

/* Declares `name`, or returns from the call. */
#define GPA_FIND_(type, kind, name, handle) \
    gpa_status name##_status; \
    __typeof__(type) *const name = gpa_object_find((kind), (handle), &name##_status); \
    if (!(name)) \
    return name##_status
#define GPA_FIND_CONTEXT(name, handle) GPA_FIND_(gpa_context, GPA_CONTEXT, name, handle)
#define GPA_FIND_SESSION(name, handle) GPA_FIND_(gpa_session, GPA_SESSION, name, handle)
#define GPA_FIND_LIST(name, handle) GPA_FIND_(gpa_list, GPA_LIST, name, handle)

/* context.c. Only 4.x insists on it. */
gpa_status gpa_check_initialized(void);

/* session.c. No command buffer of the context's sessions may be pending. */
void gpa_sessions_destroy(gpa_context *context);

/* Destroys it once the GPU can no longer run it, or when the context closes. */
void gpa_abandon(gpa_context *context, gpa_recording recording);

/* Fails the call for a session that has a trace instead of samples. */
gpa_status gpa_check_discrete(const gpa_session *session);

/* results.c */
gpa_status gpa_status_of_poll(gtally_status status);

/* Writes the session's values, `stride` words apart. A missing one fails the call, which names
 * `what` and `number`, and the others are still written. */
gpa_status gpa_write_values(const gpa_session *session, const char *what, uint32_t number,
                            size_t stride, void *result);

/* traces.c. The types of session, beyond the discrete one, that this call may create; as a mask. */
uint32_t gpa_trace_types(const gpa_context *context);
gpa_status gpa_trace_read(const gpa_session *session, const void **bytes, uint64_t *length);

/* selection.c. Plans the enabled counters, of which there must be some, unless that is done. */
gpa_status gpa_session_plan(gpa_session *session);

#endif
