/* SPIRV-Tools refuses a whole module for one instruction that is newer than itself. This makes a
 * copy that it accepts, with as many instructions, in which others stand in for those. */
#ifndef GTALLY_VULKAN_SHADER_STAND_INS_H
#define GTALLY_VULKAN_SHADER_STAND_INS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many instructions SPIRV-Tools takes before it refuses one; SIZE_MAX if it takes all. */
typedef size_t (*spirv_trial)(const uint32_t *words, size_t word_count);

/* A stand-in is an OpUndef with the same type and result, or else an OpNop. The caller frees the
 * copy, which is NULL if the module is damaged, or memory ran out. */
uint32_t *spirv_copy_for_tools(const uint32_t *words, size_t *word_count, spirv_trial try_parsing);

#endif
