#include "util/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 16 * 1024 };

typedef struct gtally_arena_chunk {
    struct gtally_arena_chunk *next;
    alignas(max_align_t) unsigned char bytes[];
} gtally_arena_chunk;

static void *fail(gtally_arena *arena)
{
    arena->failed = true;
    return NULL;
}

void *gtally_arena_allocate(gtally_arena *arena, size_t count, size_t item_bytes)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX / 2)
        return fail(arena);
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->chunks || bytes > arena->free_bytes) {
        const bool is_large = bytes > CHUNK_BYTES / 4;
        const size_t chunk_bytes = is_large ? bytes : CHUNK_BYTES;
        gtally_arena_chunk *chunk = calloc(1, sizeof *chunk + chunk_bytes);
        if (!chunk)
            return fail(arena);
        if (is_large && arena->chunks) { /* the first chunk keeps its free space */
            chunk->next = arena->chunks->next;
            arena->chunks->next = chunk;
            return chunk->bytes;
        }
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->free_bytes = chunk_bytes;
    }
    arena->free_bytes -= bytes;
    return arena->chunks->bytes + arena->free_bytes;
}

void *gtally_arena_copy(gtally_arena *arena, const void *items, size_t count, size_t item_bytes)
{
    void *copy = gtally_arena_allocate(arena, count, item_bytes);
    if (copy && count)
        memcpy(copy, items, count * item_bytes);
    return copy;
}

char *gtally_arena_text(gtally_arena *arena, const char *text)
{
    return text ? gtally_arena_slice(arena, text, strlen(text)) : NULL;
}

char *gtally_arena_slice(gtally_arena *arena, const char *text, size_t length)
{
    char *copy = gtally_arena_allocate(arena, length + 1, 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}

char *gtally_arena_format(gtally_arena *arena, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return fail(arena);
    char *copy = gtally_arena_slice(arena, text, (size_t)length);
    free(text);
    return copy;
}

void gtally_arena_release(gtally_arena *arena)
{
    while (arena->chunks) {
        gtally_arena_chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (gtally_arena){0};
}
