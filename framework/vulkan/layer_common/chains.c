#include "vulkan/layer_common/chains.h"

#include "vulkan/queries/chain.h"

#include <vulkan/vulkan_core.h>

/* Gives the pointer that leads to the copy. */
static const void **copy_through(gtally_arena *arena, const void **next, uint32_t structure_type)
{
    while (gtally_chain_find(*next, structure_type)) {
        VkBaseInStructure *link = gtally_arena_allocate(arena, 1, GTALLY_LINK_BYTES);
        if (!link || !gtally_chain_copy_link(link, *next))
            break;
        *next = link;
        if ((uint32_t)link->sType == structure_type)
            return next;
        next = (const void **)&link->pNext;
    }
    return NULL;
}

void *gtally_chain_own(gtally_arena *arena, const void **chain, uint32_t structure_type)
{
    const void **place = copy_through(arena, chain, structure_type);
    return place ? (void *)*place : NULL;
}

bool gtally_chain_drop(gtally_arena *arena, const void **chain, uint32_t structure_type)
{
    const void **place = copy_through(arena, chain, structure_type);
    if (place)
        *place = ((const VkBaseInStructure *)*place)->pNext;
    return !gtally_chain_find(*chain, structure_type);
}
