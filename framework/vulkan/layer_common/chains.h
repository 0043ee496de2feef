/* Changing a struct in a program's pNext chain, which is read-only. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_CHAINS_H
#define GTALLY_VULKAN_LAYER_COMMON_CHAINS_H

#include "util/arena.h"

#include <stdint.h>

/* Copies the chain at `*chain` as far as the struct of a type, and gives that copy. NULL if there
 * is none, or it cannot be copied. */
void *gtally_chain_own(gtally_arena *arena, const void **chain, uint32_t structure_type);

/* Leaves that struct out. False if it is there and stays. */
bool gtally_chain_drop(gtally_arena *arena, const void **chain, uint32_t structure_type);

#endif
