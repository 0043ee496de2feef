/* The generation's derived counters, and the constants in their formulas. Calls that give a bool
 * give false if memory ran out. */
#ifndef GTALLY_AMD_COUNTERS_H
#define GTALLY_AMD_COUNTERS_H

#include "common/source.h"

bool amd_counters_add(gtally_source *source);

/* Gives the counter of that name the row's formula, or adds the row as a new counter. The row's
 * texts must outlive the source. */
bool amd_counters_define(gtally_source *source, const amd_counter_row *row);

/* Leaves a name to the adapter's other plugins. */
void amd_counters_remove(gtally_source *source, const char *name);

/* Some formulas list instances that a smaller chip lacks. Call this once the counts are final. */
bool amd_counters_drop_absent_instances(gtally_source *source);

#endif
