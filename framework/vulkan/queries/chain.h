/* Finds and copies the structs of a pNext chain, so that features can be added to a program's
 * VkDeviceCreateInfo without writing to it. Any thread. */
#ifndef GTALLY_VULKAN_QUERIES_CHAIN_H
#define GTALLY_VULKAN_QUERIES_CHAIN_H

#include <stdbool.h>
#include <stdint.h>

/* Four times the largest struct that extends VkDeviceCreateInfo. */
enum { GTALLY_LINK_BYTES = 1024 };

/* The first struct of a type, or NULL. */
const void *gtally_chain_find(const void *chain, uint32_t structure_type);

/* Copies a struct of any type into GTALLY_LINK_BYTES. False, with errno set, if it cannot. */
bool gtally_chain_copy_link(void *copy, const void *original);

#endif
