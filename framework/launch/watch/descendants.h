/* Finding the processes that descend from this one, as they appear. It is their subreaper
 * meanwhile, so that one whose parent has gone is still found. One at a time in a process, on one
 * thread. */
#ifndef GTALLY_LAUNCH_WATCH_DESCENDANTS_H
#define GTALLY_LAUNCH_WATCH_DESCENDANTS_H

#include "launch/watch/proc.h"

typedef struct gtally_descendants {
    gtally_number_list strangers; /* every other process, ascending */
    gtally_number_list found;     /* ascending, and with those that have ended but are not reaped */
    char newest[16];              /* the last id that the kernel had given out at that time */
    uint64_t listed_ns;
    int was_subreaper;
} gtally_descendants;

/* Our children of now, and all that they start, are never counted. */
void gtally_descendants_begin(gtally_descendants *descendants);
void gtally_descendants_end(gtally_descendants *descendants);

/* Brings `found` up to date. Unless `is_thorough`, it trusts a sign that nothing has started. */
void gtally_descendants_update(gtally_descendants *descendants, bool is_thorough);

/* Reaps the children that have ended, up to `program`, whose status is left for its owner. */
void gtally_reap_orphans(pid_t program);

#endif
