/* The clock mode that a GPU is held in while its samplers are open. One process at a time can set
 * it. The others borrow that mode, and take it over when its owner lets go. Any thread. */
#ifndef GTALLY_AMD_GPA_CLOCKS_H
#define GTALLY_AMD_GPA_CLOCKS_H

#include "common/gpa/route.h"
#include "common/gpa/session.h"

/* "profiling", which is the default, "peak", "min-memory", "min-engine" or "unchanged". */
#define GPA_ENV_CLOCKS "GPUTALLY_AMD_CLOCKS"

/* Leaves `mode`, a GPA_CLOCK_, alone if neither GPA_ENV_CLOCKS nor the host chooses one. */
gtally_status gpa_clocks_read_mode(const gtally_source *source, uint32_t *mode,
                                   gtally_error *error);

/* Fails only where `for_counters` is set and the counters would all read 0. `is_held` says whether
 * to call gpa_clocks_release. */
gtally_status gpa_clocks_hold(gtally_source *source, const gpa_dispatch *device, bool for_counters,
                              bool *is_held, gtally_error *error);
void gpa_clocks_release(gtally_source *source, const gpa_dispatch *device);

/* Takes over a borrowed mode that has ended. Gives how often the counters' clock has been found
 * stopped, so counts are good if this is the same before and after their work. */
uint32_t gpa_clocks_check(gtally_source *source, const gpa_dispatch *device);

#endif
