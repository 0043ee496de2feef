/* The stable pstate that a card is held in while a device has samplers. One context at a time can
 * set it. The others borrow that state, and take it over when its owner lets go. Any thread. */
#ifndef GTALLY_AMD_DIRECT_CLOCKS_H
#define GTALLY_AMD_DIRECT_CLOCKS_H

#include "common/kernel.h"
#include "common/source.h"

#include <stdatomic.h>

typedef struct direct_clocks {
    const gtally_source *source;
    amd_context context;
    uint32_t wanted; /* a pstate */
    atomic_uint stops;
} direct_clocks;

/* Fails where the counters would all read 0. `clocks` is zeroed. */
gtally_status direct_clocks_hold(direct_clocks *clocks, const gtally_source *source,
                                 gtally_error *error);
void direct_clocks_release(direct_clocks *clocks);

/* Takes over a borrowed state that has ended. Gives how often the counters' clock has been found
 * stopped, so counts are good if this is the same before and after their work. */
uint32_t direct_clocks_check(direct_clocks *clocks);

#endif
