/* Source lines for RADV's machine code.
 *
 * RADV keeps lines only with RADV_DEBUG=nirdebuginfo, as pseudo-instructions that get in the way of
 * its schedulers, so that is other code. But its values have the same numbers as in the usual code,
 * whose registers RADV_DEBUG=ir shows. So an instruction is found there by its registers, and in
 * the other by its value. One that is not found, such as a copy or a wait, has no line. */
#ifndef GTALLY_AMD_SHADER_LINES_H
#define GTALLY_AMD_SHADER_LINES_H

#include "common/shader/aco_program.h"
#include "common/shader/instruction.h"

#include <gputally/abi/shader_lines.h>

enum { AMD_PROBE_LINES, AMD_PROBE_REGISTERS, AMD_PROBE_COUNT };

typedef struct amd_line_probes {
    gtally_line_probe probes[AMD_PROBE_COUNT];
    const char *environments[AMD_PROBE_COUNT][2];
    char settings[AMD_PROBE_COUNT][1024];
} amd_line_probes;

void amd_line_probes_init(amd_line_probes *probes);

/* Zeroed, it knows no lines. */
typedef struct amd_lines {
    aco_program with_lines;
    aco_program allocated;
    uint32_t first, end; /* of `allocated`: the blocks at the present label */
    uint32_t latest;
} amd_lines;

/* `texts` has one for each probe. False when memory runs out; release it even then. */
bool amd_lines_read(amd_lines *lines, const char *listing, const char *const *texts);
void amd_lines_release(amd_lines *lines);

/* For each run of the listing's labels, and then for each of its instructions in turn. */
void amd_lines_enter(amd_lines *lines, const char *labels);
gtally_source_location amd_lines_locate(amd_lines *lines, const amd_instruction_set *set,
                                        uint32_t wave_size, const amd_instruction *instruction);

#endif
