/* Input for fuzzing a parser with no sanitizer. */
#ifndef TESTS_SUPPORT_GUARDED_H
#define TESTS_SUPPORT_GUARDED_H

#include <stddef.h>

/* A copy of up to 1 MiB that ends where readable memory does. The next call overwrites it. */
void *test_guarded_copy(const void *bytes, size_t length);

#endif
