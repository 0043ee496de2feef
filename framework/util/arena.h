/* Memory for many small things that die together. */
#ifndef GTALLY_UTIL_ARENA_H
#define GTALLY_UTIL_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it is empty. Every call gives NULL and sets `failed` when memory runs out, so a run of
 * copies that are only stored can be checked once at its end. */
typedef struct gtally_arena {
    struct gtally_arena_chunk *chunks;
    size_t free_bytes;
    bool failed;
} gtally_arena;

/* Zeroed and aligned for any type. Not NULL for a count of 0. */
void *gtally_arena_allocate(gtally_arena *arena, size_t count, size_t item_bytes);
#define GTALLY_ARENA_NEW(arena, type, count) \
    ((type *)gtally_arena_allocate((arena), (count), sizeof(type)))

void *gtally_arena_copy(gtally_arena *arena, const void *items, size_t count, size_t item_bytes);

/* The copy of NULL is NULL. */
char *gtally_arena_text(gtally_arena *arena, const char *text);
char *gtally_arena_slice(gtally_arena *arena, const char *text, size_t length);
char *gtally_arena_format(gtally_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void gtally_arena_release(gtally_arena *arena);

#endif
