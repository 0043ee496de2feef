/* What may share a pass: slots, pools, modes, exclusions, sizes, and the plugins' own word. */
#ifndef GTALLY_CORE_PLAN_PASS_RULES_H
#define GTALLY_CORE_PLAN_PASS_RULES_H

#include "core/plan/layout.h"

#include <gputally/plan.h>

/* A run of instances of one of the rules' events. */
typedef struct gtally_demand {
    uint32_t event;
    uint32_t first;
    uint32_t count;
} gtally_demand;

/* Demands that go into one pass together, in the order of gtally_compare_inputs. */
typedef struct gtally_group {
    const gtally_demand *demands;
    uint32_t count;
} gtally_group;

typedef struct gtally_pass_rules gtally_pass_rules;

/* A pass that is being filled. It lives as long as its rules. */
typedef struct gtally_draft gtally_draft;

/* `inputs` name every event that will be asked about, in any order. Both calls give NULL when
 * memory runs out. Everything lives in `arena`. */
gtally_pass_rules *gtally_rules_create(const gtally_catalog *catalog, gtally_input *inputs,
                                       size_t input_count, const gtally_plan_params *params,
                                       gtally_arena *arena);
gtally_draft *gtally_draft_create(const gtally_pass_rules *rules, gtally_arena *arena);

/* From now on, timing samplers may share a pass with costly ones. */
void gtally_rules_allow_inflated(gtally_pass_rules *rules);

gtally_demand gtally_rules_demand(const gtally_pass_rules *rules, const gtally_input *input);

/* How hard a group is to place: the fewer its modes and the more its share of slots, the higher. */
uint64_t gtally_rules_difficulty(const gtally_pass_rules *rules, gtally_group group);

/* No layout of all the events has fewer passes. */
uint32_t gtally_rules_lower_bound(gtally_pass_rules *rules);

void gtally_draft_clear(gtally_draft *draft);

/* By the tables alone: 0 if the pass has all of the group already, GTALLY_NO_FIT if the group does
 * not fit, and otherwise more the more of the pass it would use up. */
#define GTALLY_NO_FIT UINT32_MAX
uint32_t gtally_draft_cost(gtally_pass_rules *rules, const gtally_draft *draft, gtally_group group);

/* For a group that the tables allow: GTALLY_OK, GTALLY_ERROR_LIMIT, or a plugin's failure. An
 * answer can take milliseconds. */
gtally_status gtally_draft_ask_plugins(gtally_pass_rules *rules, const gtally_draft *draft,
                                       gtally_group group, gtally_error *error);

/* The same, for the pass as it stands. */
gtally_status gtally_draft_confirm(const gtally_pass_rules *rules, const gtally_draft *draft,
                                   gtally_error *error);

void gtally_draft_add(const gtally_pass_rules *rules, gtally_draft *draft, gtally_group group);

uint32_t gtally_draft_raw_count(const gtally_draft *draft);
bool gtally_draft_uses(const gtally_draft *draft, uint32_t sampler);

/* Appends it as the layout's next pass. False when memory runs out. */
bool gtally_draft_place(const gtally_pass_rules *rules, const gtally_draft *draft,
                        gtally_layout *layout);

#endif
