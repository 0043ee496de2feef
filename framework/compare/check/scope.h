/* Which work and which counters a limit is about, and which of its patterns met none. */
#ifndef GTALLY_COMPARE_CHECK_SCOPE_H
#define GTALLY_COMPARE_CHECK_SCOPE_H

#include "compare/check/limits.h"
#include "compare/phrases.h"

enum { GTALLY_SCOPE_LISTS = 4 };

typedef struct gtally_scope_of_limit {
    const gtally_limit *limit;
    bool *used[GTALLY_SCOPE_LISTS]; /* for each pattern of its counters, labels, pipelines and zones
                                     */
} gtally_scope_of_limit;

/* False when memory runs out. */
bool gtally_scope_init(gtally_scope_of_limit *scope, const gtally_limit *limit,
                       gtally_arena *arena);

bool gtally_limit_names_work(const gtally_limit *limit);
bool gtally_limit_excepts(const gtally_limit *limit, const gtally_item *item);
bool gtally_limit_covers_work(const gtally_limit *limit, const gtally_item *item);
bool gtally_limit_covers_counter(const gtally_limit *limit, const gtally_measure *measure);

/* Notes that the limit was applied to this. */
void gtally_scope_use(gtally_scope_of_limit *scope, const gtally_item *item,
                      const gtally_measure *measure);

/* Whether some pattern was never used; if so, `reason` says which, and what is known of why. */
bool gtally_scope_has_idle_pattern(const gtally_scope_of_limit *scope,
                                   const gtally_comparison *comparison, gtally_phrase *reason);

#endif
