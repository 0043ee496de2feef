/* The generation's instructions as the host's tables, and what each does that its text leaves out.
 */
#ifndef GTALLY_AMD_SHADER_INSTRUCTION_SET_H
#define GTALLY_AMD_SHADER_INSTRUCTION_SET_H

#include "common/shader/isa.h"

#include <gputally/abi/shader.h>
#include <stdbool.h>
#include <stddef.h>

enum { REGISTER_VECTOR, REGISTER_SCALAR, REGISTER_SPECIAL, REGISTER_TRAP };
enum { SPECIAL_VCC, SPECIAL_EXEC = 2, SPECIAL_SCC = 4, SPECIAL_M0 };
enum { BRANCH_NEXT, BRANCH_JUMP, BRANCH_ON_SCC, BRANCH_ON_VCC, BRANCH_ON_EXEC, BRANCH_INDIRECT };

/* The dependency types. Each generation has the first few. */
enum {
    COUNTER_LOAD = 1, /* vm, before gfx12 */
    COUNTER_LDS,      /* lgkm */
    COUNTER_EXPORT,
    COUNTER_STORE, /* vs */
    DEPENDS_ON_ALU,
    COUNTER_SCALAR,
    COUNTER_SAMPLE,
    COUNTER_BVH
};

enum {
    WRITES_FIRST = 1 << 0, /* operand; all others are read */
    WRITES_SECOND = 1 << 1,
    NO_RESULT = 1 << 2,    /* though others of its group have one */
    READS_RESULT = 1 << 3, /* or keeps a part of it */
    READS_SCC = 1 << 4,
    WRITES_SCC = 1 << 5,
    READS_EXEC = 1 << 6,
    WRITES_EXEC = 1 << 7,
    READS_VCC = 1 << 8,
    READS_M0 = 1 << 9,
    STORES = 1 << 10,
    IS_ATOMIC = 1 << 11,
    JUMPS = 1 << 12, /* its word holds the distance */
    ENDS_PATH = 1 << 13
};

typedef struct amd_instruction_set {
    gtally_isa isa;
    /* A row of the table each, and then one for the unknown instructions of each group. */
    gtally_isa_entry *types;
    uint32_t *effects;
} amd_instruction_set;

/* False when memory runs out. Release it even then. */
bool amd_instruction_set_init(amd_instruction_set *set);
void amd_instruction_set_release(amd_instruction_set *set);

typedef struct amd_operation {
    uint32_t type;
    amd_group group;
    uint32_t effects;
    bool unknown; /* the rest is then guessed from its name */
} amd_operation;

/* `mnemonic` may have an encoding's suffix, and ends after `length` bytes. */
amd_operation amd_operation_named(const amd_instruction_set *set, const char *mnemonic,
                                  size_t length);

static inline bool amd_is_vector_alu(amd_group group)
{
    return group <= AMD_INTERP;
}

static inline bool amd_is_vector_memory(amd_group group)
{
    return group >= AMD_VMEM_BUFFER && group <= AMD_VMEM_BVH;
}

#endif
