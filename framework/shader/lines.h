/* The host's part of <gputally/abi/shader_lines.h>. */
#ifndef GTALLY_SHADER_LINES_H
#define GTALLY_SHADER_LINES_H

#include "shader/profile.h"

/* What the probes gave for one pipeline. Starts zeroed. */
typedef struct gtally_probe_replies {
    gtally_compiler_message replies[GTALLY_MAX_LINE_PROBES];
    uint32_t count; /* 0 unless all have answered */
} gtally_probe_replies;

/* Does nothing unless lines are wanted, and both the modules and the driver have them. `request`
 * and `reply` are those of the listed code. A probe that fails costs only the lines. */
void gtally_probe_lines(const gtally_shader_profile *profile, gtally_shader_job *job,
                        gtally_compiler_message *request, const gtally_compiler_message *reply,
                        gtally_probe_replies *probes);
void gtally_probe_replies_release(gtally_probe_replies *probes);

/* The plugin's decoding of an executable, with the texts of its stages' sources. */
gtally_status gtally_decode_with_lines(const gtally_shader_profile *profile,
                                       const gtally_pipeline *pipeline,
                                       const gtally_probe_replies *probes, uint32_t executable,
                                       const gtally_shader_code *code, gtally_listing_sink *sink,
                                       gtally_shader_usage *usage, gtally_error *error);

#endif
