/* Packing groups into as few passes as a short search can find. */
#ifndef GTALLY_CORE_PLAN_PACKING_H
#define GTALLY_CORE_PLAN_PACKING_H

#include "core/plan/pass_rules.h"

typedef struct gtally_packing {
    gtally_draft *passes[GTALLY_MAX_PASSES];
    uint32_t pass_count;
} gtally_packing;

/* Each group must fit an empty pass. The same groups always give the same packing, which lives in
 * `arena`. */
gtally_status gtally_pack(gtally_pass_rules *rules, const gtally_group *groups, size_t group_count,
                          gtally_arena *arena, gtally_packing **packing, gtally_error *error);

/* Puts the group in the pass where it costs least. GTALLY_ERROR_LIMIT if none has room. */
gtally_status gtally_pack_group(gtally_pass_rules *rules, gtally_packing *packing,
                                gtally_group group, gtally_error *error);

#endif
