/* Shader profiling of RADV's machine code: its state for one chip, and the two steps that follow
 * compiling. */
#ifndef GTALLY_AMD_SHADER_BACKEND_H
#define GTALLY_AMD_SHADER_BACKEND_H

#include "common/device.h"
#include "common/shader/compilers.h"
#include "common/shader/instruction_set.h"
#include "common/shader/lines.h"

struct gtally_shader_backend {
    gtally_shader_target target;
    amd_instruction_set set;
    amd_compilers compilers;
    amd_line_probes probes;
    uint32_t vgprs_per_simd; /* of 32 lanes each; 0: unknown */
    char remedy[400];
};

/* `probed` has a text for each probe of lines, or is NULL. */
gtally_status amd_shader_decode(const gtally_shader_backend *backend,
                                const gtally_shader_code *code, const char *const *probed,
                                gtally_listing_sink *sink, gtally_shader_usage *usage,
                                gtally_error *error);

gtally_status amd_shader_occupancy(const gtally_shader_backend *backend,
                                   const gtally_shader_usage *usage, gtally_wave_limits *limits,
                                   gtally_error *error);

#endif
