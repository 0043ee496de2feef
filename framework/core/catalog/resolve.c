/* Resolving a counter: what its formula's names mean, which raw counters it needs, and whether this
 * adapter can give it a value. */
#include "core/catalog/catalog_state.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct resolver {
    gtally_catalog *catalog;
    gtally_counter_entry *entry;
    gtally_resolution outcome;
    bool is_out_of_memory;
    GTALLY_ARRAY(gtally_input) inputs;
    GTALLY_ARRAY(uint32_t) lengths; /* of the values that await an operator */
} resolver;

int gtally_compare_inputs(const void *left_input, const void *right_input)
{
    const gtally_input *left = left_input;
    const gtally_input *right = right_input;
    if (left->sampler != right->sampler)
        return left->sampler < right->sampler ? -1 : 1;
    if (left->block != right->block)
        return left->block < right->block ? -1 : 1;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    return (left->first > right->first) - (left->first < right->first);
}

gtally_input gtally_term_input(const gtally_term *term, const gtally_referent *referent,
                               uint32_t index)
{
    gtally_input input = referent->input;
    if (term->range_count) {
        input.first = term->ranges[index].first;
        input.count = term->ranges[index].count;
    }
    return input;
}

/* Keeps the first of the gravest faults. */
static void take_fault(resolver *work, gtally_resolution fault, const char *problem,
                       const char *unknown_name)
{
    if (fault <= work->outcome)
        return;
    work->outcome = fault;
    work->entry->counter.unavailable = GTALLY_MISSING_UNSUPPORTED;
    work->entry->counter.problem = problem;
    work->entry->unknown_name = unknown_name;
}

static void report_fault(resolver *work, gtally_resolution fault, gtally_error *cause,
                         const char *unknown_name)
{
    if (fault <= work->outcome)
        return;
    const gtally_counter_entry *entry = work->entry;
    if (entry->info)
        gtally_error_format(cause, "counter %s: %s", entry->counter.name, cause->message);
    if (entry->line)
        gtally_error_locate(cause, entry->provider->name, entry->line);
    else if (entry->info)
        gtally_error_format(cause, "%s%s: %s",
                            entry->provider->kind == GTALLY_PROVIDER_PLUGIN ? "plugin " : "",
                            entry->provider->name, cause->message);
    const char *problem = gtally_arena_text(&work->catalog->arena, cause->message);
    work->is_out_of_memory |= !problem;
    take_fault(work, fault, problem, unknown_name);
}

#define REPORT(work, fault, unknown_name, ...) \
    do { \
        gtally_error cause_; \
        gtally_error_format(&cause_, __VA_ARGS__); \
        report_fault((work), (fault), &cause_, (unknown_name)); \
    } while (0)

static void lack_value(resolver *work, gtally_missing reason, const char *problem)
{
    gtally_counter *counter = &work->entry->counter;
    if (reason && !counter->unavailable) {
        counter->unavailable = reason;
        counter->problem = problem ? problem : gtally_missing_text(reason);
    }
}

static void merge_inputs(resolver *work)
{
    gtally_input *inputs = work->inputs.items;
    if (work->inputs.count < 2)
        return;
    qsort(inputs, work->inputs.count, sizeof *inputs, gtally_compare_inputs);
    gtally_input *last = inputs;
    for (const gtally_input *next = inputs + 1; next < inputs + work->inputs.count; next++) {
        if (!gtally_same_event(last, next) || next->first > last->first + last->count)
            *++last = *next;
        else if (next->first + next->count > last->first + last->count)
            last->count = next->first + next->count - last->first;
    }
    work->inputs.count = (size_t)(last - inputs) + 1;
}

static void add_inputs(resolver *work, const gtally_input *inputs, size_t count)
{
    enum { WORTH_MERGING = 256 };
    const bool is_full = work->inputs.count + count > work->inputs.capacity;
    if (is_full && work->inputs.count >= WORTH_MERGING)
        merge_inputs(work);
    if (is_full && !GTALLY_RESERVE(&work->inputs, work->inputs.count + count)) {
        work->is_out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < count; i++)
        work->inputs.items[work->inputs.count++] = inputs[i];
}

/* A route that reads only a block's total shows it as one instance, so another route may help. */
static void report_instance(resolver *work, const gtally_block_entry *block, uint32_t instance)
{
    const uint32_t count = block->info->instance_count;
    const char *advice = count == 1 ? block->provider->advice : NULL;
    REPORT(work, GTALLY_MISFIT, NULL,
           "%s has the instances 0 to %u, and no instance %u; leave out the brackets for the whole "
           "block%s%s",
           block->info->name, count - 1, instance, advice ? ", or take another route: " : "",
           advice ? advice : "");
}

/* Gives the length of its value. */
static uint32_t use_event(resolver *work, const gtally_term *term, const gtally_referent *referent)
{
    const gtally_block_info *block = work->catalog->blocks.items[referent->input.block].info;
    const gtally_sampler_info *sampler =
        work->catalog->samplers.items[referent->input.sampler].info;
    const gtally_block_event *event = referent->input.event;
    gtally_counter *counter = &work->entry->counter;
    counter->quality |= block->quality | (event ? event->quality : 0);
    counter->repeatable &= event && (event->flags & GTALLY_EVENT_REPEATABLE);
    lack_value(work, sampler->unavailable, sampler->problem);
    if (block->slots == 0 && !counter->unavailable)
        lack_value(work, GTALLY_MISSING_UNSUPPORTED,
                   gtally_arena_format(&work->catalog->arena,
                                       "the block %s has no counters that can be used",
                                       block->name));
    uint32_t length = 0;
    for (uint32_t i = 0; i == 0 || i < term->range_count; i++) {
        const gtally_input input = gtally_term_input(term, referent, i);
        if (input.first + input.count > block->instance_count)
            report_instance(work, &work->catalog->blocks.items[input.block],
                            input.first + input.count - 1);
        add_inputs(work, &input, 1);
        length += input.count;
    }
    return length;
}

static void report_cycle(resolver *work, const gtally_counter_entry *start)
{
    const gtally_catalog *catalog = work->catalog;
    gtally_error chain;
    gtally_error_format(&chain, "%s", work->entry->counter.name);
    bool is_in_cycle = false;
    for (uint32_t i = 0; i < catalog->resolving_count; i++) {
        is_in_cycle |= catalog->resolving[i] == start;
        if (is_in_cycle)
            gtally_error_format(&chain, "%s -> %s", chain.message,
                                catalog->resolving[i]->counter.name);
    }
    REPORT(work, GTALLY_MALFORMED, NULL, "its formula is cyclic, since it needs itself: %s",
           chain.message);
}

static void report_depth(resolver *work)
{
    REPORT(work, GTALLY_MALFORMED, NULL,
           "counters are nested too deeply: the limit is a chain of %d that refer to each other",
           GTALLY_MAX_FORMULA_DEPTH);
}

static void use_counter(resolver *work, gtally_counter_entry *other)
{
    gtally_counter_entry *entry = work->entry;
    work->is_out_of_memory |= !gtally_catalog_resolve(work->catalog, other);
    if (work->is_out_of_memory)
        return;
    if (other->resolution == GTALLY_RESOLVING)
        report_cycle(work, other);
    else if (other->resolution == GTALLY_UNRESOLVED || other->depth >= GTALLY_MAX_FORMULA_DEPTH)
        report_depth(work);
    else
        take_fault(work, other->resolution, other->counter.problem, other->unknown_name);
    lack_value(work, other->counter.unavailable, other->counter.problem);
    entry->counter.quality |= other->counter.quality;
    entry->counter.repeatable &= other->counter.repeatable;
    if (other->depth >= entry->depth && work->outcome != GTALLY_MALFORMED)
        entry->depth = other->depth + 1;
    add_inputs(work, other->inputs, other->input_count);
}

/* Gives the length of its value. */
static uint32_t use_name(resolver *work, const gtally_term *term, gtally_referent *referent)
{
    const gtally_status status =
        gtally_catalog_look_up(work->catalog, work->entry, term->name, referent);
    if (status == GTALLY_ERROR_MEMORY)
        work->is_out_of_memory = true;
    else if (status != GTALLY_OK)
        REPORT(work, GTALLY_MISFIT, term->name,
               work->catalog->is_stored ? "the run holds no '%s'" : "unknown name '%s'",
               term->name);
    else if (referent->input.count)
        return use_event(work, term, referent);
    else if (term->range_count)
        REPORT(work, GTALLY_MISFIT, NULL, "%s is not a raw event, so it has no instances to list",
               term->name);
    else if (referent->counter)
        use_counter(work, referent->counter);
    return 1;
}

/* Takes its operands off the stack, and gives the length of its value. */
static uint32_t use_operator(resolver *work, const gtally_term *term)
{
    work->lengths.count -= term->operand_count;
    uint32_t length = 1;
    for (uint32_t i = 0; term->kind < GTALLY_TERM_SUM && i < term->operand_count; i++) {
        const uint32_t operand = work->lengths.items[work->lengths.count + i];
        if (operand != 1 && length != 1 && operand != length)
            REPORT(work, GTALLY_MISFIT, NULL,
                   "it combines the values of %u instances with those of %u; reduce each with "
                   "sum(), avg(), max() or min()",
                   length, operand);
        if (operand != 1)
            length = operand;
    }
    return length;
}

static void resolve_terms(resolver *work)
{
    gtally_counter_entry *entry = work->entry;
    const gtally_formula *formula = &entry->formula;
    entry->referents =
        GTALLY_ARENA_NEW(&work->catalog->arena, gtally_referent, formula->term_count);
    work->is_out_of_memory =
        !entry->referents || !GTALLY_RESERVE(&work->lengths, formula->term_count);
    uint32_t length = 1;
    for (uint32_t i = 0; i < formula->term_count && !work->is_out_of_memory; i++) {
        const gtally_term *term = &formula->terms[i];
        length = term->kind == GTALLY_TERM_NAME ? use_name(work, term, &entry->referents[i])
                                                : use_operator(work, term);
        work->lengths.items[work->lengths.count++] = length;
    }
    if (length != 1)
        REPORT(work, GTALLY_MISFIT, NULL,
               "its formula gives a value for each of %u instances; reduce them with sum(), avg(), "
               "max() or min()",
               length);
}

static void resolve_formula(resolver *work)
{
    gtally_counter_entry *entry = work->entry;
    gtally_arena *arena = &work->catalog->arena;
    gtally_error cause;
    const gtally_status status =
        gtally_formula_parse(entry->counter.formula, arena, &entry->formula, &cause);
    if (status == GTALLY_OK)
        resolve_terms(work);
    else if (status == GTALLY_ERROR_MEMORY)
        work->is_out_of_memory = true;
    else
        report_fault(work, GTALLY_MALFORMED, &cause, NULL);
    if (entry->counter.unavailable || work->is_out_of_memory)
        return;
    merge_inputs(work);
    entry->inputs =
        gtally_arena_copy(arena, work->inputs.items, work->inputs.count, sizeof(gtally_input));
    entry->input_count = entry->inputs ? (uint32_t)work->inputs.count : 0;
    work->is_out_of_memory = !entry->inputs;
}

static void resolve_placeholder(resolver *work)
{
    const bool is_unsampled = work->entry->provider->kind == GTALLY_PROVIDER_UNSAMPLED;
    const char *problem = gtally_arena_format(
        &work->catalog->arena,
        is_unsampled ? "%s was not collected; record again with it selected"
                     : "no plugin offers %s on this adapter; 'gputally adapters' says what would",
        work->entry->counter.name);
    if (strcmp(work->entry->counter.group, GTALLY_PORTABLE_GROUP) != 0)
        problem = gtally_arena_format(&work->catalog->arena,
                                      "%s is counted only for other APIs' work, such as %s's",
                                      work->entry->counter.name, work->entry->counter.group);
    work->entry->counter.repeatable = false;
    lack_value(work, is_unsampled ? GTALLY_MISSING_NOT_SAMPLED : GTALLY_MISSING_UNSUPPORTED,
               problem);
}

bool gtally_catalog_resolve(gtally_catalog *catalog, gtally_counter_entry *entry)
{
    /* One that is too far down is left unresolved, for the counter above it to report. */
    if (entry->resolution != GTALLY_UNRESOLVED ||
        catalog->resolving_count == GTALLY_MAX_FORMULA_DEPTH)
        return true;
    entry->resolution = GTALLY_RESOLVING;
    entry->depth = 1;
    entry->counter.repeatable = true;
    entry->counter.quality = entry->info ? entry->info->quality : 0;
    entry->counter.unavailable = GTALLY_PRESENT;
    entry->counter.problem = NULL;
    resolver work = {.catalog = catalog, .entry = entry, .outcome = GTALLY_RESOLVED};
    catalog->resolving[catalog->resolving_count++] = entry;
    if (entry->provider->kind >= GTALLY_PROVIDER_UNSUPPORTED)
        resolve_placeholder(&work);
    else
        resolve_formula(&work);
    catalog->resolving_count--;
    entry->resolution = work.is_out_of_memory ? GTALLY_UNRESOLVED : work.outcome;
    free(work.inputs.items);
    free(work.lengths.items);
    return !work.is_out_of_memory;
}
