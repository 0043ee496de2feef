#include "stand_in/memory.h"

#include "stand_in/kernel.h"
#include "stand_in/log.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

typedef struct mapping {
    uint64_t address;
    uint64_t bytes;
    uint64_t offset; /* in the buffer */
    int descriptor;
    uint32_t handle;
    char *buffer; /* NULL until it is first used */
} mapping;

static void *mappings;

/* Ranges that overlap are equal. */
static int compare_ranges(const void *left, const void *right)
{
    const mapping *a = left, *b = right;
    return a->address + a->bytes <= b->address ? -1 : b->address + b->bytes <= a->address;
}

void memory_change_mapping(int descriptor, const struct drm_amdgpu_gem_va *call)
{
    const mapping range = {call->va_address & ADDRESS_MASK,
                           call->map_size,
                           call->offset_in_bo,
                           descriptor,
                           call->handle,
                           NULL};
    for (mapping **found; (found = tfind(&range, &mappings, compare_ranges));) {
        mapping *old = *found;
        tdelete(old, &mappings, compare_ranges);
        if (old->buffer)
            munmap(old->buffer, old->offset + old->bytes);
        free(old);
    }
    if (call->handle &&
        (call->operation == AMDGPU_VA_OP_MAP || call->operation == AMDGPU_VA_OP_REPLACE)) {
        mapping *made = allocated(malloc(sizeof *made));
        *made = range;
        allocated(tsearch(made, &mappings, compare_ranges));
    }
}

static void map_buffer(mapping *range)
{
    union drm_amdgpu_gem_mmap call = {.in.handle = range->handle};
    kernel_pass_on(range->descriptor, DRM_IOCTL_AMDGPU_GEM_MMAP, &call);
    range->buffer = mmap(NULL, range->offset + range->bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                         range->descriptor, (off_t)call.out.addr_ptr);
    if (range->buffer == MAP_FAILED)
        log_fault("cannot map the buffer at %#" PRIx64, range->address);
}

void *memory_at(uint64_t address, size_t bytes)
{
    address &= ADDRESS_MASK;
    mapping **found = tfind(&(mapping){.address = address, .bytes = 1}, &mappings, compare_ranges);
    if (!found || address + bytes > (*found)->address + (*found)->bytes)
        log_fault("page fault: %zu bytes at %#" PRIx64, bytes, address);
    mapping *range = *found;
    if (!range->buffer)
        map_buffer(range);
    return range->buffer + range->offset + (address - range->address);
}

uint64_t memory_read(uint64_t address, size_t bytes)
{
    uint64_t number = 0;
    memcpy(&number, memory_at(address, bytes), bytes);
    return number;
}

void memory_write(uint64_t address, uint64_t number, size_t bytes)
{
    memcpy(memory_at(address, bytes), &number, bytes);
}

/* RADV copies hundreds of megabytes after each capture, nearly all of them never touched. Those
 * pages are zeros on both sides, and copying them would allocate them. */
void memory_copy(uint64_t to, uint64_t from, size_t bytes)
{
    enum { BATCH = 1024 };
    char *target = memory_at(to, bytes), *source = memory_at(from, bytes);
    const size_t page = (size_t)getpagesize();
    if (((uintptr_t)target | (uintptr_t)source) % page) {
        memmove(target, source, bytes);
        return;
    }
    unsigned char in_target[BATCH], in_source[BATCH];
    for (size_t done = 0; done < bytes; done += page) {
        const size_t i = done / page % BATCH, ahead = MIN(bytes - done, BATCH * page);
        if (i == 0 && (mincore(target + done, ahead, in_target) != 0 ||
                       mincore(source + done, ahead, in_source) != 0))
            log_fault("cannot tell which pages are in use");
        if ((in_target[i] | in_source[i]) & 1)
            memmove(target + done, source + done, MIN(bytes - done, page));
    }
}
