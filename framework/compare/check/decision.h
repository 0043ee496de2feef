/* From numbers to rulings. A noisy value fails once it is shown to be beyond its limit. It passes
 * once it is shown to be within what the limit rules out, which may be more: between the two lies a
 * zone of indifference, without which a value near the limit could never be decided. */
#ifndef GTALLY_COMPARE_CHECK_DECISION_H
#define GTALLY_COMPARE_CHECK_DECISION_H

#include "compare/check/judgement.h"

/* Rules on each finding that has no reason. */
void gtally_decide_findings(gtally_judgement *judgement);

/* Adds the line that says what the limit's noisy values were shown to stay within, if it has any.
 */
void gtally_remark_on_pass(gtally_judgement *judgement, const gtally_limit *limit);

#endif
