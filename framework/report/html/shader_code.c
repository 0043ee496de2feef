#include "report/html/shader_code.h"

#include "print/printer.h"

#include <string.h>

static void add_number(json_t **list, json_int_t number)
{
    *list = gtally_json_append(*list, json_integer(number));
}

/* A list within a list is its length, and then its items. */
static void add_indices(json_t **list, gtally_indices indices)
{
    add_number(list, indices.count);
    for (uint32_t i = 0; i < indices.count; i++)
        add_number(list, indices.items[i]);
}

static void add_links(json_t **list, gtally_links links)
{
    add_number(list, 2 * (json_int_t)links.count);
    for (uint32_t i = 0; i < links.count; i++) {
        add_number(list, links.items[i].type);
        add_number(list, links.items[i].index);
    }
}

static json_int_t source_index(const gtally_shader *shader, const char *file)
{
    for (uint32_t i = 0; file && i < shader->source_count; i++) {
        if (strcmp(shader->sources[i].name, file) == 0)
            return i;
    }
    return -1;
}

static json_t *pack_instructions(const gtally_isa *isa, const gtally_shader *shader)
{
    enum { TEXT, OFFSET, PADDING, SOURCE, LINE, LIVE, READS, WRITES, WAITS, MEMBER_COUNT };
    static const char *const keys[MEMBER_COUNT] = {"text", "offset", "padding", "source", "line",
                                                   "live", "reads",  "writes",  "waits"};
    json_t *lists[MEMBER_COUNT];
    for (int i = 0; i < MEMBER_COUNT; i++)
        lists[i] = json_array();
    json_int_t offset = 0;
    for (uint32_t i = 0; i < shader->instruction_count; i++) {
        const gtally_instruction *instruction = &shader->instructions[i];
        lists[TEXT] = gtally_json_append(lists[TEXT], gtally_json_text(instruction->text));
        add_number(&lists[OFFSET], instruction->offset - offset);
        offset = instruction->offset;
        add_number(&lists[PADDING], (instruction->flags & GTALLY_INSTRUCTION_PADDING) != 0);
        add_number(&lists[SOURCE], source_index(shader, instruction->location.file));
        add_number(&lists[LINE], instruction->location.line);
        add_indices(&lists[LIVE], (gtally_indices){instruction->live,
                                                   isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]});
        add_indices(&lists[READS], instruction->reads);
        add_indices(&lists[WRITES], instruction->writes);
        add_links(&lists[WAITS], instruction->waits_for);
    }
    json_t *packed = json_object();
    for (int i = 0; i < MEMBER_COUNT; i++)
        packed = gtally_json_with(packed, keys[i], lists[i]);
    return packed;
}

static json_t *pack_blocks(const gtally_shader *shader)
{
    json_t *names = json_array();
    json_t *firsts = json_array();
    json_t *depths = json_array();
    json_t *successors = json_array();
    for (uint32_t i = 0; i < shader->block_count; i++) {
        const gtally_block *block = &shader->blocks[i];
        names = gtally_json_append(names, gtally_json_text(block->name));
        add_number(&firsts, block->first_instruction);
        add_number(&depths, block->loop == GTALLY_NONE ? 0 : shader->loops[block->loop].depth);
        add_links(&successors, block->successors);
    }
    return json_pack("{so so so so}", "name", names, "first", firsts, "loopDepth", depths,
                     "successors", successors);
}

static json_t *pack_registers(const gtally_shader *shader)
{
    json_t *names = json_array();
    for (uint32_t i = 0; i < shader->register_count; i++)
        names = gtally_json_append(names, gtally_json_text(shader->registers[i].name));
    return names;
}

static json_t *pack_sources(const gtally_shader *shader, bool keeps_private)
{
    json_t *sources = json_array();
    for (uint32_t i = 0; i < shader->source_count; i++) {
        const gtally_source_file *source = &shader->sources[i];
        const char *name = source->name;
        for (const char *at = name; !keeps_private && (at = strpbrk(at, "/\\"));)
            name = ++at;
        sources = gtally_json_append(
            sources, json_pack("{so so}", "name", gtally_json_text(name), "text",
                               gtally_json_optional(keeps_private ? source->text : NULL)));
    }
    return sources;
}

json_t *gtally_page_shader_code(const gtally_isa *isa, const gtally_shader *shader,
                                bool keeps_private)
{
    return json_pack("{so so so so}", "instructions", pack_instructions(isa, shader), "blocks",
                     pack_blocks(shader), "registers", pack_registers(shader), "sources",
                     pack_sources(shader, keeps_private));
}
