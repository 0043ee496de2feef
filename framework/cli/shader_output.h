/* The formats of `gputally shader`. */
#ifndef GTALLY_CLI_SHADER_OUTPUT_H
#define GTALLY_CLI_SHADER_OUTPUT_H

#include "cli/shader_options.h"
#include "run/run.h"

typedef enum gtally_survey_failure {
    GTALLY_NOTHING_FAILED,
    GTALLY_SHADER_FAILED,
    GTALLY_TARGET_FAILED
} gtally_survey_failure;

/* `run` is where the survey's `pipelines` came from, or NULL. Returns an exit status, having said
 * what went wrong. */
int gtally_shader_output(gtally_shader_options *options, const gtally_survey *survey,
                         const gtally_pipeline *pipelines, gtally_run *run,
                         gtally_survey_failure failure);

#endif
