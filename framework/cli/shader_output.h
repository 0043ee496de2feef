/* The formats of `gputally shader`. */
#ifndef GTALLY_CLI_SHADER_OUTPUT_H
#define GTALLY_CLI_SHADER_OUTPUT_H

#include "cli/shader_options.h"
#include "run/run.h"

/* `run` is where the pipelines came from, or NULL. `failed` says that a shader or a target did.
 * Returns an exit status, having said what went wrong. */
int gtally_shader_output(gtally_shader_options *options, const gtally_survey *survey,
                         gtally_run *run, bool failed);

#endif
