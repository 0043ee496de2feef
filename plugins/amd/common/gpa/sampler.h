/* Range sampling with GPA sessions: a pool is a session, and a slot one of its samples. */
#ifndef GTALLY_AMD_GPA_SAMPLER_H
#define GTALLY_AMD_GPA_SAMPLER_H

#include <gputally/abi/range.h>

extern const gtally_ext_range gpa_range_functions;

#endif
