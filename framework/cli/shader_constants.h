/* The specialization constants of the pipelines that `gputally shader` has chosen. */
#ifndef GTALLY_CLI_SHADER_CONSTANTS_H
#define GTALLY_CLI_SHADER_CONSTANTS_H

#include "cli/shader_options.h"

/* Gives each pipeline stages of its own, in `arena`, with the values of --constant. One that does
 * not suit a constant is that pipeline's problem. It fails if no shader has such a constant. */
gtally_status gtally_set_shader_constants(const gtally_word_list *settings,
                                          gtally_pipeline *pipelines, uint32_t count,
                                          gtally_arena *arena, gtally_error *error);

/* Tells the user of those that were left at their defaults, unless a program chose that. */
void gtally_say_default_constants(const gtally_pipeline *pipelines, uint32_t count);

/* Adds "constants" to each shader of one target's JSON. False if memory ran out. */
bool gtally_add_constants_json(json_t *target, const gtally_shader_profile *profile,
                               const gtally_pipeline *pipelines);

#endif
