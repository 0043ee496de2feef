/* Failing one allocation of the code that is linked into this program, and counting leaks. The
 * linker sends its calls here, so drivers, plugins and libc itself are not touched. One thread. */
#ifndef TESTS_RELIABILITY_FAILING_ALLOCATOR_H
#define TESTS_RELIABILITY_FAILING_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* Starts again: of the allocations that are made while watching, this one will fail, from 0. */
void allocator_fail_at(size_t index);
void allocator_watch(bool is_on);

bool allocator_has_failed(void);

/* How many blocks that were made while watching have not been freed. */
size_t allocator_live_blocks(void);

#endif
