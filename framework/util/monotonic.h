/* The clock that every time in a run is on. */
#ifndef GTALLY_UTIL_MONOTONIC_H
#define GTALLY_UTIL_MONOTONIC_H

#include <gputally/abi/helpers.h>

#endif
