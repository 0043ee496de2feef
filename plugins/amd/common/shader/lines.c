#include "common/shader/lines.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define ALLOCATED "After RA:\n"

/* Further than a scheduler moves an instruction. */
enum { REACH = 256 };

void amd_line_probes_init(amd_line_probes *probes)
{
    const char *own = secure_getenv("RADV_DEBUG");
    static const char *const options[AMD_PROBE_COUNT] = {"nirdebuginfo", "ir,asm"};
    for (int i = 0; i < AMD_PROBE_COUNT; i++) {
        snprintf(probes->settings[i], sizeof probes->settings[i], "RADV_DEBUG=%s,%s", options[i],
                 own ? own : "");
        probes->environments[i][0] = probes->settings[i];
    }
    probes->probes[AMD_PROBE_LINES] = (gtally_line_probe){
        sizeof(gtally_line_probe), probes->environments[AMD_PROBE_LINES], "ACO IR", "\t// "};
    probes->probes[AMD_PROBE_REGISTERS] = (gtally_line_probe){
        sizeof(gtally_line_probe), probes->environments[AMD_PROBE_REGISTERS], NULL, ALLOCATED};
}

/* One with no result, such as a store, goes by the values that it reads. */
static aco_instruction *find_by_operands(const aco_program *program, const aco_instruction *wanted,
                                         uint32_t *first)
{
    aco_instruction *best = NULL;
    uint32_t most = 0, seen = 0;
    for (uint32_t i = *first;
         i < program->count && program->instructions[i].block == wanted->block && seen < REACH;
         i++) {
        aco_instruction *other = &program->instructions[i];
        if (other->result.id || other->is_taken) {
            *first += i == *first;
            continue;
        }
        uint32_t shared = strcmp(other->opcode, wanted->opcode) == 0;
        for (uint32_t k = 0; shared && k < wanted->operand_count; k++)
            shared += other->operands[k].id == wanted->operands[k].id;
        if (shared > most) {
            best = other;
            most = shared;
        }
        if (most > wanted->operand_count)
            break;
        seen++;
    }
    return best;
}

/* Allocation turns v_fma into v_fmac, and s_and into s_bitset0. Should the two programs number
 * their values differently, many would have another opcode altogether, and none gets a line. */
static bool take_locations(aco_program *allocated, const aco_program *with_lines)
{
    uint32_t last_id = 0;
    for (uint32_t i = 0; i < with_lines->count; i++)
        last_id = MAX(last_id, with_lines->instructions[i].result.id);
    const aco_instruction **by_id = calloc((size_t)last_id + 1, sizeof(void *));
    if (!by_id)
        return false;
    for (uint32_t i = 0; i < with_lines->count; i++)
        by_id[with_lines->instructions[i].result.id] = &with_lines->instructions[i];
    uint32_t first = 0, differing = 0;
    for (uint32_t i = 0; i < allocated->count; i++) {
        aco_instruction *made = &allocated->instructions[i];
        if (!i || made->block != made[-1].block)
            first = aco_block_start(with_lines, made->block);
        const uint32_t id = made->result.id;
        aco_instruction *unnumbered = id ? NULL : find_by_operands(with_lines, made, &first);
        if (unnumbered)
            unnumbered->is_taken = true;
        const aco_instruction *same = !id ? unnumbered : id <= last_id ? by_id[id] : NULL;
        if (same && same->block == made->block && strncmp(same->opcode, made->opcode, 3) == 0)
            made->location = same->location;
        else
            differing += same && (*same->opcode != 's' || *made->opcode != 's');
    }
    free((void *)by_id);
    if (differing > allocated->count / 32)
        allocated->count = 0;
    return true;
}

bool amd_lines_read(amd_lines *lines, const char *listing, const char *const *texts)
{
    /* RADV prints each shader's program, and then its listing. */
    const char *printed = texts[AMD_PROBE_REGISTERS];
    const char *end = strstr(printed, listing);
    const char *start = NULL;
    for (const char *at = printed; end && (at = strstr(at, ALLOCATED)) && at < end; at++)
        start = at;
    return !start || (aco_program_read(&lines->allocated, start, end - start) &&
                      aco_program_read(&lines->with_lines, texts[AMD_PROBE_LINES],
                                       strlen(texts[AMD_PROBE_LINES])) &&
                      take_locations(&lines->allocated, &lines->with_lines));
}

void amd_lines_release(amd_lines *lines)
{
    aco_program_release(&lines->allocated);
    aco_program_release(&lines->with_lines);
}

/* All but one of the blocks at an offset are empty. */
void amd_lines_enter(amd_lines *lines, const char *labels)
{
    lines->first = lines->end = 0;
    for (; lines->allocated.count && strncmp(labels, "BB", 2) == 0;
         labels += strcspn(labels, "\n") + (strchr(labels, '\n') != NULL)) {
        const uint32_t block = strtoul(labels + 2, NULL, 10);
        const uint32_t first = aco_block_start(&lines->allocated, block);
        const uint32_t end = aco_block_start(&lines->allocated, block + 1);
        for (uint32_t i = first; i < end; i++) {
            if (lines->allocated.instructions[i].location.file &&
                end - first > lines->end - lines->first) {
                lines->first = first;
                lines->end = end;
            }
        }
    }
    lines->latest = lines->first;
}

static uint32_t number_of(const gtally_operand *operand)
{
    static const uint8_t specials[] = {
        [SPECIAL_VCC] = ACO_VCC,       [SPECIAL_VCC + 1] = ACO_VCC, [SPECIAL_EXEC] = ACO_EXEC,
        [SPECIAL_EXEC + 1] = ACO_EXEC, [SPECIAL_SCC] = ACO_SCC,     [SPECIAL_M0] = ACO_M0};
    return operand->type == REGISTER_VECTOR    ? ACO_FIRST_VGPR + operand->ordinal
           : operand->type == REGISTER_SCALAR  ? operand->ordinal
           : operand->type == REGISTER_SPECIAL ? specials[operand->ordinal]
                                               : GTALLY_NONE;
}

static bool reads(const amd_instruction *instruction, aco_value value)
{
    for (uint32_t i = 0; i < instruction->decoded.read_count; i++) {
        const uint32_t first = number_of(&instruction->reads[i]);
        if (first < value.first + value.count && value.first < first + instruction->reads[i].count)
            return true;
    }
    return false;
}

/* ACO and LLVM name many instructions differently, but few in their first letters. */
static bool has_like_opcode(const char *text, const char *opcode)
{
    if (*text != *opcode)
        return false;
    const bool is_alu = text[1] == '_';
    return !is_alu ||
           strncmp(text + (strncmp(text, "v_dual_", 7) == 0 ? 7 : 2), opcode + 2, 3) == 0;
}

static bool became(const aco_instruction *candidate, const amd_instruction *instruction)
{
    const gtally_decoded_instruction *decoded = &instruction->decoded;
    if (candidate->is_taken || !has_like_opcode(decoded->text, candidate->opcode))
        return false;
    const bool writes_same =
        decoded->write_count
            ? candidate->result.count && candidate->result.first == number_of(instruction->writes)
            : !candidate->result.count;
    if (!writes_same && strncmp(decoded->text, "v_cmpx", 6) != 0)
        return false;
    for (uint32_t i = 0; i < candidate->operand_count; i++) {
        const aco_value operand = candidate->operands[i];
        if ((operand.first < ACO_VCC || operand.first >= ACO_FIRST_VGPR) && operand.count &&
            !reads(instruction, operand))
            return false;
    }
    /* A copy that allocation added is not the move of a constant. */
    return candidate->operand_count || decoded->read_count == 0 ||
           instruction->reads->type == REGISTER_SPECIAL;
}

static gtally_source_location take(amd_lines *lines, const amd_instruction *instruction)
{
    aco_instruction *all = lines->allocated.instructions;
    const uint32_t first = lines->latest - MIN(lines->latest - lines->first, REACH / 4);
    for (uint32_t i = first; i < lines->end && i < lines->latest + REACH; i++) {
        if (!became(&all[i], instruction))
            continue;
        /* Writes to a register keep their order, so earlier ones were optimized away. */
        for (uint32_t k = first; k < i; k++)
            all[k].is_taken |=
                all[i].result.first >= ACO_FIRST_VGPR && all[k].result.first == all[i].result.first;
        all[i].is_taken = true;
        lines->latest = i;
        return all[i].location;
    }
    return (gtally_source_location){0};
}

static gtally_source_location take_part(amd_lines *lines, const amd_instruction_set *set,
                                        uint32_t wave_size, const char *text, const char *end)
{
    amd_instruction part;
    part.decoded = (gtally_decoded_instruction){.text = text, .text_length = end - text};
    amd_read_operands(set, wave_size, &part);
    return take(lines, &part);
}

/* A dual-issue pair has the line of its first half that has one. */
gtally_source_location amd_lines_locate(amd_lines *lines, const amd_instruction_set *set,
                                        uint32_t wave_size, const amd_instruction *instruction)
{
    static const char divider[] = " :: ";
    if (lines->first == lines->end)
        return (gtally_source_location){0};
    const char *second = amd_find_in_text(instruction, divider);
    if (!second)
        return take(lines, instruction);
    const char *text = instruction->decoded.text;
    const gtally_source_location location =
        take_part(lines, set, wave_size, text, second - strlen(divider));
    const gtally_source_location other =
        take_part(lines, set, wave_size, second, text + instruction->decoded.text_length);
    return location.file ? location : other;
}
