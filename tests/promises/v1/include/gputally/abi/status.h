/* Status codes and error messages, shared by plugins and the host API. */
#ifndef GPUTALLY_ABI_STATUS_H
#define GPUTALLY_ABI_STATUS_H

#include <stdint.h>

#ifdef __cplusplus
#define GTALLY_BEGIN_DECLS extern "C" {
#define GTALLY_END_DECLS }
#else
#define GTALLY_BEGIN_DECLS
#define GTALLY_END_DECLS
#endif

#define GTALLY_EXPORT __attribute__((visibility("default")))

/* Errors are negative. Later releases may add codes: treat an unknown one as a failure. */
typedef int32_t gtally_status;
enum {
    GTALLY_OK = 0,
    GTALLY_NOT_READY = 1,          /* ask again later */
    GTALLY_ERROR_ARGUMENT = -1,    /* the caller broke the call's contract */
    GTALLY_ERROR_STATE = -2,       /* calls came in the wrong order */
    GTALLY_ERROR_INPUT = -3,       /* a file, name or formula is malformed */
    GTALLY_ERROR_NOT_FOUND = -4,   /* no such thing; from a plugin, "not mine" */
    GTALLY_ERROR_UNSUPPORTED = -5, /* this device, driver or build cannot do it */
    GTALLY_ERROR_PERMISSION = -6,
    GTALLY_ERROR_BUSY = -7,  /* somebody else holds it */
    GTALLY_ERROR_LIMIT = -8, /* past a stated limit */
    GTALLY_ERROR_MEMORY = -9,
    GTALLY_ERROR_IO = -10,
    GTALLY_ERROR_DRIVER = -11, /* a driver or a vendor's library failed */
    GTALLY_ERROR_DEVICE_LOST = -12,
    GTALLY_ERROR_TIMEOUT = -13,
    GTALLY_ERROR_CANCELLED = -14
};

/* The caller owns it. A call that fails writes the cause and the remedy; one that succeeds leaves
 * it alone. Host programs may pass NULL; a plugin is never handed NULL. */
typedef struct gtally_error {
    char message[1024];
} gtally_error;

#endif
