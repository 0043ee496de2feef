/* A client's call: the one lock that it runs under, the version that it speaks, and its log line.
 * Each function of functions.def has its body in gpa_NAME, which entry.c runs as a call. */
#ifndef GTALLY_VULKAN_GPA_CALL_H
#define GTALLY_VULKAN_GPA_CALL_H

#include "util/error.h"
#include "vulkan/gpa/interface.h"

#include <gputally/context.h>
#include <stdbool.h>

typedef enum gpa_version {
    GPA_VERSION_3,
    GPA_VERSION_4,
    GPA_VERSION_EITHER /* an export that both have: as 4.x, but an owner may be a context too */
} gpa_version;

typedef struct gpa_call {
    gpa_version version;
    gtally_error error;
} gpa_call;

extern _Thread_local gpa_call gpa_this_call;

/* Where the host library describes a failure, which becomes the call's log line. */
#define GPA_ERROR (&gpa_this_call.error)
#define GPA_FAIL(status, ...) GTALLY_FAIL(GPA_ERROR, (status), __VA_ARGS__)
#define GPA_FAIL_NULL() GPA_FAIL(GPA_NULL_POINTER, "a pointer that it needs is null")
#define GPA_FAIL_MEMORY() GPA_FAIL(GPA_FAILED, "out of memory")

/* False inside another call of this thread, that is, from the log callback. */
bool gpa_enter(gpa_version version);
gpa_status gpa_leave(const char *function, gpa_status status);

/* True if `*status` is GPA_NOT_READY and there is time left; with none it becomes a failure. Other
 * threads' calls run meanwhile, so any handle may be gone afterwards. `*start_ns` starts as 0. */
bool gpa_keep_waiting(gpa_status *status, uint64_t *start_ns);

/* For what goes wrong without failing the call. It also serves as the host library's callback. */
void gpa_log_warning(void *unused, gtally_log_level level, const char *message);

#define SINCE_3(name, parameters, arguments) gpa_status gpa_##name parameters;
#define SINCE_4 SINCE_3
#define STATUS_TEXT const char *gpa_GetStatusAsStr(gpa_status status);
#include "vulkan/gpa/functions.def"

#endif
