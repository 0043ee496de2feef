/* A stage's specialization constants: which it has, and setting them from text. It takes any words.
 * Any thread. */
#ifndef GTALLY_SHADER_CONSTANTS_H
#define GTALLY_SHADER_CONSTANTS_H

#include "util/arena.h"

#include <gputally/pipeline.h>

typedef struct gtally_stage_constant {
    gtally_specialization value; /* as the stage has it */
    const char *name; /* "" if the module has none; local_size_x for a workgroup's width */
    enum {
        GTALLY_CONSTANT_BOOL,
        GTALLY_CONSTANT_UINT,
        GTALLY_CONSTANT_INT,
        GTALLY_CONSTANT_FLOAT
    } type;
    bool is_default;
} gtally_stage_constant;

/* Gives how many there are. They go into `arena`, which also tells if memory ran out. */
uint32_t gtally_list_constants(const gtally_pipeline_stage *stage, gtally_arena *arena,
                               gtally_stage_constant **constants);

/* As users write it, in `arena`. A float of under 32 bits is given by those, as 0x3c00. */
const char *gtally_constant_text(const gtally_stage_constant *constant, gtally_arena *arena);

/* Gives the stage each of `settings`, "NAME=VALUE" or "ID=VALUE", for which it has a constant, and
 * marks those in `is_used`. The last for a constant counts. */
gtally_status gtally_specialize(gtally_pipeline_stage *stage, const char *const *settings,
                                size_t count, bool *is_used, gtally_arena *arena,
                                gtally_error *error);

#endif
