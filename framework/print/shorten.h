/* Fits a column of names into a width, so that names that differed still do. */
#ifndef GTALLY_PRINT_SHORTEN_H
#define GTALLY_PRINT_SHORTEN_H

#include "util/arena.h"

enum { GTALLY_NARROWEST_NAME = 24 };

/* Replaces those that are too wide among `count` texts, which lie `stride` apart and are UTF-8 with
 * no control characters. `width` is at least the above. False when memory runs out. */
bool gtally_shorten_names(const char **texts, size_t count, size_t stride, size_t width,
                          gtally_arena *arena);

#endif
