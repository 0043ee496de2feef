/* AMD's five rules for a pass, worked out from GPUPerfAPI's tables and nothing of the planner's. */
#ifndef TESTS_AMD_PASS_RULES_H
#define TESTS_AMD_PASS_RULES_H

#include <gputally/plan.h>

/* For the calls that follow. */
void pass_rules_load(const char *generation);

/* The number of the first rule that these columns would break in one pass, or 0. A raw counter may
 * be among them twice. */
int pass_rules_broken(const gtally_plan *plan, uint32_t first_column, uint32_t column_count);

#endif
