#include "core/plan/pass_rules.h"

#include "core/plan/planned.h"
#include "util/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define NO_POOL UINT32_MAX

enum { WHOLE_BLOCK = 840 }; /* the cost of all of a block's slots; 1 to 8 divide it */

/* Why two samplers do not share a pass, as a mask. */
typedef uint8_t conflict;
enum { CONFLICT_EXCLUDED = 1 << 0, CONFLICT_INFLATES = 1 << 1 };

typedef struct rule_event {
    gtally_input input; /* on all its instances */
    uint64_t modes;
    uint32_t slots;
    uint32_t slot_cost;
    uint32_t first_word; /* of its instances' bits */
    uint32_t pool;       /* the first block of its pool */
    uint32_t pool_slots;
    uint32_t pool_mate; /* the first event of its pool that has its id */
    /* When gtally_draft_cost last counted this mate. */
    uint64_t counted_in;
} rule_event;

typedef struct pool_tally {
    uint64_t counted_in;
    uint32_t used;
} pool_tally;

struct gtally_pass_rules {
    const gtally_catalog *catalog;
    rule_event *events;
    uint32_t event_count;
    uint32_t word_count;
    uint32_t raw_count;
    uint32_t max_raw_per_pass;
    conflict *conflicts; /* a square, by sampler */
    conflict heeded;

    uint64_t question; /* counts the calls of gtally_draft_cost */
    pool_tally *pools;
    gtally_draft *trial;
    gtally_raw *trial_raws; /* NULL if no plugin is to be asked */
};

typedef struct sampler_use {
    uint64_t ruled_out_modes;
    uint32_t raw_count;
    conflict conflicts; /* with the samplers in use */
} sampler_use;

typedef struct block_use {
    uint32_t slots;
    uint32_t pool_slots;
} block_use;

typedef struct event_use {
    bool is_counted;
    bool is_in_pool;
} event_use;

/* The arrays are parts of one piece of memory, which starts with `instances`. */
struct gtally_draft {
    uint64_t *instances;
    sampler_use *samplers;
    block_use *blocks;
    event_use *events;
    size_t bytes;
    uint32_t raw_count;
};

static conflict find_conflict(const gtally_sampler_entry *sampler,
                              const gtally_sampler_entry *other)
{
    if (gtally_sampler_excludes(sampler->info, other->provider->name, other->info->name))
        return CONFLICT_EXCLUDED;
    const bool inflates = (sampler->info->flags & GTALLY_SAMPLER_TIMING) &&
                          (other->info->flags & GTALLY_SAMPLER_COSTLY);
    return inflates ? CONFLICT_INFLATES : 0;
}

static void find_conflicts(gtally_pass_rules *rules)
{
    const gtally_sampler_entry *samplers = rules->catalog->samplers.items;
    const size_t count = rules->catalog->samplers.count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            rules->conflicts[i * count + j] = rules->conflicts[j * count + i] =
                find_conflict(&samplers[i], &samplers[j]) |
                find_conflict(&samplers[j], &samplers[i]);
}

static void join_pool(gtally_pass_rules *rules, uint32_t index)
{
    const gtally_block_entry *blocks = rules->catalog->blocks.items;
    rule_event *event = &rules->events[index];
    const gtally_block_entry *block = &blocks[event->input.block];
    event->pool = 0;
    while (blocks[event->pool].sampler != block->sampler ||
           blocks[event->pool].info->pool != block->info->pool)
        event->pool++;
    event->pool_slots = block->info->pool_slots;
    event->pool_mate = 0;
    while (rules->events[event->pool_mate].pool != event->pool ||
           rules->events[event->pool_mate].input.id != event->input.id)
        event->pool_mate++;
}

static void add_event(gtally_pass_rules *rules, const gtally_input *input)
{
    const gtally_block_info *block = rules->catalog->blocks.items[input->block].info;
    rule_event *event = &rules->events[rules->event_count];
    *event = (rule_event){.input = *input,
                          .modes = gtally_input_modes(rules->catalog, input),
                          .slots = block->slots,
                          .slot_cost = 1 + WHOLE_BLOCK / (block->slots ? block->slots : 1),
                          .first_word = rules->word_count,
                          .pool = NO_POOL};
    event->input.first = 0;
    event->input.count = block->instance_count;
    rules->word_count += (block->instance_count + 63) / 64;
    rules->raw_count += block->instance_count;
    if (block->pool)
        join_pool(rules, rules->event_count);
    rules->event_count++;
}

static const gtally_provider *provider_to_ask(const gtally_pass_rules *rules, uint32_t sampler)
{
    const gtally_provider *provider = rules->catalog->samplers.items[sampler].provider;
    return provider->extension && provider->extension->fits ? provider : NULL;
}

gtally_pass_rules *gtally_rules_create(const gtally_catalog *catalog, gtally_input *inputs,
                                       size_t input_count, const gtally_plan_params *params,
                                       gtally_arena *arena)
{
    gtally_pass_rules *rules = GTALLY_ARENA_NEW(arena, gtally_pass_rules, 1);
    if (!rules)
        return NULL;
    const size_t sampler_count = catalog->samplers.count;
    *rules = (gtally_pass_rules){
        .catalog = catalog,
        .events = GTALLY_ARENA_NEW(arena, rule_event, input_count),
        .max_raw_per_pass = params->max_raw_per_pass ? params->max_raw_per_pass : UINT32_MAX,
        .conflicts = GTALLY_ARENA_NEW(arena, conflict, sampler_count * sampler_count),
        .heeded = CONFLICT_EXCLUDED | CONFLICT_INFLATES,
        .pools = GTALLY_ARENA_NEW(arena, pool_tally, catalog->blocks.count)};
    if (arena->failed)
        return NULL;
    find_conflicts(rules);
    if (params->flags & GTALLY_PLAN_ALLOW_INFLATED)
        gtally_rules_allow_inflated(rules);
    qsort(inputs, input_count, sizeof *inputs, gtally_compare_inputs);
    bool may_ask = false;
    for (size_t i = 0; i < input_count; i++) {
        if (i == 0 || !gtally_same_event(&inputs[i - 1], &inputs[i]))
            add_event(rules, &inputs[i]);
        may_ask |= provider_to_ask(rules, inputs[i].sampler) != NULL;
    }
    rules->trial = gtally_draft_create(rules, arena);
    if (may_ask)
        rules->trial_raws = GTALLY_ARENA_NEW(arena, gtally_raw, rules->raw_count);
    return arena->failed ? NULL : rules;
}

void gtally_rules_allow_inflated(gtally_pass_rules *rules)
{
    rules->heeded = CONFLICT_EXCLUDED;
}

gtally_draft *gtally_draft_create(const gtally_pass_rules *rules, gtally_arena *arena)
{
    const gtally_catalog *catalog = rules->catalog;
    const size_t bytes =
        rules->word_count * sizeof(uint64_t) + catalog->samplers.count * sizeof(sampler_use) +
        catalog->blocks.count * sizeof(block_use) + rules->event_count * sizeof(event_use);
    gtally_draft *draft = gtally_arena_allocate(arena, 1, sizeof *draft + bytes);
    if (!draft)
        return NULL;
    draft->instances = (uint64_t *)(draft + 1);
    draft->samplers = (sampler_use *)(draft->instances + rules->word_count);
    draft->blocks = (block_use *)(draft->samplers + catalog->samplers.count);
    draft->events = (event_use *)(draft->blocks + catalog->blocks.count);
    draft->bytes = bytes;
    return draft;
}

void gtally_draft_clear(gtally_draft *draft)
{
    memset(draft->instances, 0, draft->bytes);
    draft->raw_count = 0;
}

gtally_demand gtally_rules_demand(const gtally_pass_rules *rules, const gtally_input *input)
{
    uint32_t low = 0;
    for (uint32_t high = rules->event_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        if (gtally_compare_inputs(&rules->events[middle].input, input) <= 0)
            low = middle;
        else
            high = middle;
    }
    return (gtally_demand){low, input->first, input->count};
}

uint64_t gtally_rules_difficulty(const gtally_pass_rules *rules, gtally_group group)
{
    uint64_t modes = UINT64_MAX;
    uint64_t cost = 0;
    for (uint32_t i = 0; i < group.count; i++) {
        const rule_event *event = &rules->events[group.demands[i].event];
        modes &= event->modes;
        cost += event->slot_cost;
    }
    return (uint64_t)__builtin_popcountll(~modes) << 40 | cost;
}

/* The passes that a sampler's events need: those of its busiest block, or else the sum of that for
 * each mode that has events of its own. */
static uint32_t bound_sampler(const gtally_pass_rules *rules, uint32_t sampler)
{
    enum { MODES = 64, ANY_MODE = MODES };
    uint32_t needed[MODES + 1] = {0};
    uint32_t in_block[MODES + 1];
    const rule_event *before = NULL;
    for (const rule_event *event = rules->events; event < rules->events + rules->event_count;
         event++) {
        if (event->input.sampler != sampler || !event->slots)
            continue;
        if (!before || before->input.block != event->input.block)
            memset(in_block, 0, sizeof in_block);
        before = event;
        const int mode = __builtin_ctzll(event->modes);
        needed[ANY_MODE] = MAX(needed[ANY_MODE], in_block[ANY_MODE] / event->slots + 1);
        in_block[ANY_MODE]++;
        if (event->modes == UINT64_C(1) << mode) {
            needed[mode] = MAX(needed[mode], in_block[mode] / event->slots + 1);
            in_block[mode]++;
        }
    }
    uint32_t by_modes = 0;
    for (int mode = 0; mode < MODES; mode++)
        by_modes += needed[mode];
    return MAX(by_modes, needed[ANY_MODE]);
}

/* Samplers that all conflict with each other need the sum of their passes. */
uint32_t gtally_rules_lower_bound(gtally_pass_rules *rules)
{
    gtally_draft *apart = rules->trial;
    gtally_draft_clear(apart);
    const size_t count = rules->catalog->samplers.count;
    uint32_t most = 1;
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t bound = bound_sampler(rules, i);
        bool is_apart = bound;
        for (size_t other = 0; other < i; other++)
            is_apart &= !apart->samplers[other].raw_count ||
                        (rules->conflicts[i * count + other] & rules->heeded);
        apart->samplers[i].raw_count = is_apart;
        sum += is_apart ? bound : 0;
        most = MAX(most, bound);
    }
    return MAX(most, sum);
}

static bool needs_plugin(const gtally_pass_rules *rules, gtally_group group)
{
    for (uint32_t i = 0; rules->trial_raws && i < group.count; i++)
        if (provider_to_ask(rules, rules->events[group.demands[i].event].input.sampler))
            return true;
    return false;
}

/* The demand's bits in one of its event's words. */
static uint64_t instance_bits(const gtally_demand *demand, uint32_t word)
{
    const uint32_t last = demand->first + demand->count - 1;
    return (word == demand->first / 64 ? UINT64_MAX << demand->first % 64 : UINT64_MAX) &
           (word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX);
}

static uint32_t count_new_raws(const gtally_draft *draft, const rule_event *event,
                               const gtally_demand *demand)
{
    if (!draft->events[demand->event].is_counted)
        return demand->count;
    uint32_t count = 0;
    for (uint32_t word = demand->first / 64; word * 64 < demand->first + demand->count; word++) {
        const uint64_t bits =
            instance_bits(demand, word) & ~draft->instances[event->first_word + word];
        count += bits ? __builtin_popcountll(bits) : 0;
    }
    return count;
}

static bool fits_pool(gtally_pass_rules *rules, const gtally_draft *draft, const rule_event *event)
{
    rule_event *mate = &rules->events[event->pool_mate];
    if (draft->events[event->pool_mate].is_in_pool || mate->counted_in == rules->question)
        return true;
    mate->counted_in = rules->question;
    pool_tally *pool = &rules->pools[event->pool];
    if (pool->counted_in != rules->question)
        *pool = (pool_tally){rules->question, draft->blocks[event->pool].pool_slots};
    return ++pool->used <= event->pool_slots;
}

/* Whether the sampler of demand `index` conflicts with that of an earlier demand. */
static bool conflicts_within(const gtally_pass_rules *rules, gtally_group group, uint32_t index)
{
    const size_t sampler = rules->events[group.demands[index].event].input.sampler;
    const conflict *row = rules->conflicts + sampler * rules->catalog->samplers.count;
    for (uint32_t i = 0; i < index; i++)
        if (row[rules->events[group.demands[i].event].input.sampler] & rules->heeded)
            return true;
    return false;
}

uint32_t gtally_draft_cost(gtally_pass_rules *rules, const gtally_draft *draft, gtally_group group)
{
    rules->question++;
    uint32_t cost = 0;
    uint32_t raw_count = draft->raw_count;
    sampler_use sampler = {0};
    uint32_t sampler_limit = 0;
    uint32_t slots = 0;
    const rule_event *before = NULL;
    for (uint32_t i = 0; i < group.count; i++) {
        const gtally_demand *demand = &group.demands[i];
        const rule_event *event = &rules->events[demand->event];
        if (!before || before->input.sampler != event->input.sampler) {
            sampler = draft->samplers[event->input.sampler];
            sampler_limit =
                rules->catalog->samplers.items[event->input.sampler].info->max_raw_per_pass;
            if ((sampler.conflicts & rules->heeded) || conflicts_within(rules, group, i))
                return GTALLY_NO_FIT;
        }
        if (!before || before->input.block != event->input.block)
            slots = draft->blocks[event->input.block].slots;
        if (event != before && !draft->events[demand->event].is_counted) {
            sampler.ruled_out_modes |= ~event->modes;
            if (++slots > event->slots || sampler.ruled_out_modes == UINT64_MAX ||
                (event->pool != NO_POOL && !fits_pool(rules, draft, event)))
                return GTALLY_NO_FIT;
            cost += event->slot_cost;
        }
        const uint32_t new_raws = count_new_raws(draft, event, demand);
        sampler.raw_count += new_raws;
        raw_count += new_raws;
        if (raw_count > rules->max_raw_per_pass ||
            (sampler_limit && sampler.raw_count > sampler_limit))
            return GTALLY_NO_FIT;
        before = event;
    }
    return cost + (raw_count > draft->raw_count);
}

static void add_sampler(const gtally_pass_rules *rules, gtally_draft *draft, size_t sampler)
{
    const size_t count = rules->catalog->samplers.count;
    for (size_t other = 0; other < count; other++)
        draft->samplers[other].conflicts |= rules->conflicts[sampler * count + other];
}

void gtally_draft_add(const gtally_pass_rules *rules, gtally_draft *draft, gtally_group group)
{
    for (const gtally_demand *demand = group.demands; demand < group.demands + group.count;
         demand++) {
        const rule_event *event = &rules->events[demand->event];
        sampler_use *sampler = &draft->samplers[event->input.sampler];
        if (sampler->raw_count == 0)
            add_sampler(rules, draft, event->input.sampler);
        const uint32_t new_raws = count_new_raws(draft, event, demand);
        sampler->raw_count += new_raws;
        draft->raw_count += new_raws;
        sampler->ruled_out_modes |= ~event->modes;
        for (uint32_t word = demand->first / 64; word * 64 < demand->first + demand->count; word++)
            draft->instances[event->first_word + word] |= instance_bits(demand, word);
        draft->blocks[event->input.block].slots += !draft->events[demand->event].is_counted;
        draft->events[demand->event].is_counted = true;
        if (event->pool != NO_POOL) {
            draft->blocks[event->pool].pool_slots += !draft->events[event->pool_mate].is_in_pool;
            draft->events[event->pool_mate].is_in_pool = true;
        }
    }
}

static bool has_instance(const gtally_draft *draft, const rule_event *event, uint32_t instance)
{
    return draft->instances[event->first_word + instance / 64] >> instance % 64 & 1;
}

static gtally_status ask_plugin(const gtally_pass_rules *rules, const gtally_draft *trial,
                                const gtally_provider *provider, uint32_t sampler,
                                gtally_error *error)
{
    const gtally_catalog *catalog = rules->catalog;
    gtally_sampler_pass pass = {
        .struct_size = sizeof pass,
        .sampler = (uint32_t)(catalog->samplers.items[sampler].info - provider->table->samplers),
        .mode = __builtin_ctzll(~trial->samplers[sampler].ruled_out_modes),
        .raws = rules->trial_raws};
    for (uint32_t i = 0; i < rules->event_count; i++) {
        const rule_event *event = &rules->events[i];
        const gtally_input *input = &event->input;
        if (input->sampler != sampler || !trial->events[i].is_counted)
            continue;
        const uint32_t block = catalog->blocks.items[input->block].info - provider->table->blocks;
        for (uint32_t instance = 0; instance < input->count; instance++)
            if (has_instance(trial, event, instance))
                rules->trial_raws[pass.raw_count++] = (gtally_raw){
                    block, instance, input->id, input->event ? input->event->name : NULL};
    }
    gtally_error cause = {"its raw counters do not fit one pass"};
    const gtally_status status = provider->extension->fits(provider->source, &pass, &cause);
    if (status != GTALLY_OK)
        gtally_error_format(error, "plugin %s: %s", provider->name, cause.message);
    return status;
}

/* About each sampler that has more in `draft` than in `accepted`, which may be NULL. */
static gtally_status ask_about_more(const gtally_pass_rules *rules, const gtally_draft *draft,
                                    const gtally_draft *accepted, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < rules->catalog->samplers.count && status == GTALLY_OK; i++) {
        const gtally_provider *provider = provider_to_ask(rules, i);
        if (provider &&
            draft->samplers[i].raw_count > (accepted ? accepted->samplers[i].raw_count : 0))
            status = ask_plugin(rules, draft, provider, i, error);
    }
    return status;
}

gtally_status gtally_draft_ask_plugins(gtally_pass_rules *rules, const gtally_draft *draft,
                                       gtally_group group, gtally_error *error)
{
    if (!needs_plugin(rules, group))
        return GTALLY_OK;
    memcpy(rules->trial->instances, draft->instances, draft->bytes);
    gtally_draft_add(rules, rules->trial, group);
    return ask_about_more(rules, rules->trial, draft, error);
}

gtally_status gtally_draft_confirm(const gtally_pass_rules *rules, const gtally_draft *draft,
                                   gtally_error *error)
{
    return ask_about_more(rules, draft, NULL, error);
}

uint32_t gtally_draft_raw_count(const gtally_draft *draft)
{
    return draft->raw_count;
}

bool gtally_draft_uses(const gtally_draft *draft, uint32_t sampler)
{
    return draft->samplers[sampler].raw_count > 0;
}

bool gtally_draft_place(const gtally_pass_rules *rules, const gtally_draft *draft,
                        gtally_layout *layout)
{
    for (uint32_t i = 0; i < rules->event_count; i++) {
        const rule_event *event = &rules->events[i];
        for (uint32_t at = 0; draft->events[i].is_counted && at < event->input.count; at++) {
            gtally_placement placement = {.input = event->input, .pass = layout->pass_count};
            placement.input.first = at;
            while (at < event->input.count && has_instance(draft, event, at))
                at++;
            placement.input.count = at - placement.input.first;
            if (placement.input.count && !GTALLY_APPEND(&layout->placements, placement))
                return false;
        }
    }
    layout->pass_count++;
    return true;
}
