/* Checking what a host program hands to a public function. */
#ifndef GTALLY_UTIL_PARAMS_H
#define GTALLY_UTIL_PARAMS_H

#include "util/error.h"

#include <string.h>

#define GTALLY_FAIL_NULL(error) \
    GTALLY_FAIL((error), GTALLY_ERROR_ARGUMENT, "%s: a required argument is NULL", __func__)

/* Copies a struct that starts with its size. NULL, and the fields that an older caller lacks, read
 * as zeros. */
static inline gtally_status gtally_read_params(void *copy, size_t copy_bytes, const void *given,
                                               const char *caller, gtally_error *error)
{
    memset(copy, 0, copy_bytes);
    if (!given)
        return GTALLY_OK;
    const uint32_t given_bytes = *(const uint32_t *)given;
    if (given_bytes < sizeof given_bytes)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "%s: set struct_size to the size of the struct", caller);
    memcpy(copy, given, given_bytes < copy_bytes ? given_bytes : copy_bytes);
    return GTALLY_OK;
}

#define GTALLY_READ_PARAMS(copy, given, error) \
    gtally_read_params((copy), sizeof *(copy), (given), __func__, (error))

/* GTALLY_OK if `pointer` is not NULL, and leads to all the fields that this build knows. It
 * saves the copy, for a struct that is as in the first release: once one grows, read it as above.
 */
#define GTALLY_CHECK_SIZED(pointer, error) \
    (!(pointer) ? GTALLY_FAIL((error), GTALLY_ERROR_ARGUMENT, "`" #pointer "` is NULL") \
     : (pointer)->struct_size < sizeof *(pointer) \
         ? GTALLY_FAIL((error), GTALLY_ERROR_ARGUMENT, \
                       "`" #pointer "` has a struct_size of %u; set it to the struct's size, %zu", \
                       (pointer)->struct_size, sizeof *(pointer)) \
         : GTALLY_OK)

#endif
