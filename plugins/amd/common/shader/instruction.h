/* One line of RADV's listing, on its way to the host. */
#ifndef GTALLY_AMD_SHADER_INSTRUCTION_H
#define GTALLY_AMD_SHADER_INSTRUCTION_H

#include "common/shader/instruction_set.h"

enum {
    AMD_MAX_OPERANDS = 32,
    AMD_MAX_WAITS = 12,
    AMD_MAX_ALU_DISTANCE = 4,
    AMD_MAX_DELAY_SKIP = 8
};

typedef struct amd_instruction {
    amd_operation operation;
    gtally_decoded_instruction decoded;
    gtally_operand reads[AMD_MAX_OPERANDS];
    gtally_operand writes[AMD_MAX_OPERANDS];
    gtally_wait waits[AMD_MAX_WAITS];
} amd_instruction;

/* Fills in `operation` and the operands from `decoded.text`. */
void amd_read_operands(const amd_instruction_set *set, uint32_t wave_size,
                       amd_instruction *instruction);

/* What s_delay_alu refers to. Zero it where paths join. */
typedef struct amd_alu_history {
    /* Instructions' indices plus 1, the latest first: vector, transcendental and scalar ones. */
    uint32_t latest[3][AMD_MAX_ALU_DISTANCE];
    /* The hint's codes for the instructions to come, by their index modulo the length. */
    uint8_t delays[AMD_MAX_DELAY_SKIP][2];
} amd_alu_history;

/* Then, what it signals and waits for. `index` is its place in the listing. */
void amd_read_waits(amd_alu_history *history, uint32_t index, uint32_t first_word,
                    amd_instruction *instruction);

/* Where `part` ends in the instruction's text, or NULL. */
const char *amd_find_in_text(const amd_instruction *instruction, const char *part);

#endif
