/* Which operations each wait on a counter is for.
 *
 * One counter at a time, the operations that may be unfinished are carried along every path, each
 * with the fewest operations that can have followed it. A wait for at most N finishes those that N
 * or more have followed. */
#include "shader/analysis/listing.h"

#include <string.h>

/* Hardware counters are no wider than this, so an older operation has finished. */
enum { MAX_UNFINISHED = 64 };

/* What reaches a block only grows, and does so with each level of loops. */
enum { MAX_SWEEPS = 16 };

typedef struct operation {
    uint32_t instruction;
    uint32_t followers;
} operation;

typedef struct unfinished {
    uint32_t count;
    operation items[MAX_UNFINISHED];
} unfinished;

/* Whether that changed the set. */
static bool include(unfinished *set, operation added)
{
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->items[i].instruction == added.instruction) {
            const bool fewer = added.followers < set->items[i].followers;
            if (fewer)
                set->items[i] = added;
            return fewer;
        }
    }
    if (set->count == MAX_UNFINISHED)
        return false;
    set->items[set->count++] = added;
    return true;
}

static bool in_order(const gtally_shader_listing *listing, uint32_t instruction)
{
    return !(listing->instructions.items[instruction].flags & GTALLY_INSTRUCTION_OUT_OF_ORDER);
}

static void start_operation(const gtally_shader_listing *listing, unfinished *set,
                            uint32_t instruction)
{
    if (set->count == MAX_UNFINISHED)
        memmove(set->items, set->items + 1, --set->count * sizeof *set->items);
    for (uint32_t i = 0; in_order(listing, instruction) && i < set->count; i++)
        set->items[i].followers += in_order(listing, set->items[i].instruction);
    include(set, (operation){instruction, 0});
}

static void finish_operations(gtally_shader_listing *listing, unfinished *set,
                              const gtally_counter_event *wait, uint32_t type, bool report)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->items[i].followers < wait->outstanding)
            set->items[kept++] = set->items[i];
        else if (report)
            gtally_pile_link(listing, &listing->dependencies, wait->instruction, type,
                             set->items[i].instruction);
    }
    set->count = kept;
}

/* Whether another sweep is needed, because more came round a loop. */
static bool sweep(gtally_shader_listing *listing, unfinished *entering, uint32_t type, bool report)
{
    bool again = false;
    size_t next = 0;
    for (uint32_t index = 0; index < listing->blocks.count; index++) {
        const gtally_block *block = &listing->blocks.items[index];
        const uint32_t end = block->first_instruction + block->instruction_count;
        unfinished set = entering[index];
        for (; next < listing->counter_events.count; next++) {
            const gtally_counter_event *event = &listing->counter_events.items[next];
            if (event->instruction >= end)
                break;
            if (!(event->types >> type & 1))
                continue;
            if (event->outstanding == GTALLY_NONE)
                start_operation(listing, &set, event->instruction);
            else
                finish_operations(listing, &set, event, type, report);
        }
        for (uint32_t i = 0; i < block->successors.count; i++) {
            const uint32_t successor = block->successors.items[i].index;
            for (uint32_t k = 0; k < set.count; k++)
                again |= include(&entering[successor], set.items[k]) && successor <= index;
        }
    }
    return again;
}

bool gtally_trace_waits(gtally_shader_listing *listing)
{
    uint32_t awaited = 0;
    for (size_t i = 0; i < listing->counter_events.count; i++) {
        if (listing->counter_events.items[i].outstanding != GTALLY_NONE)
            awaited |= listing->counter_events.items[i].types;
    }
    if (!awaited)
        return true;
    unfinished *entering = GTALLY_ARENA_NEW(&listing->scratch, unfinished, listing->blocks.count);
    if (!entering)
        return false;
    for (uint32_t type = 0; type < 32; type++) {
        if (!(awaited >> type & 1))
            continue;
        for (size_t i = 0; i < listing->blocks.count; i++)
            entering[i].count = 0;
        for (int sweeps = 0; sweeps < MAX_SWEEPS && sweep(listing, entering, type, false);)
            sweeps++;
        sweep(listing, entering, type, true);
    }
    return !listing->out_of_memory;
}
