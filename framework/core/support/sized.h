/* Checking a caller's struct that starts with its size. */
#ifndef GTALLY_CORE_SUPPORT_SIZED_H
#define GTALLY_CORE_SUPPORT_SIZED_H

#include "core/support/error.h"

/* GTALLY_OK if `pointer` is not NULL, and leads to all the fields that this build knows. */
#define GTALLY_CHECK_SIZED(pointer, error) \
    (!(pointer) ? GTALLY_FAIL((error), GTALLY_ERROR_ARGUMENT, "`" #pointer "` is NULL") \
     : (pointer)->struct_size < sizeof *(pointer) \
         ? GTALLY_FAIL((error), GTALLY_ERROR_ARGUMENT, \
                       "`" #pointer "` has a struct_size of %u; set it to the struct's size, %zu", \
                       (pointer)->struct_size, sizeof *(pointer)) \
         : GTALLY_OK)

#endif
