/* The counters that an instruction raises or waits for, and the delays that s_delay_alu asks. */
#include "common/shader/instruction.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

enum { VECTOR, TRANSCENDENTAL, SCALAR };

static uint32_t vector_memory_counter(const amd_instruction *instruction)
{
    const amd_operation *operation = &instruction->operation;
    const amd_isa_level level = amd_this_isa.level;
    if (level > AMD_GFX9 && operation->effects & STORES)
        return COUNTER_STORE;
    if (level < AMD_GFX12)
        return COUNTER_LOAD;
    if (amd_find_in_text(instruction, "global_wb"))
        return COUNTER_STORE;
    if (operation->group == AMD_VMEM_SAMPLE || amd_find_in_text(instruction, "image_msaa_load"))
        return COUNTER_SAMPLE;
    return operation->group == AMD_VMEM_BVH ? COUNTER_BVH : COUNTER_LOAD;
}

static void read_signals(amd_instruction *instruction)
{
    const amd_operation *operation = &instruction->operation;
    gtally_decoded_instruction *decoded = &instruction->decoded;
    const bool split = amd_this_isa.level == AMD_GFX12;
    const amd_group group = operation->group;
    /* Before gfx12, invalidating a cache is not counted. */
    if (amd_is_vector_memory(group) && (split || operation->effects & (WRITES_FIRST | STORES)))
        decoded->signals = 1U << vector_memory_counter(instruction);
    if (group == AMD_LDS || group == AMD_VMEM_FLAT)
        decoded->signals |= 1U << COUNTER_LDS;
    if (group == AMD_EXPORT || group == AMD_LDS_PARAM)
        decoded->signals = 1U << COUNTER_EXPORT;
    if (group == AMD_SMEM || group == AMD_MESSAGE) {
        decoded->signals = 1U << (split ? COUNTER_SCALAR : COUNTER_LDS);
        decoded->flags |= GTALLY_INSTRUCTION_OUT_OF_ORDER;
    }
}

static void add_wait(amd_instruction *instruction, uint32_t type, uint32_t outstanding,
                     uint32_t index)
{
    if (instruction->decoded.wait_count < AMD_MAX_WAITS)
        instruction->waits[instruction->decoded.wait_count++] =
            (gtally_wait){type, outstanding, index};
}

/* "s_waitcnt vmcnt(1) lgkmcnt(0)" */
static void read_joint_wait(amd_instruction *instruction)
{
    static const struct {
        const char *text;
        uint32_t type;
    } fields[] = {{"vmcnt(", COUNTER_LOAD}, {"lgkmcnt(", COUNTER_LDS}, {"expcnt(", COUNTER_EXPORT}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(fields); i++) {
        const char *number = amd_find_in_text(instruction, fields[i].text);
        if (number)
            add_wait(instruction, fields[i].type, strtoul(number, NULL, 10), GTALLY_NONE);
    }
}

static void read_counter_waits(amd_instruction *instruction, uint32_t word)
{
    /* The count is in the word's low byte or, for the first of two counters, in the next. */
    static const struct {
        const char *start;
        uint32_t low;
        uint32_t high;
    } forms[] = {{"s_waitcnt_vmcnt ", COUNTER_LOAD, 0},
                 {"s_waitcnt_lgkmcnt ", COUNTER_LDS, 0},
                 {"s_waitcnt_expcnt ", COUNTER_EXPORT, 0},
                 {"s_waitcnt_vscnt ", COUNTER_STORE, 0},
                 {"s_wait_loadcnt ", COUNTER_LOAD, 0},
                 {"s_wait_storecnt ", COUNTER_STORE, 0},
                 {"s_wait_samplecnt ", COUNTER_SAMPLE, 0},
                 {"s_wait_bvhcnt ", COUNTER_BVH, 0},
                 {"s_wait_dscnt ", COUNTER_LDS, 0},
                 {"s_wait_kmcnt ", COUNTER_SCALAR, 0},
                 {"s_wait_expcnt ", COUNTER_EXPORT, 0},
                 {"s_wait_loadcnt_dscnt ", COUNTER_LDS, COUNTER_LOAD},
                 {"s_wait_storecnt_dscnt ", COUNTER_LDS, COUNTER_STORE}};
    const char *text = instruction->decoded.text;
    if (strncmp(text, "s_waitcnt ", strlen("s_waitcnt ")) == 0) {
        read_joint_wait(instruction);
        return;
    }
    for (size_t i = 0; i < GTALLY_COUNT_OF(forms); i++) {
        if (strncmp(text, forms[i].start, strlen(forms[i].start)) != 0)
            continue;
        add_wait(instruction, forms[i].low, word & 0x3f, GTALLY_NONE);
        if (forms[i].high)
            add_wait(instruction, forms[i].high, word >> 8 & 0x3f, GTALLY_NONE);
    }
}

/* Bits 0-3 say what the next instruction depends on, bits 4-6 how many to skip from there, and bits
 * 7-10 what that one depends on. */
static void note_delay(amd_alu_history *history, uint32_t index, uint32_t word)
{
    history->delays[(index + 1) % AMD_MAX_DELAY_SKIP][0] = word & 0xf;
    history->delays[(index + 1 + (word >> 4 & 7)) % AMD_MAX_DELAY_SKIP][1] = word >> 7 & 0xf;
}

/* Codes 1-4 count vector instructions back, and 5-7 transcendental ones. 9-11 are cycles after the
 * last scalar one. */
static void apply_delays(amd_alu_history *history, uint32_t index, amd_instruction *instruction)
{
    uint8_t *codes = history->delays[index % AMD_MAX_DELAY_SKIP];
    for (int i = 0; i < 2; i++) {
        const uint32_t code = codes[i];
        const uint32_t awaited = code >= 9   ? history->latest[SCALAR][0]
                                 : code == 8 ? 0
                                 : code >= 5 ? history->latest[TRANSCENDENTAL][code - 5]
                                 : code      ? history->latest[VECTOR][code - 1]
                                             : 0;
        if (awaited)
            add_wait(instruction, DEPENDS_ON_ALU, 0, awaited - 1);
        codes[i] = 0;
    }
}

static void remember(uint32_t *latest, uint32_t index)
{
    memmove(latest + 1, latest, (AMD_MAX_ALU_DISTANCE - 1) * sizeof *latest);
    latest[0] = index + 1;
}

static void follow_alu(amd_alu_history *history, uint32_t index, uint32_t word,
                       amd_instruction *instruction)
{
    const amd_group group = instruction->operation.group;
    apply_delays(history, index, instruction);
    if (group == AMD_WAIT && amd_find_in_text(instruction, "s_delay_alu"))
        note_delay(history, index, word);
    if (amd_is_vector_alu(group))
        remember(history->latest[VECTOR], index);
    if (group == AMD_VALU_TRANS)
        remember(history->latest[TRANSCENDENTAL], index);
    if (group == AMD_SALU)
        remember(history->latest[SCALAR], index);
}

void amd_read_waits(amd_alu_history *history, uint32_t index, uint32_t first_word,
                    amd_instruction *instruction)
{
    enum { NO_EXPORT_WAIT = 7 };
    const amd_group group = instruction->operation.group;
    read_signals(instruction);
    if (group == AMD_WAIT)
        read_counter_waits(instruction, first_word);
    if (amd_this_isa.level < AMD_GFX11)
        return;
    follow_alu(history, index, first_word, instruction);
    /* An interpolation waits for its input by itself, in bits 8-10. */
    if (group == AMD_INTERP && (first_word >> 8 & 7) != NO_EXPORT_WAIT)
        add_wait(instruction, COUNTER_EXPORT, first_word >> 8 & 7, GTALLY_NONE);
}
