#include "isa.h"

#include <gputally/abi/helpers.h>
#include <pthread.h>
#include <string.h>

static const struct {
    const char *name;
    const char *class;
    uint16_t opcode;
} opcodes[] = {
#include "opcodes.inc"
};

/* The grammar's classes that occur within functions. The first takes the rest. */
static const struct {
    const char *class;
    gtally_isa_entry entry;
} classes[] = {
#define CLASS(class, word, text) \
    { \
        class, \
        { \
            .name = (word), .description = (text) \
        } \
    }
    CLASS("", "other", "Extensions' own instructions, and those that declare things"),
    CLASS("Arithmetic", "arithmetic", "Integer, float, vector and matrix arithmetic"),
    CLASS("Extension", "library", "Calls of an extended instruction set, such as GLSL's sin"),
    CLASS("Bit", "bit", "Shifts and operations on bits"),
    CLASS("Relational_and_Logical", "logic", "Comparisons, Boolean operations and selection"),
    CLASS("Conversion", "conversion", "Changes of type"),
    CLASS("Composite", "composite",
          "Building vectors, matrices and structs, and taking them apart"),
    CLASS("Memory", "memory", "Variables, addresses, loads and stores"),
    CLASS("Image", "image", "Sampling, reading, writing and querying images"),
    CLASS("Derivative", "derivative", "Differences between neighbouring fragments"),
    CLASS("Atomic", "atomic", "Atomic operations on memory"),
    CLASS("Barrier", "barrier", "Barriers for control and memory"),
    CLASS("Non-Uniform", "subgroup", "Operations across a subgroup"),
    CLASS("Group", "group", "Operations across a group, from older extensions"),
    CLASS("Primitive", "primitive", "Emitting vertices and primitives"),
    CLASS("Control-Flow", "flow", "Branches, returns, merges and phis"),
    CLASS("Function", "call", "Calls of the shader's own functions"),
#undef CLASS
};

static const gtally_isa_entry register_types[] = {
    [REGISTER_VALUE] = {.name = "value",
                        .description = "The result of an instruction",
                        .prefix = "%",
                        .resource = GTALLY_RESOURCE_VECTOR_REGISTERS},
    [REGISTER_VARIABLE] = {.name = "variable",
                           .description =
                               "A function's variable, which compilers keep in registers",
                           .prefix = "%",
                           .resource = GTALLY_RESOURCE_VECTOR_REGISTERS},
};

static const gtally_isa_entry branch_types[] = {
    [BRANCH_JUMP] = {.name = "jump"},       [BRANCH_TRUE] = {.name = "if true"},
    [BRANCH_FALSE] = {.name = "if false"},  [BRANCH_CASE] = {.name = "case"},
    [BRANCH_DEFAULT] = {.name = "default"},
};

static const gtally_isa_entry dependency_types[] = {
    {.name = "register", .description = "It reads what the other instruction wrote"}};

static gtally_isa_entry categories[GTALLY_COUNT_OF(classes)];
static gtally_isa_entry types[GTALLY_COUNT_OF(opcodes) + 1] = {
    [TYPE_UNKNOWN] = {.name = "unknown"}};
static uint16_t types_by_opcode[UINT16_MAX + 1];

static gtally_isa isa = {
    .struct_size = sizeof isa,
    .name = "SPIR-V",
    .url = "https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html",
    .entries = {categories, types, register_types, branch_types, dependency_types},
    .entry_counts = {GTALLY_COUNT_OF(categories), 1, GTALLY_COUNT_OF(register_types),
                     GTALLY_COUNT_OF(branch_types), GTALLY_COUNT_OF(dependency_types)}};

static void fill_tables(void)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(classes); i++)
        categories[i] = classes[i].entry;
    for (size_t i = 0; i < GTALLY_COUNT_OF(opcodes); i++) {
        /* Later rows with an opcode are other names for it. */
        if (types_by_opcode[opcodes[i].opcode])
            continue;
        uint32_t category = GTALLY_COUNT_OF(classes) - 1;
        while (category && strcmp(classes[category].class, opcodes[i].class) != 0)
            category--;
        const uint32_t type = isa.entry_counts[GTALLY_ISA_INSTRUCTION_TYPES]++;
        types[type] = (gtally_isa_entry){.name = opcodes[i].name, .category = category};
        types_by_opcode[opcodes[i].opcode] = type;
    }
}

const gtally_isa *spirv_isa(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    return &isa;
}

uint32_t spirv_instruction_type(uint16_t opcode)
{
    return types_by_opcode[opcode];
}
