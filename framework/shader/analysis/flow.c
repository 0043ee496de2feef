/* The flow of control: successors, predecessors and loops. */
#include "shader/analysis/listing.h"

#include <stdlib.h>

typedef struct block_id {
    uint32_t id;
    uint32_t index;
} block_id;

static int compare_ids(const void *left, const void *right)
{
    const uint32_t a = ((const block_id *)left)->id;
    const uint32_t b = ((const block_id *)right)->id;
    return (a > b) - (a < b);
}

static uint32_t block_with_id(const block_id *ids, size_t count, uint32_t id)
{
    const block_id key = {.id = id};
    const block_id *found = bsearch(&key, ids, count, sizeof *ids, compare_ids);
    return found ? found->index : GTALLY_NONE;
}

bool gtally_connect_blocks(gtally_shader_listing *listing)
{
    const size_t count = listing->blocks.count;
    block_id *ids = GTALLY_ARENA_NEW(&listing->scratch, block_id, count);
    if (!ids)
        return false;
    for (size_t i = 0; i < count; i++)
        ids[i] = (block_id){listing->blocks.items[i].id, i};
    qsort(ids, count, sizeof *ids, compare_ids);

    for (size_t i = 0; i < listing->accesses.count; i++) {
        gtally_access *access = &listing->accesses.items[i];
        if (access->from_block != GTALLY_NONE)
            access->from_block = block_with_id(ids, count, access->from_block);
    }

    gtally_link_pile *branches = &listing->branches;
    size_t kept = 0;
    for (size_t i = 0; i < branches->count; i++) {
        gtally_owned_link branch = branches->items[i];
        branch.link.index = block_with_id(ids, count, branch.link.index);
        if (branch.link.index != GTALLY_NONE)
            branches->items[kept++] = branch;
    }
    branches->count = kept;
    const gtally_links *successors = gtally_sort_links(listing, branches, count, listing->kept);
    if (!successors)
        return false;
    for (size_t i = 0; i < count; i++)
        listing->blocks.items[i].successors = successors[i];

    for (size_t i = 0; i < branches->count; i++) {
        const gtally_owned_link forward = branches->items[i];
        branches->items[i] = (gtally_owned_link){forward.link.index, {0, forward.owner}};
    }
    listing->predecessors = gtally_sort_links(listing, branches, count, &listing->scratch);
    return listing->predecessors;
}

typedef struct node {
    uint32_t entered; /* its place in the depth-first order, from 1 */
    uint32_t left;    /* the highest place among its descendants */
    uint32_t next_successor;
    uint32_t merged_into; /* towards the header of the outermost loop found around it so far */
    uint32_t enclosing;   /* the header of the innermost loop around it but its own */
    bool is_header;
} node;

static void order_depth_first(const gtally_shader_listing *listing, node *nodes, uint32_t *order,
                              uint32_t *stack)
{
    uint32_t entered = 0;
    for (uint32_t root = 0; root < listing->blocks.count; root++) {
        uint32_t depth = 0;
        if (!nodes[root].entered)
            stack[depth++] = root;
        while (depth) {
            const uint32_t block = stack[depth - 1];
            const gtally_links successors = listing->blocks.items[block].successors;
            node *at = &nodes[block];
            if (!at->entered) {
                order[entered++] = block;
                *at = (node){.entered = entered, .merged_into = block, .enclosing = GTALLY_NONE};
            }
            if (at->next_successor == successors.count) {
                at->left = entered;
                depth--;
            } else if (!nodes[successors.items[at->next_successor++].index].entered) {
                stack[depth++] = successors.items[at->next_successor - 1].index;
            }
        }
    }
}

static uint32_t outermost(node *nodes, uint32_t block)
{
    while (nodes[block].merged_into != block) {
        nodes[block].merged_into = nodes[nodes[block].merged_into].merged_into;
        block = nodes[block].merged_into;
    }
    return block;
}

/* Walks back from the branches that return to `header`. Inner loops are found first, and then count
 * as one block each. A second way into the loop, from outside it, is not followed. */
static void gather_loop(const gtally_shader_listing *listing, node *nodes, uint32_t header,
                        uint32_t *stack)
{
    uint32_t depth = 0;
    stack[depth++] = header;
    while (depth) {
        const gtally_links predecessors = listing->predecessors[stack[--depth]];
        for (uint32_t i = 0; i < predecessors.count; i++) {
            const uint32_t from = outermost(nodes, predecessors.items[i].index);
            if (nodes[from].entered < nodes[header].entered ||
                nodes[from].entered > nodes[header].left)
                continue;
            nodes[header].is_header = true;
            if (from != header) {
                nodes[from].merged_into = nodes[from].enclosing = header;
                stack[depth++] = from;
            }
        }
    }
}

bool gtally_find_loops(gtally_shader_listing *listing, gtally_shader *shader)
{
    const uint32_t count = listing->blocks.count;
    gtally_block *blocks = listing->blocks.items;
    node *nodes = GTALLY_ARENA_NEW(&listing->scratch, node, count);
    uint32_t *order = GTALLY_ARENA_NEW(&listing->scratch, uint32_t, count);
    uint32_t *stack = GTALLY_ARENA_NEW(&listing->scratch, uint32_t, count);
    if (!nodes || !order || !stack)
        return false;
    order_depth_first(listing, nodes, order, stack);
    uint32_t loop_count = 0;
    for (uint32_t i = count; i--;) {
        gather_loop(listing, nodes, order[i], stack);
        loop_count += nodes[order[i]].is_header;
    }

    gtally_loop *loops = GTALLY_ARENA_NEW(listing->kept, gtally_loop, loop_count);
    if (!loops)
        return false;
    for (uint32_t i = 0, made = 0; i < count; i++) {
        const node *at = &nodes[order[i]];
        gtally_block *block = &blocks[order[i]];
        const uint32_t around =
            at->enclosing == GTALLY_NONE ? GTALLY_NONE : blocks[at->enclosing].loop;
        block->loop = at->is_header ? made++ : around;
        if (at->is_header)
            loops[block->loop] = (gtally_loop){
                order[i], around, around == GTALLY_NONE ? 1 : loops[around].depth + 1, 0, 0};
        if (block->loop != GTALLY_NONE) {
            loops[block->loop].block_count++;
            loops[block->loop].instruction_count += block->instruction_count;
        }
    }
    for (uint32_t i = loop_count; i--;) {
        if (loops[i].parent != GTALLY_NONE) {
            loops[loops[i].parent].block_count += loops[i].block_count;
            loops[loops[i].parent].instruction_count += loops[i].instruction_count;
        }
    }
    shader->loops = loops;
    shader->loop_count = loop_count;
    return true;
}
