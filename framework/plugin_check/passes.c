#include "plugin_check/passes.h"

#include "core/plan/planned.h"
#include "plugin_check/verdicts.h"

#include <math.h>
#include <stdlib.h>

/* A vendor's library can take a while over each plan. */
enum { MOST_REFUSALS = 8 };

typedef struct pass_search {
    gtally_trial_passes *passes;
    gtally_catalog *catalog;
    const gtally_binding *binding;
    const gtally_counter_table *table;
    uint32_t sampler;
    const char *names; /* that make up the whole so far */
    uint32_t refusals;
} pass_search;

/* NULL unless the plan uses the sampler in exactly one pass. */
static const gtally_pass_sampler *find_share(const pass_search *search, const gtally_plan *plan)
{
    const gtally_pass_sampler *found = NULL;
    const gtally_pass *pass;
    for (uint32_t p = 0; (pass = gtally_plan_pass(plan, p)); p++) {
        for (uint32_t i = 0; i < pass->sampler_count; i++) {
            const gtally_pass_sampler *share = &pass->samplers[i];
            if (strcmp(share->plugin, search->binding->plugin->name) != 0 ||
                strcmp(share->sampler, search->table->samplers[search->sampler].name) != 0)
                continue;
            if (found)
                return NULL;
            found = share;
        }
    }
    return found && found->column_count <= GTALLY_MOST_TRIAL_RAWS ? found : NULL;
}

/* It has no raw counters if those of the names do not make one pass of the sampler. */
static gtally_sampler_pass plan_pass(const pass_search *search, const char *names,
                                     const gtally_trial_raw **described)
{
    gtally_arena *arena = &search->passes->arena;
    const gtally_plan_params params = {sizeof params, .counters = names};
    gtally_sampler_pass pass = {sizeof pass, .sampler = search->sampler};
    gtally_plan *plan = NULL;
    gtally_raw *raws = NULL;
    const gtally_pass_sampler *share =
        names && gtally_plan_create(search->catalog, &params, &plan, NULL) == GTALLY_OK
            ? find_share(search, plan)
            : NULL;
    if (share && gtally_planned_raws(plan, share, search->table, &raws, NULL) == GTALLY_OK) {
        gtally_trial_raw *notes = GTALLY_ARENA_NEW(arena, gtally_trial_raw, share->column_count);
        for (uint32_t i = 0; notes && i < share->column_count; i++) {
            const gtally_column *column = gtally_plan_column(plan, share->first_column + i);
            raws[i].event_name = gtally_arena_text(arena, raws[i].event_name);
            notes[i].is_repeatable = column->repeatable;
            notes[i].name =
                column->event_name
                    ? gtally_arena_format(arena, "%s.%s", column->block, column->event_name)
                    : gtally_arena_format(arena, "%s.%u", column->block, column->event);
        }
        *described = notes;
        pass.raws = gtally_arena_copy(arena, raws, share->column_count, sizeof *raws);
        pass.mode = share->mode;
        pass.raw_count = arena->failed ? 0 : share->column_count;
    }
    free(raws);
    gtally_plan_destroy(plan);
    return pass;
}

static bool wants_more(const pass_search *search)
{
    return search->passes->part_count < GTALLY_MOST_TRIAL_PARTS && search->refusals < MOST_REFUSALS;
}

static void try_name(pass_search *search, const char *name)
{
    gtally_trial_passes *passes = search->passes;
    const gtally_trial_raw *described = NULL;
    const gtally_sampler_pass part = plan_pass(search, name, &described);
    if (!part.raw_count)
        return;
    const char *names =
        search->names ? gtally_arena_format(&passes->arena, "%s,%s", search->names, name) : name;
    const gtally_sampler_pass whole = search->names ? plan_pass(search, names, &described) : part;
    if (whole.raw_count <= passes->whole.raw_count) {
        search->refusals++;
        return;
    }
    if (!search->names)
        passes->first_name = name;
    search->names = names;
    passes->whole = whole;
    passes->raws = described;
    passes->parts[passes->part_count++] = part;
}

/* Through its raw events or, where it lists none, the counters that need it. */
bool gtally_trial_passes_make(gtally_trial_passes *passes, gtally_catalog *catalog,
                              const gtally_binding *binding, uint32_t sampler)
{
    *passes = (gtally_trial_passes){0};
    pass_search search = {passes, catalog, binding, .sampler = sampler};
    if (gtally_binding_table(binding, &search.table, NULL) != GTALLY_OK)
        return false;
    for (uint32_t i = 0; i < search.table->block_count; i++) {
        const gtally_block_info *block = &search.table->blocks[i];
        for (uint32_t j = 0; block->sampler == sampler && j < block->event_count; j++)
            if (wants_more(&search))
                try_name(&search, gtally_arena_format(&passes->arena, "%s.%s", block->name,
                                                      block->events[j].name));
    }
    const bool lists_events = passes->part_count;
    for (uint32_t i = 0; !lists_events && i < search.table->counter_count; i++)
        if (wants_more(&search))
            try_name(&search, search.table->counters[i].name);

    const uint32_t count = passes->whole.raw_count;
    gtally_raw *reversed = GTALLY_ARENA_NEW(&passes->arena, gtally_raw, count);
    for (uint32_t i = 0; reversed && i < count; i++)
        reversed[i] = passes->whole.raws[count - 1 - i];
    passes->reversed = passes->whole;
    passes->reversed.raws = reversed;
    return count && reversed;
}

void gtally_trial_passes_release(gtally_trial_passes *passes)
{
    gtally_arena_release(&passes->arena);
}

uint32_t gtally_trial_place_of(const gtally_trial_passes *passes, const gtally_raw *raw)
{
    uint32_t place = 0;
    for (; place + 1 < passes->whole.raw_count; place++) {
        const gtally_raw *other = &passes->whole.raws[place];
        if (other->block == raw->block && other->instance == raw->instance &&
            other->event == raw->event)
            break;
    }
    return place;
}

/* From -1 to 1, and a NaN if both are 0. */
static double contrast(double left, double right)
{
    return (left - right) / (fabs(left) + fabs(right));
}

gtally_status gtally_check_order(const gtally_trial_passes *passes, gtally_trial_totals totals,
                                 gtally_error *detail)
{
    const double distinct = 0.2, alike = 0.1;
    for (uint32_t i = 0, j = passes->whole.raw_count - 1; i < j; i++, j--) {
        const double first = contrast(totals[0][i], totals[0][j]);
        bool keep_places = fabs(first) > distinct;
        for (int run = 1; run < GTALLY_ORDER_RUNS; run++)
            keep_places &= fabs(contrast(totals[run][i], totals[run][j]) - first) < alike;
        if (keep_places)
            return GTALLY_FAULT(detail,
                                "%s and %s get each other's values when they change places; write "
                                "values in the order of the pass's `raws`",
                                passes->raws[i].name, passes->raws[j].name);
    }
    return GTALLY_OK;
}
