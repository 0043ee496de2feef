/* Best fit, hardest group first. Then iterated greedy: the passes of the best packing so far are
 * taken in a new order and their groups packed again, which seldom does worse and often drains a
 * pass into the others. All that goes by the tables alone. Only if a plugin refuses one of the
 * passes are the groups packed once more, with a question at each step. */
#include "core/plan/packing.h"

#include "util/error.h"

#include <stdlib.h>

enum {
    MAX_ROUNDS = 64,
    /* The search ends after about this many trials of a group in a pass. */
    MAX_TRIALS = 40000,
    /* A plugin's answer is slow, so a group is offered to only this many passes. */
    MAX_QUESTIONS = 8
};

typedef struct packed_group {
    gtally_group group;
    uint64_t difficulty;
    uint64_t rank; /* items are packed by rank, then by difficulty */
    uint32_t number;
    uint32_t pass;
} packed_group;

typedef struct packing_attempt {
    gtally_packing *packing;
    packed_group *items;
    uint64_t raw_count;
    bool asks_plugins;
} packing_attempt;

static int compare_items(const void *left_item, const void *right_item)
{
    const packed_group *left = left_item;
    const packed_group *right = right_item;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    if (left->difficulty != right->difficulty)
        return left->difficulty > right->difficulty ? -1 : 1;
    return left->number < right->number ? -1 : 1;
}

/* The cheapest pass that has not refused. Plugins refuse full passes, so for them ties go to the
 * newest. */
static uint32_t find_cheapest(gtally_pass_rules *rules, const gtally_packing *packing,
                              gtally_group group, const uint32_t *refused, uint32_t refused_count)
{
    uint32_t best = GTALLY_NO_PASS;
    uint32_t best_cost = GTALLY_NO_FIT;
    for (uint32_t pass = 0; pass < packing->pass_count && best_cost; pass++) {
        uint32_t cost = gtally_draft_cost(rules, packing->passes[pass], group);
        for (uint32_t i = 0; i < refused_count; i++)
            cost = refused[i] == pass ? GTALLY_NO_FIT : cost;
        if (cost < best_cost || (refused_count && cost == best_cost && cost != GTALLY_NO_FIT)) {
            best = pass;
            best_cost = cost;
        }
    }
    return best;
}

static gtally_status pack_group(gtally_pass_rules *rules, gtally_packing *packing,
                                gtally_group group, bool asks_plugins, uint32_t *pass,
                                gtally_error *error)
{
    uint32_t refused[MAX_QUESTIONS];
    for (uint32_t asked = 0; asked < MAX_QUESTIONS; asked++) {
        *pass = refused[asked] = find_cheapest(rules, packing, group, refused, asked);
        if (*pass == GTALLY_NO_PASS)
            break;
        const gtally_status status =
            asks_plugins ? gtally_draft_ask_plugins(rules, packing->passes[*pass], group, error)
                         : GTALLY_OK;
        if (status == GTALLY_OK)
            gtally_draft_add(rules, packing->passes[*pass], group);
        if (status != GTALLY_ERROR_LIMIT)
            return status;
    }
    return GTALLY_ERROR_LIMIT;
}

gtally_status gtally_pack_group(gtally_pass_rules *rules, gtally_packing *packing,
                                gtally_group group, gtally_error *error)
{
    return pack_group(rules, packing, group, true, &(uint32_t){0}, error);
}

/* GTALLY_ERROR_LIMIT if it takes more than `most_passes`. */
static gtally_status pack_in_order(gtally_pass_rules *rules, packing_attempt *attempt, size_t count,
                                   uint32_t most_passes, gtally_arena *arena, gtally_error *error)
{
    gtally_packing *packing = attempt->packing;
    packing->pass_count = 0;
    qsort(attempt->items, count, sizeof(packed_group), compare_items);
    for (packed_group *item = attempt->items; item < attempt->items + count; item++) {
        const gtally_status status =
            pack_group(rules, packing, item->group, attempt->asks_plugins, &item->pass, error);
        if (status == GTALLY_OK)
            continue;
        if (status != GTALLY_ERROR_LIMIT || packing->pass_count == most_passes)
            return status;
        item->pass = packing->pass_count++;
        gtally_draft **draft = &packing->passes[item->pass];
        if (!*draft && !(*draft = gtally_draft_create(rules, arena)))
            return GTALLY_FAIL_MEMORY(error);
        gtally_draft_clear(*draft);
        gtally_draft_add(rules, *draft, item->group);
    }
    attempt->raw_count = 0;
    for (uint32_t i = 0; i < packing->pass_count; i++)
        attempt->raw_count += gtally_draft_raw_count(packing->passes[i]);
    return GTALLY_OK;
}

static uint64_t scramble(uint64_t round, uint64_t number)
{
    uint64_t bits = (round << 32 | number) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return bits ^ bits >> 32;
}

/* Ranks the best attempt's items by their pass, with a few of them set loose. */
static void shuffle(const packing_attempt *best, packing_attempt *next, size_t count,
                    uint32_t round)
{
    enum { LOOSE_ONE_IN = 8 };
    for (size_t i = 0; i < count; i++) {
        packed_group *item = &next->items[i];
        *item = best->items[i];
        const uint64_t own = scramble(round, GTALLY_MAX_PASSES + item->number);
        item->rank = round % 2 && own % LOOSE_ONE_IN == 0 ? own : scramble(round, item->pass);
    }
}

static gtally_status improve(gtally_pass_rules *rules, packing_attempt *best, packing_attempt *next,
                             size_t count, gtally_arena *arena, gtally_error *error)
{
    const uint32_t lower_bound = gtally_rules_lower_bound(rules);
    const uint64_t trials_a_round = (uint64_t)count * best->packing->pass_count;
    for (uint32_t round = 1; round <= MAX_ROUNDS && round * trials_a_round <= MAX_TRIALS &&
                             best->packing->pass_count > lower_bound;
         round++) {
        shuffle(best, next, count, round);
        const uint32_t pass_count = best->packing->pass_count;
        const gtally_status status = pack_in_order(rules, next, count, pass_count, arena, error);
        if (status == GTALLY_ERROR_LIMIT)
            continue;
        if (status != GTALLY_OK)
            return status;
        if (next->packing->pass_count < pass_count || next->raw_count <= best->raw_count) {
            const packing_attempt former = *best;
            *best = *next;
            *next = former;
        }
    }
    return GTALLY_OK;
}

static gtally_status satisfy_plugins(gtally_pass_rules *rules, packing_attempt *attempt,
                                     size_t count, gtally_arena *arena, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < attempt->packing->pass_count && status == GTALLY_OK; i++)
        status = gtally_draft_confirm(rules, attempt->packing->passes[i], error);
    if (status != GTALLY_ERROR_LIMIT)
        return status;
    for (size_t i = 0; i < count; i++)
        attempt->items[i].rank = 0;
    attempt->asks_plugins = true;
    return pack_in_order(rules, attempt, count, GTALLY_MAX_PASSES, arena, error);
}

gtally_status gtally_pack(gtally_pass_rules *rules, const gtally_group *groups, size_t group_count,
                          gtally_arena *arena, gtally_packing **packing, gtally_error *error)
{
    packing_attempt attempts[2];
    for (size_t i = 0; i < GTALLY_COUNT_OF(attempts); i++) {
        attempts[i] =
            (packing_attempt){.packing = GTALLY_ARENA_NEW(arena, gtally_packing, 1),
                              .items = GTALLY_ARENA_NEW(arena, packed_group, group_count)};
        if (!attempts[i].packing || !attempts[i].items)
            return GTALLY_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < group_count; i++)
        attempts[0].items[i] =
            (packed_group){.group = groups[i],
                           .difficulty = gtally_rules_difficulty(rules, groups[i]),
                           .number = (uint32_t)i};
    gtally_status status =
        pack_in_order(rules, &attempts[0], group_count, GTALLY_MAX_PASSES, arena, error);
    if (status == GTALLY_OK)
        status = improve(rules, &attempts[0], &attempts[1], group_count, arena, error);
    if (status == GTALLY_OK)
        status = satisfy_plugins(rules, &attempts[0], group_count, arena, error);
    if (status == GTALLY_ERROR_LIMIT)
        return GTALLY_FAIL(error, status,
                           "the counters need more than %d passes; select fewer, or raise the pass "
                           "size",
                           GTALLY_MAX_PASSES);
    *packing = attempts[0].packing;
    return status;
}
