#include "vulkan/queries/chain.h"

#include "util/array.h"

#include <sys/uio.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

const void *gtally_chain_find(const void *chain, uint32_t structure_type)
{
    const VkBaseInStructure *link = chain;
    while (link && (uint32_t)link->sType != structure_type)
        link = link->pNext;
    return link;
}

/* A struct may be newer than our headers, so its size is unknown. The kernel copies more than
 * enough and, unlike memcpy, stops at a page that is not there. */
bool gtally_chain_copy_link(void *copy, const void *original)
{
    const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    const size_t in_page = page_bytes - (uintptr_t)original % page_bytes;
    const size_t first_bytes = in_page < GTALLY_LINK_BYTES ? in_page : GTALLY_LINK_BYTES;
    const struct iovec to = {copy, GTALLY_LINK_BYTES};
    const struct iovec from[] = {{(void *)original, first_bytes},
                                 {(char *)original + first_bytes, GTALLY_LINK_BYTES - first_bytes}};
    return process_vm_readv(getpid(), &to, 1, from, GTALLY_COUNT_OF(from), 0) > 0;
}
