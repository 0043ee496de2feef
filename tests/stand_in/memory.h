/* The GPU's address space, over the shim's buffers. */
#ifndef TESTS_STAND_IN_MEMORY_H
#define TESTS_STAND_IN_MEMORY_H

#include <amdgpu_drm.h>
#include <stddef.h>
#include <stdint.h>

void memory_change_mapping(int descriptor, const struct drm_amdgpu_gem_va *call);

/* Valid until the buffer is unmapped. It is a fault unless all the bytes lie in one buffer. */
void *memory_at(uint64_t address, size_t bytes);

/* Numbers of 4 or 8 bytes. */
uint64_t memory_read(uint64_t address, size_t bytes);
void memory_write(uint64_t address, uint64_t number, size_t bytes);

void memory_copy(uint64_t to, uint64_t from, size_t bytes);

/* Packets give a 64-bit number as two words, the low one first. */
static inline uint64_t join_words(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

#endif
