/* A program in ACO's intermediate form, as RADV prints it. */
#ifndef GTALLY_AMD_SHADER_ACO_PROGRAM_H
#define GTALLY_AMD_SHADER_ACO_PROGRAM_H

#include <gputally/abi/shader.h>
#include <stdbool.h>

/* Registers have the numbers of the instructions' encoding. */
enum { ACO_VCC = 106, ACO_M0 = 124, ACO_EXEC = 126, ACO_SCC = 253, ACO_FIRST_VGPR = 256 };
enum { ACO_KEPT_OPERANDS = 8 };

typedef struct aco_value {
    uint32_t id;    /* 0 for a register that holds no value of the program's */
    uint16_t first; /* its registers, once they are allocated */
    uint16_t count;
} aco_value;

/* One that becomes a machine instruction. */
typedef struct aco_instruction {
    const char *opcode;
    uint32_t block;
    aco_value result; /* the first; all zeros if it has none */
    aco_value operands[ACO_KEPT_OPERANDS];
    uint32_t operand_count; /* without constants */
    bool is_taken;          /* for the caller */
    gtally_source_location location;
} aco_instruction;

typedef struct aco_program {
    char *text;
    aco_instruction *instructions; /* by rising block */
    uint32_t count;
} aco_program;

/* False when memory runs out. Release it even then. */
bool aco_program_read(aco_program *program, const char *text, size_t length);
void aco_program_release(aco_program *program);

/* The index of the first instruction of that block, or of a later one. */
uint32_t aco_block_start(const aco_program *program, uint32_t block);

#endif
