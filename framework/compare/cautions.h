/* Calling out how two runs differ besides their work. Failed allocations are left in the
 * comparison's arena. */
#ifndef GTALLY_COMPARE_CAUTIONS_H
#define GTALLY_COMPARE_CAUTIONS_H

#include "compare/comparison.h"

bool gtally_same_adapter_model(const gtally_plan *a, const gtally_plan *b);

/* For two adapters that were matched. */
void gtally_caution_of_adapters(gtally_comparison *comparison, const gtally_plan *base,
                                const gtally_plan *changed);

/* For two counters of one name, of which one may be NULL. */
void gtally_caution_of_counters(gtally_comparison *comparison, const gtally_counter *base,
                                const gtally_counter *changed);

/* Once the comparison has its items. */
void gtally_caution_of_runs(gtally_comparison *comparison, bool of_two_commands);

#endif
