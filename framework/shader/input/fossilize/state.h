/* Fossilize's JSON of a pipeline, turned into the state of a gtally_pipeline. For one thread at a
 * time. */
#ifndef GTALLY_SHADER_INPUT_FOSSILIZE_STATE_H
#define GTALLY_SHADER_INPUT_FOSSILIZE_STATE_H

#include "shader/input/fossilize/archive.h"

#include <vulkan/vulkan_core.h>

/* Adds what one create info says: call it for a pipeline, and then for its libraries. */
gtally_status gtally_add_fossil_state(const gtally_fossil_archive *archive, gtally_fossil_tag tag,
                                      const json_t *info, json_t *state, gtally_error *error);

/* Adds those that are on, from an application's JSON. */
void gtally_add_fossil_features(const json_t *features, json_t *state);

/* The struct of that type in the pNext chain of `info`, or NULL. */
const json_t *gtally_fossil_chained(const json_t *info, uint32_t type);

/* A pipeline's, from either place. Those past 32 bits do not decide its code. */
VkPipelineCreateFlags gtally_fossil_flags(const json_t *info);

/* An array of hashes, or NULL. */
const json_t *gtally_fossil_libraries(const json_t *info);

#endif
