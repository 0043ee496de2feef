/* What keeps two runs from passing whatever their rows say: the check did not see the same work, or
 * did not see enough of it. */
#ifndef GTALLY_COMPARE_CHECK_RUN_FAULTS_H
#define GTALLY_COMPARE_CHECK_RUN_FAULTS_H

#include "compare/check/judgement.h"

/* Call it once the limits have been applied. The judgement then has at least one finding. */
void gtally_find_run_faults(gtally_judgement *judgement);

/* The other has only its totals, so no limit can compare them. */
bool gtally_only_one_has_events(const gtally_comparison *comparison);

#endif
