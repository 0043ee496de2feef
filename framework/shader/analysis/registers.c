/* Where each register is live, and which writes reach each read.
 *
 * Registers are traced one at a time, through only the blocks where they are live. A set of all
 * registers for each block would be quadratic for SPIR-V, where every value is a register. */
#include "shader/analysis/listing.h"

#include <stdlib.h>

enum { MAX_WRITERS = 4 };

/* What one block does with the register being traced. */
typedef struct block_state {
    uint32_t reg; /* plus 1; the rest is stale unless that is the one being traced */
    bool accessed;
    bool live_in;
    bool live_out;
    uint8_t writer_count;
    uint32_t last_write; /* or GTALLY_NONE */
    uint32_t writers[MAX_WRITERS];
} block_state;

typedef struct membership {
    uint32_t owner;
    uint32_t reg;
} membership;

typedef GTALLY_ARRAY(membership) membership_pile;

typedef struct tracer {
    gtally_shader_listing *listing;
    uint32_t reg;
    const gtally_access *accesses; /* to that register, in order */
    uint32_t access_count;
    block_state *states;
    uint32_t *touched;
    uint32_t touched_count;
    uint32_t *stack;
    uint32_t type_count;
    uint32_t *live; /* by instruction and type: the change at that instruction, until summed */
    membership_pile live_in, live_out, freed, reads, writes;
} tracer;

static void note(tracer *trace, membership_pile *pile, uint32_t owner)
{
    if (pile->count && pile->items[pile->count - 1].owner == owner &&
        pile->items[pile->count - 1].reg == trace->reg)
        return;
    if (!GTALLY_APPEND(pile, (membership){owner, trace->reg}))
        trace->listing->out_of_memory = true;
}

static block_state *state_of(tracer *trace, uint32_t block)
{
    block_state *state = &trace->states[block];
    if (state->reg != trace->reg + 1) {
        *state = (block_state){.reg = trace->reg + 1, .last_write = GTALLY_NONE};
        trace->touched[trace->touched_count++] = block;
    }
    return state;
}

static uint32_t block_of(const tracer *trace, const gtally_access *access)
{
    return trace->listing->instructions.items[access->instruction].block;
}

static void make_live_out(tracer *trace, uint32_t block, uint32_t *depth)
{
    block_state *state = state_of(trace, block);
    state->live_out = true;
    if (state->last_write == GTALLY_NONE && !state->live_in) {
        state->live_in = true;
        trace->stack[(*depth)++] = block;
    }
}

static void find_live_blocks(tracer *trace)
{
    uint32_t depth = 0;
    for (uint32_t i = 0; i < trace->access_count; i++) {
        const gtally_access *access = &trace->accesses[i];
        if (access->from_block != GTALLY_NONE)
            continue;
        block_state *state = state_of(trace, block_of(trace, access));
        if (access->writes) {
            state->last_write = access->instruction;
        } else if (!state->accessed) {
            state->live_in = true;
            trace->stack[depth++] = block_of(trace, access);
        }
        state->accessed = true;
    }
    for (uint32_t i = 0; i < trace->access_count; i++) {
        if (trace->accesses[i].from_block != GTALLY_NONE)
            make_live_out(trace, trace->accesses[i].from_block, &depth);
    }
    while (depth) {
        const gtally_links predecessors = trace->listing->predecessors[trace->stack[--depth]];
        for (uint32_t i = 0; i < predecessors.count; i++)
            make_live_out(trace, predecessors.items[i].index, &depth);
    }
}

static void spread_write(tracer *trace, uint32_t origin)
{
    const uint32_t write = trace->states[origin].last_write;
    uint32_t depth = 0;
    trace->stack[depth++] = origin;
    while (depth) {
        const gtally_links next = trace->listing->blocks.items[trace->stack[--depth]].successors;
        for (uint32_t i = 0; i < next.count; i++) {
            block_state *state = &trace->states[next.items[i].index];
            if (state->reg != trace->reg + 1 || !state->live_in ||
                state->writer_count == MAX_WRITERS ||
                (state->writer_count && state->writers[state->writer_count - 1] == write))
                continue;
            state->writers[state->writer_count++] = write;
            if (state->last_write == GTALLY_NONE)
                trace->stack[depth++] = next.items[i].index;
        }
    }
}

static void link_reads_to_writes(tracer *trace)
{
    gtally_shader_listing *listing = trace->listing;
    uint32_t write = GTALLY_NONE;
    for (uint32_t i = 0; i < trace->access_count; i++) {
        const gtally_access *access = &trace->accesses[i];
        note(trace, access->writes ? &trace->writes : &trace->reads, access->instruction);
        if (access->writes) {
            write = access->instruction;
            continue;
        }
        const bool at_end = access->from_block != GTALLY_NONE;
        const uint32_t block = at_end ? access->from_block : block_of(trace, access);
        const block_state *state = &trace->states[block];
        const uint32_t nearby = at_end ? state->last_write : write;
        const bool local =
            nearby != GTALLY_NONE && listing->instructions.items[nearby].block == block;
        for (uint32_t k = 0; k < (local ? 1U : state->writer_count); k++)
            gtally_pile_link(listing, &listing->dependencies, access->instruction,
                             GTALLY_DEPENDS_ON_REGISTER, local ? nearby : state->writers[k]);
    }
}

static void add_range(tracer *trace, uint32_t first, uint32_t last)
{
    const gtally_register *reg = &trace->listing->registers.items[trace->reg];
    trace->live[(size_t)first * trace->type_count + reg->type] += reg->words;
    trace->live[((size_t)last + 1) * trace->type_count + reg->type] -= reg->words;
}

/* Walks back through one block's accesses, which end at `end`. Returns where they start. */
static uint32_t measure_block(tracer *trace, uint32_t end)
{
    const uint32_t index = block_of(trace, &trace->accesses[end - 1]);
    const gtally_block *block = &trace->listing->blocks.items[index];
    const block_state *state = state_of(trace, index);
    bool live = state->accessed && state->live_out;
    uint32_t last = block->first_instruction + block->instruction_count - 1;
    while (end && block_of(trace, &trace->accesses[end - 1]) == index) {
        const uint32_t instruction = trace->accesses[end - 1].instruction;
        bool reads = false;
        bool writes = false;
        for (; end && trace->accesses[end - 1].instruction == instruction; end--) {
            const gtally_access *access = &trace->accesses[end - 1];
            writes |= access->writes;
            reads |= !access->writes && access->from_block == GTALLY_NONE;
        }
        if (!reads && !writes)
            continue;
        if (!live) {
            last = instruction;
            note(trace, &trace->freed, instruction);
        }
        live = reads;
        if (!live)
            add_range(trace, instruction, last);
    }
    if (live)
        add_range(trace, block->first_instruction, last);
    return end;
}

static void trace_register(tracer *trace)
{
    trace->touched_count = 0;
    find_live_blocks(trace);
    for (uint32_t i = 0; i < trace->touched_count; i++) {
        const uint32_t index = trace->touched[i];
        const gtally_block *block = &trace->listing->blocks.items[index];
        const block_state *state = &trace->states[index];
        if (state->live_in)
            note(trace, &trace->live_in, index);
        if (state->live_out)
            note(trace, &trace->live_out, index);
        if (state->live_out && state->last_write != GTALLY_NONE)
            spread_write(trace, index);
        if (!state->accessed)
            add_range(trace, block->first_instruction,
                      block->first_instruction + block->instruction_count - 1);
    }
    link_reads_to_writes(trace);
    for (uint32_t end = trace->access_count; end;)
        end = measure_block(trace, end);
}

/* Hands each owner its registers, and frees the pile. The owners' lists lie `stride` apart. */
static void deal(gtally_shader_listing *listing, membership_pile *pile, gtally_indices *first_list,
                 size_t owner_count, size_t stride)
{
#define LIST(owner) ((gtally_indices *)((char *)first_list + stride * (owner)))
    uint32_t *items = GTALLY_ARENA_NEW(listing->kept, uint32_t, pile->count);
    for (size_t i = 0; items && i < pile->count; i++)
        LIST(pile->items[i].owner)->count++;
    for (size_t owner = 0, start = 0; items && owner < owner_count; owner++) {
        const uint32_t count = LIST(owner)->count;
        *LIST(owner) = (gtally_indices){items + start, 0};
        start += count;
    }
    for (size_t i = 0; items && i < pile->count; i++) {
        gtally_indices *list = LIST(pile->items[i].owner);
        items[list->items - items + list->count++] = pile->items[i].reg;
    }
    free(pile->items);
#undef LIST
}

#define DEAL(trace, owners, member) \
    deal((trace)->listing, &(trace)->member, &(trace)->listing->owners.items->member, \
         (trace)->listing->owners.count, sizeof *(trace)->listing->owners.items)

static void sum_pressure(tracer *trace, uint32_t *peaks)
{
    for (size_t i = 0; i < trace->listing->instructions.count; i++) {
        uint32_t *live = trace->live + i * trace->type_count;
        trace->listing->instructions.items[i].live = live;
        for (uint32_t type = 0; type < trace->type_count; type++) {
            live[trace->type_count + type] += live[type];
            peaks[type] = live[type] > peaks[type] ? live[type] : peaks[type];
        }
    }
}

bool gtally_trace_registers(gtally_shader_listing *listing, gtally_shader *shader)
{
    gtally_arena *scratch = &listing->scratch;
    const size_t block_count = listing->blocks.count;
    const uint32_t types = listing->isa->entry_counts[GTALLY_ISA_REGISTER_TYPES];
    tracer trace = {.listing = listing,
                    .states = GTALLY_ARENA_NEW(scratch, block_state, block_count),
                    .touched = GTALLY_ARENA_NEW(scratch, uint32_t, block_count),
                    .stack = GTALLY_ARENA_NEW(scratch, uint32_t, block_count + 1),
                    .type_count = types,
                    .live = GTALLY_ARENA_NEW(listing->kept, uint32_t,
                                             (listing->instructions.count + 1) * types)};
    uint32_t *peaks = GTALLY_ARENA_NEW(listing->kept, uint32_t, types);
    uint32_t *ends = GTALLY_ARENA_NEW(scratch, uint32_t, listing->registers.count + 1);
    gtally_access *sorted = GTALLY_ARENA_NEW(scratch, gtally_access, listing->accesses.count);
    if (scratch->failed || listing->kept->failed)
        return false;
    shader->peak_live = peaks;
    if (!listing->instructions.count)
        return true;

    for (size_t i = 0; i < listing->accesses.count; i++)
        ends[listing->accesses.items[i].reg + 1]++;
    for (size_t reg = 0; reg < listing->registers.count; reg++)
        ends[reg + 1] += ends[reg];
    for (size_t i = 0; i < listing->accesses.count; i++)
        sorted[ends[listing->accesses.items[i].reg]++] = listing->accesses.items[i];
    for (uint32_t start = 0; trace.reg < listing->registers.count; start = ends[trace.reg++]) {
        trace.accesses = sorted + start;
        trace.access_count = ends[trace.reg] - start;
        trace_register(&trace);
    }

    sum_pressure(&trace, peaks);
    DEAL(&trace, blocks, live_in);
    DEAL(&trace, blocks, live_out);
    DEAL(&trace, instructions, reads);
    DEAL(&trace, instructions, writes);
    DEAL(&trace, instructions, freed);
    return !listing->out_of_memory && !listing->kept->failed;
}
