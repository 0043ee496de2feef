/* The result of one check, of `selftest` or of `plugin-check`. */
#ifndef GTALLY_UTIL_FINDING_H
#define GTALLY_UTIL_FINDING_H

#include <gputally/abi/status.h>

typedef enum gtally_check_result {
    GTALLY_PASSED,
    GTALLY_FAILED,
    GTALLY_SKIPPED
} gtally_check_result;

/* It holds no pointer, so it can cross a pipe. */
typedef struct gtally_finding {
    gtally_check_result outcome;
    char subject[256]; /* the work, or the adapter, target or plugin */
    char check[320];
    gtally_error detail;
} gtally_finding;

/* `finding` lasts only for the call. */
typedef void (*gtally_finding_callback)(void *user_data, const gtally_finding *finding);

#endif
