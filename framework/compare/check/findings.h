/* Holding a limit against a comparison: a finding for each value that it is about. */
#ifndef GTALLY_COMPARE_CHECK_FINDINGS_H
#define GTALLY_COMPARE_CHECK_FINDINGS_H

#include "compare/check/judgement.h"

/* Adds them with their thresholds. Those with no reason are left for numbers to decide. */
gtally_status gtally_apply_limit(gtally_judgement *judgement, const gtally_limit *limit,
                                 gtally_error *error);

#endif
