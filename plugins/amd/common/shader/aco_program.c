/* Its lines are "BB3"; with RADV_DEBUG=nirdebuginfo, "// 0x2a4 a.comp:8:0" for what follows; and
 * instructions, as "v1: %16:v[1] = v_mul_f32 2.0, %13:v[3]", whose registers come with allocation.
 */
#include "common/shader/aco_program.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

/* After its '%'. */
static aco_value read_value(char *text)
{
    static const struct {
        char name[5];
        uint16_t number;
    } specials[] = {{"vcc", ACO_VCC}, {"m0", ACO_M0}, {"exec", ACO_EXEC}, {"scc", ACO_SCC}};
    aco_value value = {.id = strtoul(text, &text, 10)};
    if (*text++ != ':' || !*text)
        return value;
    for (size_t i = 0; i < GTALLY_COUNT_OF(specials); i++) {
        if (strncmp(text, specials[i].name, strlen(specials[i].name)) == 0)
            return (aco_value){value.id, specials[i].number, 1};
    }
    if (text[1] != '[')
        return value;
    const uint32_t base = *text == 'v' ? ACO_FIRST_VGPR : 0;
    const uint32_t first = strtoul(text + 2, &text, 10);
    const uint32_t last = *text == '-' ? strtoul(text + 1, NULL, 10) : first;
    return (aco_value){value.id, base + first, last - first + 1};
}

/* A file's name may hold any character, so this reads from the right. */
static gtally_source_location read_location(char *text)
{
    uint32_t numbers[2];
    for (int i = 0; i < 2; i++) {
        char *colon = strrchr(text, ':');
        if (!colon)
            return (gtally_source_location){0};
        numbers[i] = strtoul(colon + 1, NULL, 10);
        *colon = '\0';
    }
    const char *blank = strncmp(text, "0x", 2) == 0 ? strchr(text, ' ') : NULL;
    return blank && numbers[1] ? (gtally_source_location){blank + 1, numbers[1], numbers[0]}
                               : (gtally_source_location){0};
}

/* To leave out helper lanes, it ends in two masks that instructions around it will read. */
static uint32_t hidden_operands(const char *text, uint32_t kept)
{
    if (!strstr(text, " disable_wqm"))
        return 0;
    uint32_t all = 0;
    for (; (text = strchr(text, '%')); text++)
        all++;
    return all >= 2 && kept + 2 > all ? kept + 2 - all : 0;
}

static void read_instruction(char *line, aco_instruction *made)
{
    char *equals = strstr(line, " = ");
    char *result = equals ? memchr(line, '%', equals - line) : NULL;
    if (result)
        made->result = read_value(result + 1);
    char *opcode = equals ? equals + 3 : line;
    for (char *at = opcode; made->operand_count < ACO_KEPT_OPERANDS && (at = strchr(at, '%'));)
        made->operands[made->operand_count++] = read_value(++at);
    made->operand_count -= hidden_operands(opcode, made->operand_count);
    *strchrnul(opcode, ' ') = '\0';
    made->opcode = opcode + (strncmp(opcode, "p_v_", 4) == 0 ? 2 : 0);
}

bool aco_program_read(aco_program *program, const char *text, size_t length)
{
    *program = (aco_program){.text = strndup(text, length)};
    size_t most = 1;
    for (const char *at = program->text; at && (at = strchr(at, '\n')); at++)
        most++;
    program->instructions = calloc(most, sizeof *program->instructions);
    if (!program->text || !program->instructions)
        return false;
    aco_instruction start = {0};
    for (char *rest = program->text, *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "BB", 2) == 0) {
            const uint32_t block = strtoul(line + 2, NULL, 10);
            /* The machine code follows, with labels of its own. */
            if (block < start.block || strchr(line, ':'))
                break;
            start = (aco_instruction){.block = block};
        } else if (strncmp(line, "\t// ", 4) == 0) {
            start.location = read_location(line + 4);
        } else if (*line == '\t') {
            aco_instruction *made = &program->instructions[program->count];
            *made = start;
            read_instruction(line + 1, made);
            program->count += strncmp(made->opcode, "p_", 2) != 0;
            if (strcmp(made->opcode, "p_logical_end") == 0)
                start.location = (gtally_source_location){0};
        }
    }
    return true;
}

void aco_program_release(aco_program *program)
{
    free(program->text);
    free(program->instructions);
}

uint32_t aco_block_start(const aco_program *program, uint32_t block)
{
    uint32_t low = 0;
    for (uint32_t high = program->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (program->instructions[middle].block < block)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
