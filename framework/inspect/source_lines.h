/* A profiled shader's executions by line of source, where the layer counted them by block. */
#ifndef GTALLY_INSPECT_SOURCE_LINES_H
#define GTALLY_INSPECT_SOURCE_LINES_H

#include "inspect/block_profile.h"

typedef struct gtally_profiled_line {
    gtally_source_location location; /* zeroed for the instructions that have none */
    const char *text;                /* NULL unless the shader holds its source */
    uint64_t executions;             /* of its busiest instruction */
    uint64_t executed_instructions;
} gtally_profiled_line;

/* `line` lasts only for the call. */
typedef void (*gtally_profiled_line_visitor)(void *user_data, const gtally_profiled_line *line);

/* Each line that has code, by file and number. The shader must have been joined to its listing. */
gtally_status gtally_visit_source_lines(const gtally_profiled_shader *shader,
                                        gtally_profiled_line_visitor visit, void *user_data,
                                        gtally_error *error);

static inline bool gtally_instruction_runs(const gtally_instruction *instruction)
{
    return !(instruction->flags & GTALLY_INSTRUCTION_PADDING);
}

#endif
