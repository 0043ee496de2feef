/* Turns counters into the groups that must stay together, has them packed, and then adds what is
 * worth having only if it costs no pass. */
#include "core/plan/schedule.h"

#include "core/plan/packing.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>

/* Samplers that go by time give work its share of an interval, which takes the work's times. */
#define CLOCK_COUNTER "gpu.time"

typedef GTALLY_ARRAY(gtally_group) group_array;

typedef struct scheduler {
    gtally_catalog *catalog;
    gtally_pass_rules *rules;
    gtally_draft *empty;
    gtally_arena arena;
    bool *is_grouped; /* by entry number */
    group_array groups;
    group_array wishes; /* parts of counters that need several passes */
    gtally_error cause;
} scheduler;

static gtally_status make_group(scheduler *work, const gtally_input *inputs, uint32_t count,
                                gtally_group *group)
{
    gtally_demand *demands = GTALLY_ARENA_NEW(&work->arena, gtally_demand, count);
    if (!demands)
        return GTALLY_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        demands[i] = gtally_rules_demand(work->rules, &inputs[i]);
    *group = (gtally_group){demands, count};
    return GTALLY_OK;
}

/* GTALLY_ERROR_LIMIT if the inputs do not fit even a pass of their own. */
static gtally_status check_alone(scheduler *work, const gtally_input *inputs, uint32_t count,
                                 gtally_group *group)
{
    const gtally_status status = make_group(work, inputs, count, group);
    if (status != GTALLY_OK)
        return status;
    if (gtally_draft_cost(work->rules, work->empty, *group) == GTALLY_NO_FIT)
        return GTALLY_FAIL(&work->cause, GTALLY_ERROR_LIMIT,
                           "the limits of the block %s leave no room for it in any pass",
                           work->catalog->blocks.items[inputs->block].info->name);
    return gtally_draft_ask_plugins(work->rules, work->empty, *group, &work->cause);
}

static gtally_status add_group(scheduler *work, const gtally_input *inputs, uint32_t count)
{
    gtally_group group;
    const gtally_status status = check_alone(work, inputs, count, &group);
    return status != GTALLY_OK || GTALLY_APPEND(&work->groups, group) ? status
                                                                      : GTALLY_ERROR_MEMORY;
}

/* One event, cut into runs of instances that fit. */
static gtally_status add_event(scheduler *work, gtally_input input)
{
    const gtally_status whole = add_group(work, &input, 1);
    if (whole != GTALLY_ERROR_LIMIT || input.count == 1)
        return whole;
    const uint32_t count = input.count;
    input.count /= 2;
    const gtally_status status = add_event(work, input);
    input.first += input.count;
    input.count = count - input.count;
    return status == GTALLY_OK ? add_event(work, input) : status;
}

/* Each sampler's share of a counter, so that a ratio within it can come from one run. */
static gtally_status add_wishes(scheduler *work, const gtally_counter_entry *entry)
{
    const gtally_input *inputs = entry->inputs;
    for (uint32_t first = 0, end = 0; first < entry->input_count; first = end) {
        while (end < entry->input_count && inputs[end].sampler == inputs[first].sampler)
            end++;
        gtally_group group;
        if (end - first > 1 && end - first < entry->input_count &&
            (make_group(work, inputs + first, end - first, &group) != GTALLY_OK ||
             !GTALLY_APPEND(&work->wishes, group)))
            return GTALLY_ERROR_MEMORY;
    }
    return GTALLY_OK;
}

static gtally_status add_counter(scheduler *work, const gtally_counter_entry *entry);

static gtally_status add_in_parts(scheduler *work, const gtally_counter_entry *entry)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < entry->formula.term_count && status == GTALLY_OK; i++) {
        const gtally_term *term = &entry->formula.terms[i];
        const gtally_referent *referent = &entry->referents[i];
        if (referent->counter)
            status = add_counter(work, referent->counter);
        for (uint32_t range = 0; referent->input.count && status == GTALLY_OK &&
                                 (range == 0 || range < term->range_count);
             range++)
            status = add_event(work, gtally_term_input(term, referent, range));
    }
    return status == GTALLY_OK ? add_wishes(work, entry) : status;
}

static gtally_status add_counter(scheduler *work, const gtally_counter_entry *entry)
{
    if (entry->input_count == 0 || work->is_grouped[entry->number])
        return GTALLY_OK;
    gtally_status status = add_group(work, entry->inputs, entry->input_count);
    const bool is_one_raw = entry->input_count == 1 && entry->inputs->count == 1;
    if (status == GTALLY_ERROR_LIMIT && !is_one_raw)
        status = add_in_parts(work, entry);
    work->is_grouped[entry->number] = status == GTALLY_OK;
    return status;
}

static gtally_status add_choice(scheduler *work, gtally_selected_counter *choice)
{
    const size_t group_count = work->groups.count;
    const size_t wish_count = work->wishes.count;
    const gtally_status status = add_counter(work, choice->entry);
    if (status != GTALLY_ERROR_LIMIT)
        return status;
    if (work->groups.count > group_count) /* the counters that it refers to lose their groups */
        memset(work->is_grouped, 0, work->catalog->entry_count * sizeof(bool));
    work->groups.count = group_count;
    work->wishes.count = wish_count;
    choice->refusal = GTALLY_MISSING_UNSUPPORTED;
    choice->problem = gtally_arena_text(&work->catalog->arena, work->cause.message);
    return choice->problem ? GTALLY_OK : GTALLY_ERROR_MEMORY;
}

static bool goes_by_time(const gtally_sampler_info *sampler)
{
    return sampler->finest_scope == GTALLY_SCOPE_DEVICE;
}

static bool measures_time(const gtally_sampler_info *sampler)
{
    return sampler->flags & GTALLY_SAMPLER_TIMING;
}

static bool has_sampler(const scheduler *work, const gtally_draft *draft,
                        bool (*test)(const gtally_sampler_info *))
{
    for (uint32_t i = 0; i < work->catalog->samplers.count; i++)
        if (gtally_draft_uses(draft, i) && test(work->catalog->samplers.items[i].info))
            return true;
    return false;
}

static gtally_status grant_wishes(scheduler *work, gtally_packing *packing)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; i < work->wishes.count && status == GTALLY_OK; i++) {
        status = gtally_pack_group(work->rules, packing, work->wishes.items[i], &work->cause);
        status = status == GTALLY_ERROR_LIMIT ? GTALLY_OK : status;
    }
    return status;
}

/* The clock goes even beside a costly sampler. The passes that time for a counter come first, so
 * that no counter reads such a clock. */
static gtally_status place_passes(scheduler *work, const gtally_packing *packing,
                                  const gtally_counter_entry *clock, gtally_layout *layout)
{
    gtally_group group = {0};
    if (clock && make_group(work, clock->inputs, clock->input_count, &group) != GTALLY_OK)
        return GTALLY_ERROR_MEMORY;
    gtally_rules_allow_inflated(work->rules);
    for (int timed = 1; timed >= 0; timed--) {
        for (uint32_t i = 0; i < packing->pass_count; i++) {
            gtally_draft *draft = packing->passes[i];
            if (has_sampler(work, draft, measures_time) != timed)
                continue;
            if (group.count && has_sampler(work, draft, goes_by_time) &&
                gtally_draft_cost(work->rules, draft, group) != GTALLY_NO_FIT &&
                gtally_draft_ask_plugins(work->rules, draft, group, NULL) == GTALLY_OK)
                gtally_draft_add(work->rules, draft, group);
            if (!gtally_draft_place(work->rules, draft, layout))
                return GTALLY_ERROR_MEMORY;
        }
    }
    return GTALLY_OK;
}

/* `*clock` stays NULL unless a chosen counter needs one. */
static gtally_status make_rules(scheduler *work, const gtally_choices *choices,
                                const gtally_plan_params *params, gtally_counter_entry **clock)
{
    GTALLY_ARRAY(gtally_input) inputs = {0};
    bool has_memory = GTALLY_RESERVE(&inputs, 1);
    bool needs_clock = false;
    for (size_t i = 0; i < choices->list.count; i++) {
        const gtally_counter_entry *entry = choices->list.items[i].entry;
        for (uint32_t j = 0; j < entry->input_count && has_memory; j++) {
            has_memory = GTALLY_APPEND(&inputs, entry->inputs[j]);
            needs_clock |=
                goes_by_time(work->catalog->samplers.items[entry->inputs[j].sampler].info);
        }
    }
    if (needs_clock && has_memory)
        has_memory = gtally_catalog_entry(work->catalog, CLOCK_COUNTER, clock) == GTALLY_OK;
    for (uint32_t i = 0; *clock && i < (*clock)->input_count && has_memory; i++)
        has_memory = GTALLY_APPEND(&inputs, (*clock)->inputs[i]);
    if (has_memory)
        work->rules =
            gtally_rules_create(work->catalog, inputs.items, inputs.count, params, &work->arena);
    free(inputs.items);
    if (!work->rules)
        return GTALLY_ERROR_MEMORY;
    work->empty = gtally_draft_create(work->rules, &work->arena);
    work->is_grouped = GTALLY_ARENA_NEW(&work->arena, bool, work->catalog->entry_count);
    return work->empty && work->is_grouped ? GTALLY_OK : GTALLY_ERROR_MEMORY;
}

gtally_status gtally_schedule(gtally_catalog *catalog, gtally_choices *choices,
                              const gtally_plan_params *params, gtally_layout *layout,
                              gtally_error *error)
{
    scheduler work = {.catalog = catalog};
    gtally_counter_entry *clock = NULL;
    gtally_packing *packing = NULL;
    gtally_status status = make_rules(&work, choices, params, &clock);
    for (size_t i = 0; i < choices->list.count && status == GTALLY_OK; i++)
        status = add_choice(&work, &choices->list.items[i]);
    if (status == GTALLY_OK)
        status = gtally_pack(work.rules, work.groups.items, work.groups.count, &work.arena,
                             &packing, &work.cause);
    if (status == GTALLY_OK)
        status = grant_wishes(&work, packing);
    if (status == GTALLY_OK)
        status = place_passes(&work, packing, clock, layout);
    free(work.groups.items);
    free(work.wishes.items);
    gtally_arena_release(&work.arena);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK)
        return GTALLY_FAIL(error, status, "%s", work.cause.message);
    return gtally_layout_finish(layout, error);
}
