#include "shader/analysis/listing.h"

#include "util/error.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ORDINAL = 1 << 22, MAX_REGISTERS_IN_OPERAND = 1024 };

static gtally_shader_listing *listing_of(gtally_listing_sink *sink)
{
    return (gtally_shader_listing *)sink;
}

static bool require(gtally_shader_listing *listing, bool holds, const char *fault)
{
    if (!holds && !listing->fault)
        listing->fault = fault;
    return holds;
}

static bool in_table(gtally_shader_listing *listing, gtally_isa_table table, uint32_t id)
{
    return require(listing, id < listing->isa->entry_counts[table], "an id that is in no table");
}

static void add_block(gtally_listing_sink *sink, uint32_t id, const char *name,
                      const char *function)
{
    gtally_shader_listing *listing = listing_of(sink);
    const size_t count = listing->blocks.count;
    const char *ongoing = count ? listing->blocks.items[count - 1].function : "";
    const gtally_block block = {.id = id,
                                .name = gtally_arena_text(listing->kept, name ? name : ""),
                                .function =
                                    function ? gtally_arena_text(listing->kept, function) : ongoing,
                                .first_instruction = listing->instructions.count,
                                .loop = GTALLY_NONE};
    listing->out_of_memory |= !GTALLY_APPEND(&listing->blocks, block);
}

static void add_branch(gtally_listing_sink *sink, uint32_t block_id, uint32_t type)
{
    gtally_shader_listing *listing = listing_of(sink);
    if (require(listing, listing->blocks.count, "a branch outside any block") &&
        in_table(listing, GTALLY_ISA_BRANCH_TYPES, type))
        gtally_pile_link(listing, &listing->branches, listing->blocks.count - 1, type, block_id);
}

static gtally_source_file *source_named(gtally_shader_listing *listing, const char *name)
{
    for (size_t i = listing->sources.count; i--;) {
        if (strcmp(listing->sources.items[i].name, name) == 0)
            return &listing->sources.items[i];
    }
    const gtally_source_file file = {gtally_arena_text(listing->kept, name), NULL};
    if (file.name && GTALLY_APPEND(&listing->sources, file))
        return &listing->sources.items[listing->sources.count - 1];
    listing->out_of_memory = true;
    return NULL;
}

static void add_source(gtally_listing_sink *sink, const char *name, const char *text)
{
    gtally_source_file *file = source_named(listing_of(sink), name);
    if (file)
        file->text = gtally_arena_text(listing_of(sink)->kept, text);
}

static const char *keep_file_name(gtally_shader_listing *listing, const char *name)
{
    if (name && (!listing->last_file || strcmp(listing->last_file, name) != 0)) {
        const gtally_source_file *file = source_named(listing, name);
        listing->last_file = file ? file->name : NULL;
    }
    return name ? listing->last_file : NULL;
}

/* printf would take a good part of a small shader's analysis. */
static const char *numbered_name(gtally_arena *arena, const char *prefix, uint32_t number)
{
    size_t length = strlen(prefix) + 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        length++;
    char *name = GTALLY_ARENA_NEW(arena, char, length + 1);
    if (!name)
        return NULL;
    for (const char *digits = stpcpy(name, prefix); name + length > digits; number /= 10)
        name[--length] = (char)('0' + number % 10);
    return name;
}

static const char *register_name(gtally_shader_listing *listing, uint32_t type, uint32_t ordinal)
{
    const gtally_isa_entry *entry = &listing->isa->entries[GTALLY_ISA_REGISTER_TYPES][type];
    if (entry->prefix)
        return numbered_name(listing->kept, entry->prefix, ordinal);
    for (uint32_t i = 0; entry->names && entry->names[i]; i++) {
        if (i == ordinal)
            return entry->names[i];
    }
    require(listing, false, "a register with no name");
    return "";
}

/* GTALLY_NONE when memory runs out. */
static uint32_t register_index(gtally_shader_listing *listing, const gtally_operand *operand,
                               uint32_t ordinal)
{
    gtally_index_array *known = &listing->registers_by_ordinal[operand->type];
    if (ordinal >= known->count) {
        const size_t extra = ordinal + 1 - known->count;
        if (!GTALLY_RESERVE(known, extra))
            return GTALLY_NONE;
        memset(known->items + known->count, 0, extra * sizeof *known->items);
        known->count += extra;
    }
    if (!known->items[ordinal]) {
        const gtally_register made = {register_name(listing, operand->type, ordinal), operand->type,
                                      ordinal, operand->words};
        if (!GTALLY_APPEND(&listing->registers, made))
            return GTALLY_NONE;
        known->items[ordinal] = listing->registers.count;
    }
    return known->items[ordinal] - 1;
}

static void name_register(gtally_listing_sink *sink, uint32_t type, uint32_t ordinal,
                          const char *name, uint32_t name_length)
{
    gtally_shader_listing *listing = listing_of(sink);
    if (listing->out_of_memory || !in_table(listing, GTALLY_ISA_REGISTER_TYPES, type))
        return;
    const gtally_index_array *known = &listing->registers_by_ordinal[type];
    if (require(listing, ordinal < known->count && known->items[ordinal], "a name for no register"))
        listing->registers.items[known->items[ordinal] - 1].name =
            gtally_arena_slice(listing->kept, name, name_length);
}

static void add_accesses(gtally_shader_listing *listing, const gtally_operand *operands,
                         uint32_t count, bool writes)
{
    for (const gtally_operand *operand = operands; count--; operand++) {
        if (!in_table(listing, GTALLY_ISA_REGISTER_TYPES, operand->type) ||
            !require(listing,
                     operand->ordinal < MAX_ORDINAL && operand->count <= MAX_REGISTERS_IN_OPERAND,
                     "a register past the limit"))
            return;
        for (uint32_t i = 0; i < operand->count; i++) {
            const gtally_access access = {listing->instructions.count,
                                          register_index(listing, operand, operand->ordinal + i),
                                          writes ? GTALLY_NONE : operand->from_block, writes};
            if (access.reg == GTALLY_NONE || !GTALLY_APPEND(&listing->accesses, access))
                listing->out_of_memory = true;
        }
    }
}

static void add_counter_event(gtally_shader_listing *listing, uint32_t types, uint32_t outstanding)
{
    const gtally_counter_event event = {listing->instructions.count, types, outstanding};
    listing->out_of_memory |= !GTALLY_APPEND(&listing->counter_events, event);
}

static void add_wait(gtally_shader_listing *listing, const gtally_wait *wait)
{
    const uint32_t index = listing->instructions.count;
    if (!in_table(listing, GTALLY_ISA_DEPENDENCY_TYPES, wait->type) ||
        !require(listing, wait->type < 32, "more than 32 dependency types"))
        return;
    if (wait->instruction != GTALLY_NONE) {
        if (require(listing, wait->instruction < index, "a wait for a later instruction"))
            gtally_pile_link(listing, &listing->dependencies, index, wait->type, wait->instruction);
    } else if (wait->outstanding != GTALLY_NONE) {
        add_counter_event(listing, 1U << wait->type, wait->outstanding);
    }
}

static void add_instruction(gtally_listing_sink *sink, const gtally_decoded_instruction *decoded)
{
    gtally_shader_listing *listing = listing_of(sink);
    if (listing->out_of_memory ||
        !require(listing, listing->blocks.count, "an instruction outside any block") ||
        !in_table(listing, GTALLY_ISA_INSTRUCTION_TYPES, decoded->type))
        return;
    add_accesses(listing, decoded->reads, decoded->read_count, false);
    add_accesses(listing, decoded->writes, decoded->write_count, true);
    for (uint32_t i = 0; i < decoded->wait_count; i++)
        add_wait(listing, &decoded->waits[i]);
    if (decoded->signals)
        add_counter_event(listing, decoded->signals, GTALLY_NONE);

    gtally_instruction instruction = {
        .text = gtally_arena_slice(listing->kept, decoded->text, decoded->text_length),
        .flags = decoded->flags,
        .type = decoded->type,
        .offset = decoded->offset,
        .size = decoded->size,
        .block = listing->blocks.count - 1,
        .location = decoded->location};
    instruction.location.file = keep_file_name(listing, decoded->location.file);
    listing->out_of_memory |= !GTALLY_APPEND(&listing->instructions, instruction);
    listing->blocks.items[instruction.block].instruction_count++;
}

void gtally_shader_listing_start(gtally_shader_listing *listing, const gtally_isa *isa,
                                 gtally_arena *kept)
{
    *listing = (gtally_shader_listing){.sink = {sizeof listing->sink, add_block, add_instruction,
                                                add_branch, add_source, name_register},
                                       .isa = isa,
                                       .kept = kept};
    listing->registers_by_ordinal = GTALLY_ARENA_NEW(&listing->scratch, gtally_index_array,
                                                     isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]);
    listing->out_of_memory = !listing->registers_by_ordinal;
}

/* Short lists are searched whole. In a long one, such as a switch's, repeats are neighbours. */
static bool holds_recently(const gtally_links *list, gtally_link link)
{
    enum { REACH = 64 };
    for (uint32_t i = list->count > REACH ? list->count - REACH : 0; i < list->count; i++) {
        if (list->items[i].index == link.index && list->items[i].type == link.type)
            return true;
    }
    return false;
}

gtally_links *gtally_sort_links(gtally_shader_listing *listing, const gtally_link_pile *pile,
                                size_t owner_count, gtally_arena *arena)
{
    gtally_links *lists = GTALLY_ARENA_NEW(&listing->scratch, gtally_links, owner_count);
    gtally_link *links = GTALLY_ARENA_NEW(arena, gtally_link, pile->count);
    if (!lists || !links)
        return NULL;
    for (size_t i = 0; i < pile->count; i++)
        lists[pile->items[i].owner].count++;
    for (size_t owner = 0, start = 0; owner < owner_count; owner++) {
        lists[owner].items = links + start;
        start += lists[owner].count;
        lists[owner].count = 0;
    }
    for (size_t i = 0; i < pile->count; i++) {
        gtally_links *list = &lists[pile->items[i].owner];
        if (!holds_recently(list, pile->items[i].link))
            links[list->items - links + list->count++] = pile->items[i].link;
    }
    return lists;
}

static bool attach_dependencies(gtally_shader_listing *listing)
{
    const gtally_links *lists = gtally_sort_links(listing, &listing->dependencies,
                                                  listing->instructions.count, listing->kept);
    for (size_t i = 0; lists && i < listing->instructions.count; i++)
        listing->instructions.items[i].waits_for = lists[i];
    return lists;
}

static bool count_mix(gtally_shader_listing *listing, gtally_shader *shader)
{
    const gtally_isa *isa = listing->isa;
    uint32_t *mix =
        GTALLY_ARENA_NEW(listing->kept, uint32_t, isa->entry_counts[GTALLY_ISA_CATEGORIES]);
    for (size_t i = 0; mix && i < listing->instructions.count; i++) {
        const gtally_instruction *instruction = &listing->instructions.items[i];
        const uint32_t category =
            isa->entries[GTALLY_ISA_INSTRUCTION_TYPES][instruction->type].category;
        if (in_table(listing, GTALLY_ISA_CATEGORIES, category))
            mix[category] += !(instruction->flags & GTALLY_INSTRUCTION_PADDING);
    }
    shader->mix = mix;
    return mix;
}

#define KEEP(listing, array) \
    gtally_arena_copy((listing)->kept, (listing)->array.items, (listing)->array.count, \
                      sizeof *(listing)->array.items)

static bool analyse(gtally_shader_listing *listing, gtally_shader *shader)
{
    if (listing->out_of_memory || listing->kept->failed || !gtally_connect_blocks(listing) ||
        !gtally_find_loops(listing, shader) || !gtally_trace_registers(listing, shader) ||
        !gtally_trace_waits(listing) || !attach_dependencies(listing) ||
        !count_mix(listing, shader))
        return false;
    shader->instructions = KEEP(listing, instructions);
    shader->blocks = KEEP(listing, blocks);
    shader->registers = KEEP(listing, registers);
    shader->sources = KEEP(listing, sources);
    shader->instruction_count = listing->instructions.count;
    shader->block_count = listing->blocks.count;
    shader->register_count = listing->registers.count;
    shader->source_count = listing->sources.count;
    return !listing->out_of_memory && !listing->kept->failed;
}

gtally_status gtally_shader_listing_finish(gtally_shader_listing *listing, gtally_shader *shader,
                                           gtally_error *error)
{
    for (size_t i = 0; i < listing->blocks.count && !listing->out_of_memory; i++)
        require(listing, listing->blocks.items[i].instruction_count, "an empty block");
    if (!listing->fault && !analyse(listing, shader))
        return GTALLY_FAIL_MEMORY(error);
    if (listing->fault)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                           "the plugin's listing has %s; report this to the plugin's authors",
                           listing->fault);
    return GTALLY_OK;
}

void gtally_shader_listing_release(gtally_shader_listing *listing)
{
    const uint32_t types = listing->isa->entry_counts[GTALLY_ISA_REGISTER_TYPES];
    for (uint32_t type = 0; listing->registers_by_ordinal && type < types; type++)
        free(listing->registers_by_ordinal[type].items);
    free(listing->instructions.items);
    free(listing->blocks.items);
    free(listing->registers.items);
    free(listing->sources.items);
    free(listing->accesses.items);
    free(listing->counter_events.items);
    free(listing->branches.items);
    free(listing->dependencies.items);
    gtally_arena_release(&listing->scratch);
}
