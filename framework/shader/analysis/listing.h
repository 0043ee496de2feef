/* A shader's code as a plugin reports it, and the steps that turn that into a gtally_shader. Each
 * takes time in proportion to the code and its results. */
#ifndef GTALLY_SHADER_ANALYSIS_LISTING_H
#define GTALLY_SHADER_ANALYSIS_LISTING_H

#include "util/arena.h"
#include "util/array.h"

#include <gputally/shader.h>

/* One instruction's use of one register. */
typedef struct gtally_access {
    uint32_t instruction;
    uint32_t reg;
    uint32_t from_block; /* an id while decoding, an index afterwards; or GTALLY_NONE */
    bool writes;
} gtally_access;

/* A link or an index that belongs to a block or an instruction. */
typedef struct gtally_owned_link {
    uint32_t owner;
    gtally_link link;
} gtally_owned_link;

typedef GTALLY_ARRAY(gtally_owned_link) gtally_link_pile;

/* An instruction that signals counters, or waits for one. */
typedef struct gtally_counter_event {
    uint32_t instruction;
    uint32_t types;       /* a bit each */
    uint32_t outstanding; /* GTALLY_NONE for a signal */
} gtally_counter_event;

typedef GTALLY_ARRAY(uint32_t) gtally_index_array;

typedef struct gtally_shader_listing {
    gtally_listing_sink sink;
    const gtally_isa *isa;
    gtally_arena *kept;   /* for what the shader points to */
    gtally_arena scratch; /* for all else */
    bool out_of_memory;
    const char *fault; /* the plugin's first breach of the ABI */

    GTALLY_ARRAY(gtally_instruction) instructions;
    GTALLY_ARRAY(gtally_block) blocks;
    GTALLY_ARRAY(gtally_register) registers;
    GTALLY_ARRAY(gtally_source_file) sources;
    GTALLY_ARRAY(gtally_access) accesses; /* in order, an instruction's reads first */
    GTALLY_ARRAY(gtally_counter_event) counter_events;
    gtally_index_array *registers_by_ordinal; /* for each type: the index plus 1, or 0 */
    gtally_link_pile branches;
    gtally_link_pile dependencies;
    const char *last_file;

    gtally_links *predecessors; /* for each block, once the flow is known */
} gtally_shader_listing;

/* Then hand `&listing->sink` to the plugin. */
void gtally_shader_listing_start(gtally_shader_listing *listing, const gtally_isa *isa,
                                 gtally_arena *kept);

/* Analyses the code and fills in the shader's arrays. */
gtally_status gtally_shader_listing_finish(gtally_shader_listing *listing, gtally_shader *shader,
                                           gtally_error *error);
void gtally_shader_listing_release(gtally_shader_listing *listing);

/* The steps, in order. Each is false when memory runs out. */
bool gtally_connect_blocks(gtally_shader_listing *listing);
bool gtally_find_loops(gtally_shader_listing *listing, gtally_shader *shader);
bool gtally_trace_registers(gtally_shader_listing *listing, gtally_shader *shader);
bool gtally_trace_waits(gtally_shader_listing *listing);

/* Each owner's links, in the pile's order and without repeats. The links are in `arena`, and the
 * array of `owner_count` lists lasts as long as the listing. NULL when memory runs out. */
gtally_links *gtally_sort_links(gtally_shader_listing *listing, const gtally_link_pile *pile,
                                size_t owner_count, gtally_arena *arena);

static inline void gtally_pile_link(gtally_shader_listing *listing, gtally_link_pile *pile,
                                    uint32_t owner, uint32_t type, uint32_t index)
{
    if (!GTALLY_APPEND(pile, (gtally_owned_link){owner, {type, index}}))
        listing->out_of_memory = true;
}

#endif
