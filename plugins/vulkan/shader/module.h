/* A SPIR-V module as SPIRV-Tools parses and prints it: what each id is, and the functions' code. */
#ifndef GTALLY_VULKAN_SHADER_MODULE_H
#define GTALLY_VULKAN_SHADER_MODULE_H

#include <gputally/abi/shader.h>
#include <stdbool.h>

/* Newer than Debian 12's headers. */
enum { OP_UNTYPED_VARIABLE = 4418, OP_EXT_INST_WITH_FORWARD_REFS = 4433 };

typedef enum id_kind {
    ID_OTHER,
    ID_VALUE,    /* made within a function */
    ID_VARIABLE, /* of a function */
    ID_LABEL,
    ID_FUNCTION
} id_kind;

typedef struct spirv_id {
    id_kind kind;
    uint32_t words;    /* of a type, value or variable */
    uint32_t pointee;  /* of a pointer type: the words that it points to */
    uint32_t variable; /* the function's variable that it is, or points into; or 0 */
    uint32_t number;   /* a constant's low word; a function's first line */
    const char *text;  /* of a string, a debug source's file, or a function's name */
    bool is_debug_set;
    bool seen; /* a function that the entry point reaches; a variable that has been stored to */
} spirv_id;

/* An instruction, from the first OpFunction on. */
typedef struct spirv_line {
    const uint32_t *words;
    uint16_t opcode;
    uint16_t word_count;
    bool is_debug;     /* it says where code came from, and is none itself */
    bool has_stand_in; /* it is newer than SPIRV-Tools, and `text` is that of another */
    uint32_t result;
    uint32_t first_id; /* among the module's `operands`: the ids that it uses, without its type */
    uint32_t id_count;
    uint32_t text_length;
    const char *text;
    gtally_source_location location;
} spirv_line;

typedef struct spirv_module {
    spirv_id *ids;
    uint32_t id_bound;
    spirv_line *lines;
    uint32_t line_count;
    uint32_t *operands;
    uint32_t operand_count;
    uint32_t entry; /* the function */
    struct spv_text_t *text;
} spirv_module;

/* Hands the source files to `sink`. Release the module even if this fails. */
gtally_status spirv_module_read(spirv_module *module, const gtally_shader_code *code,
                                gtally_listing_sink *sink, gtally_error *error);
void spirv_module_release(spirv_module *module);

/* An id past the bound is the unused id 0. */
static inline spirv_id *spirv_id_at(const spirv_module *module, uint32_t id)
{
    return &module->ids[id < module->id_bound ? id : 0];
}

#endif
