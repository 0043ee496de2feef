/* The options of `gputally shader`. */
#ifndef GTALLY_CLI_SHADER_OPTIONS_H
#define GTALLY_CLI_SHADER_OPTIONS_H

#include "cli/common/output.h"
#include "report/shaders/survey.h"
#include "util/arena.h"
#include "util/array.h"

typedef GTALLY_ARRAY(const char *) gtally_word_list;

/* Starts zeroed. */
typedef struct gtally_shader_options {
    gtally_word_list paths;
    gtally_word_list targets;
    gtally_arena target_names;
    gtally_word_list defines;
    gtally_word_list include_folders;
    gtally_word_list constants;
    const char *adapter;
    const char *pattern; /* of the pipelines' names */
    uint32_t top;        /* 0: all */
    gtally_pipeline_files_params files;
    bool has_file_options;
    bool listing;
    bool tables;
    uint32_t entries;
    gtally_output output;
} gtally_shader_options;

/* Exits as gtally_parse_arguments does. */
void gtally_shader_options_parse(gtally_shader_options *options, int argc, char **argv);
void gtally_shader_options_release(gtally_shader_options *options);

/* Whether a path ends in a run file's suffix. */
bool gtally_has_run_suffix(const char *path);

#endif
