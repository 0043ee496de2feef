/* The functions that an entry point reaches, as blocks and instructions. */
#include "isa.h"
#include "lister.h"
#include "module.h"

#include <gputally/abi/helpers.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* An instruction has fewer than 2^16 operands, and a pointer among them names two registers. */
enum { MAX_OPERANDS = 2 << 16 };

typedef struct listing_state {
    const spirv_module *module;
    const gtally_shader_code *code;
    gtally_listing_sink *sink;
    gtally_operand *reads;
    gtally_operand *writes;
    gtally_decoded_instruction made;
    uint32_t *functions; /* those found so far, each once */
    uint32_t function_count;
    uint32_t code_bytes;
} listing_state;

static gtally_operand operand_of(const listing_state *list, uint32_t id, uint32_t from_block)
{
    const spirv_id *known = spirv_id_at(list->module, id);
    return (gtally_operand){known->kind == ID_VARIABLE ? REGISTER_VARIABLE : REGISTER_VALUE, id, 1,
                            known->words, from_block};
}

static void note_read(listing_state *list, uint32_t id, uint32_t from_block)
{
    list->reads[list->made.read_count++] = operand_of(list, id, from_block);
}

static void note_write(listing_state *list, uint32_t id)
{
    list->writes[list->made.write_count++] = operand_of(list, id, GTALLY_NONE);
}

static void use_variable(listing_state *list, const spirv_line *line, uint32_t position,
                         uint32_t pointer)
{
    const uint32_t id = spirv_id_at(list->module, pointer)->variable;
    spirv_id *variable = spirv_id_at(list->module, id);
    const bool copies = line->opcode == SpvOpStore || line->opcode == SpvOpCopyMemory;
    const bool stores = copies && position == 0;
    /* A store to a part keeps the rest, if there is any yet. So may a call. */
    const bool changes = stores || (!copies && line->opcode != SpvOpLoad);
    if (!changes || (variable->seen && !(stores && pointer == id)))
        note_read(list, id, GTALLY_NONE);
    if (changes) {
        note_write(list, id);
        variable->seen = true;
    }
}

static void find_operands(listing_state *list, const spirv_line *line)
{
    const spirv_module *module = list->module;
    const uint32_t *ids = module->operands + line->first_id;
    const spirv_id *result = spirv_id_at(module, line->result);
    for (uint32_t i = 0; i < line->id_count; i++) {
        spirv_id *used = spirv_id_at(module, ids[i]);
        const bool phi = line->opcode == SpvOpPhi && i + 1 < line->id_count;
        if (used->kind == ID_VALUE)
            note_read(list, ids[i], phi ? ids[i + 1] : GTALLY_NONE);
        if (used->variable && !result->variable)
            use_variable(list, line, i, ids[i]);
        if (used->kind == ID_FUNCTION && !used->seen) {
            used->seen = true;
            list->functions[list->function_count++] = ids[i];
        }
    }
    if (result->kind == ID_VALUE || result->kind == ID_VARIABLE)
        note_write(list, line->result);
}

static void list_branches(const listing_state *list, const spirv_line *line)
{
    const uint32_t *ids = list->module->operands + line->first_id;
    gtally_listing_sink *sink = list->sink;
    if (line->opcode == SpvOpBranch) {
        sink->branch(sink, ids[0], BRANCH_JUMP);
    } else if (line->opcode == SpvOpBranchConditional) {
        sink->branch(sink, ids[1], BRANCH_TRUE);
        sink->branch(sink, ids[2], BRANCH_FALSE);
    } else {
        for (uint32_t i = 1; i < line->id_count; i++)
            sink->branch(sink, ids[i], i == 1 ? BRANCH_DEFAULT : BRANCH_CASE);
    }
}

static uint32_t flags_of(uint16_t opcode)
{
    switch (opcode) {
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return GTALLY_INSTRUCTION_BRANCH;
    case SpvOpVariable:
    case OP_UNTYPED_VARIABLE:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
        return GTALLY_INSTRUCTION_PADDING;
    default:
        return spirv_instruction_type(opcode) == TYPE_UNKNOWN ? GTALLY_INSTRUCTION_UNKNOWN : 0;
    }
}

/* "%name = Op..." */
static uint32_t result_name_length(const spirv_line *line)
{
    return strcspn(line->text, " \n");
}

/* By its name or else its opcode, with its other words as numbers. Gives the length. */
static uint32_t spell_newer(const spirv_line *line, char *text, size_t bytes)
{
    const uint32_t type = spirv_instruction_type(line->opcode);
    size_t length = 0;
    if (line->result)
        length = (size_t)snprintf(text, bytes / 2,
                                  "%.*s = ", (int)MIN(result_name_length(line), 64), line->text);
    if (type == TYPE_UNKNOWN)
        length += (size_t)snprintf(text + length, bytes - length, "OpUnknown(%u)", line->opcode);
    else
        length += (size_t)snprintf(text + length, bytes - length, "%s",
                                   spirv_isa()->entries[GTALLY_ISA_INSTRUCTION_TYPES][type].name);
    for (uint32_t i = 1; i < line->word_count && length < bytes; i++) {
        if (i != 2 || !line->result)
            length += (size_t)snprintf(text + length, bytes - length, " !%u", line->words[i]);
    }
    return (uint32_t)MIN(length, bytes - 1);
}

static void list_instruction(listing_state *list, const spirv_line *line)
{
    gtally_listing_sink *sink = list->sink;
    char newer[512];
    list->made = (gtally_decoded_instruction){.struct_size = sizeof list->made,
                                              .flags = flags_of(line->opcode),
                                              .type = spirv_instruction_type(line->opcode),
                                              .offset = (line->words - list->code->spirv) *
                                                        sizeof *line->words,
                                              .size = line->word_count * sizeof *line->words,
                                              .text = line->text,
                                              .text_length = line->text_length,
                                              .reads = list->reads,
                                              .writes = list->writes,
                                              .location = line->location};
    if (line->has_stand_in) {
        list->made.text = newer;
        list->made.text_length = spell_newer(line, newer, sizeof newer);
    }
    find_operands(list, line);
    sink->instruction(sink, &list->made);
    list->code_bytes += list->made.size;
    const gtally_operand *last = list->writes + list->made.write_count;
    if (list->made.write_count && last[-1].ordinal == line->result)
        sink->name_register(sink, last[-1].type, line->result, line->text,
                            result_name_length(line));
    if ((list->made.flags & GTALLY_INSTRUCTION_BRANCH) && !line->has_stand_in)
        list_branches(list, line);
}

static void list_function(listing_state *list, uint32_t id)
{
    const spirv_module *module = list->module;
    const spirv_id *function = spirv_id_at(module, id);
    const spirv_line *line = &module->lines[function->number];
    char function_name[128];
    snprintf(function_name, sizeof function_name, "%.*s", (int)result_name_length(line),
             line->text);
    bool started = false;
    for (; line < module->lines + module->line_count && line->opcode != SpvOpFunctionEnd; line++) {
        if (line->opcode == SpvOpLabel) {
            char name[64];
            snprintf(name, sizeof name, "%.*s", (int)result_name_length(line), line->text);
            list->sink->block(list->sink, line->result, name, started ? NULL : function_name);
            started = true;
        } else if (started && !line->is_debug) {
            list_instruction(list, line);
        }
    }
}

static gtally_status list_module(const gtally_shader_code *code, gtally_listing_sink *sink,
                                 gtally_shader_usage *usage, gtally_error *error)
{
    spirv_module module;
    spirv_isa();
    gtally_status status = spirv_module_read(&module, code, sink, error);
    listing_state list = {.module = &module,
                          .code = code,
                          .sink = sink,
                          .reads = malloc(MAX_OPERANDS * sizeof *list.reads),
                          .writes = malloc(MAX_OPERANDS * sizeof *list.writes),
                          .functions = malloc((module.line_count + 1) * sizeof *list.functions)};
    if (status == GTALLY_OK && (!list.reads || !list.writes || !list.functions))
        status = GTALLY_FAIL_MEMORY(error);
    else if (status == GTALLY_OK) {
        list.functions[list.function_count++] = module.entry;
        spirv_id_at(&module, module.entry)->seen = true;
        for (uint32_t i = 0; i < list.function_count; i++)
            list_function(&list, list.functions[i]);
        if (usage->code_bytes == GTALLY_NONE)
            usage->code_bytes = list.code_bytes;
    }
    free(list.reads);
    free(list.writes);
    free(list.functions);
    spirv_module_release(&module);
    return status;
}

const spirv_lister gtally_spirv_lister = {spirv_isa, list_module};
