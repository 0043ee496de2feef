/* One shader for people: its figures, then its code block by block. */
#include "report/shaders/survey.h"

#include "print/text.h"
#include "shader/recorded.h"

#include <string.h>

typedef struct lister {
    FILE *out;
    const gtally_shader *shader;
    const gtally_shader_target *target;
    const gtally_isa *isa;
    bool shows_live;
} lister;

static const gtally_isa_entry *entry_of(const lister *list, gtally_isa_table table, uint32_t id)
{
    return &list->isa->entries[table][id];
}

static void print_occupancy(const lister *list)
{
    const gtally_occupancy *occupancy = &list->shader->occupancy;
    const gtally_shader_target *target = list->target;
    if (occupancy->waves == GTALLY_NONE)
        return;
    fprintf(list->out, "  occupancy  %u of %u %ss for each %s", occupancy->waves,
            occupancy->limits.most, target->wave_name, target->unit_name);
    if (list->shader->usage.wave_size != GTALLY_NONE)
        fprintf(list->out, ", of %u threads each", list->shader->usage.wave_size);
    const char *separator = ", limited by ";
    for (gtally_shader_resource resource = 0; resource < GTALLY_RESOURCE_COUNT; resource++) {
        if (occupancy->limited_by >> resource & 1) {
            fprintf(list->out, "%s%s", separator, target->resource_names[resource]);
            separator = " and ";
        }
    }
    fprintf(list->out, "%s%s\n", *occupancy->advice ? ": " : "", occupancy->advice);
}

static void print_figures(const lister *list)
{
    const gtally_shader *shader = list->shader;
    FILE *out = list->out;
    print_occupancy(list);
    const char *separator = "  mix        ";
    for (uint32_t i = 0; i < list->isa->entry_counts[GTALLY_ISA_CATEGORIES]; i++) {
        if (shader->mix[i]) {
            fprintf(out, "%s%u %s", separator, shader->mix[i],
                    entry_of(list, GTALLY_ISA_CATEGORIES, i)->name);
            separator = ", ";
        }
    }
    for (uint32_t i = 0; i < shader->statistic_count; i++) {
        fputs(i ? ", " : "\n  driver     ", out);
        gtally_print_text(out, shader->statistics[i].name);
        putc(' ', out);
        gtally_put_number(out, shader->statistics[i].value);
    }
    if (shader->flags & GTALLY_SHADER_OTHER_LISTING)
        fputs("\n  listing    is of other code than ran: this compiler gives other statistics",
              out);
    putc('\n', out);
}

static bool has_column(const lister *list, uint32_t type)
{
    return list->shows_live &&
           entry_of(list, GTALLY_ISA_REGISTER_TYPES, type)->resource != GTALLY_NONE;
}

static void print_block(const lister *list, const gtally_block *block)
{
    const gtally_shader *shader = list->shader;
    FILE *out = list->out;
    if (*block->function && (block == shader->blocks || block->function != block[-1].function)) {
        fputs("function ", out);
        gtally_print_text(out, block->function);
        putc('\n', out);
    }
    gtally_print_text(out, block->name);
    putc(':', out);
    const gtally_loop *loop = block->loop == GTALLY_NONE ? NULL : &shader->loops[block->loop];
    if (loop && &shader->blocks[loop->header] == block)
        fprintf(out, "  starts a loop of %u instructions at depth %u;", loop->instruction_count,
                loop->depth);
    else if (loop)
        fprintf(out, "  loop depth %u;", loop->depth);
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const gtally_link next = block->successors.items[i];
        fputs(i ? ", " : "  to ", out);
        gtally_print_text(out, shader->blocks[next.index].name);
        fprintf(out, " (%s)", entry_of(list, GTALLY_ISA_BRANCH_TYPES, next.type)->name);
    }
    putc('\n', out);
}

/* Waits for registers are left out, since the text shows those. */
static void print_instruction(const lister *list, const gtally_instruction *instruction,
                              gtally_source_location *last)
{
    FILE *out = list->out;
    fprintf(out, "  %6x", instruction->offset);
    for (uint32_t type = 0; type < list->isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]; type++) {
        if (has_column(list, type))
            fprintf(out, " %8u", instruction->live[type]);
    }
    fputs("  ", out);
    gtally_print_text(out, instruction->text);
    const char *separator = "  ; waits for ";
    for (uint32_t i = 0; i < instruction->waits_for.count; i++) {
        const gtally_link wait = instruction->waits_for.items[i];
        if (wait.type != GTALLY_DEPENDS_ON_REGISTER) {
            fprintf(out, "%s%x", separator, list->shader->instructions[wait.index].offset);
            separator = ", ";
        }
    }
    const gtally_source_location at = instruction->location;
    if (at.file && (at.file != last->file || at.line != last->line)) {
        fputs("  ; ", out);
        gtally_print_text(out, at.file);
        fprintf(out, ":%u", at.line);
        *last = at;
    }
    putc('\n', out);
}

void gtally_print_shader_listing(const gtally_survey_target *target, const gtally_shader *shader,
                                 FILE *out)
{
    const gtally_shader_profile_info *info = gtally_shader_profile_describe(target->profile);
    const lister list = {out, shader, info->target, info->isa, gtally_lists_own_code(info)};
    putc('\n', out);
    gtally_print_text(out, shader->name);
    fprintf(out, ", %s shader, on ", shader->stage);
    gtally_print_text(out, target->name);
    putc('\n', out);
    print_figures(&list);
    fputs("\n  offset", out);
    for (uint32_t type = 0; type < info->isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]; type++) {
        if (has_column(&list, type))
            fprintf(out, " %8s", entry_of(&list, GTALLY_ISA_REGISTER_TYPES, type)->name);
    }
    fputs(list.shows_live ? "  (live, in 32-bit words)\n" : "\n", out);
    gtally_source_location last = {0};
    for (const gtally_block *block = shader->blocks; block < shader->blocks + shader->block_count;
         block++) {
        print_block(&list, block);
        for (uint32_t i = 0; i < block->instruction_count; i++)
            print_instruction(&list, &shader->instructions[block->first_instruction + i], &last);
    }
    if (info->isa->representation)
        gtally_print_source_lines(info->isa, shader, out);
}
