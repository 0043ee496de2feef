/* A judgement in words, for every format that people read. */
#ifndef GTALLY_COMPARE_CHECK_WORDING_H
#define GTALLY_COMPARE_CHECK_WORDING_H

#include "compare/check/judgement.h"

/* "failed: 2 failed, 0 inconclusive, 31 passed". */
gtally_phrase gtally_judgement_phrase(const gtally_judgement *judgement);

/* "blur: max_increase = 3%", or as much of that as the finding has. */
gtally_phrase gtally_limit_phrase(const gtally_limit_finding *finding);

/* The change from the base; for a bound on the value itself, that with its margin. */
gtally_phrase gtally_estimate_phrase(const gtally_limit_finding *finding);

/* The reason, or the runs that are needed; empty where the numbers say it all. */
gtally_phrase gtally_reason_phrase(const gtally_limit_finding *finding);

#endif
