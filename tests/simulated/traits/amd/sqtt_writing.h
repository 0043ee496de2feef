/* Writing one shader engine's thread trace. The bits are spelt out here from AMD's decoder, apart
 * from the plugins' tables. Version 3 is RDNA 3's, and 4 is RDNA 4's. */
#ifndef TESTS_SIMULATED_TRAITS_AMD_SQTT_WRITING_H
#define TESTS_SIMULATED_TRAITS_AMD_SQTT_WRITING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* The caller frees `bytes`. */
typedef struct sqtt_writer {
    uint32_t version;
    uint8_t *bytes;
    size_t nibbles;
    size_t capacity;
} sqtt_writer;

static inline void sqtt_put(sqtt_writer *writer, uint64_t token, uint32_t bits)
{
    if (writer->nibbles / 2 + sizeof token + 1 >= writer->capacity) {
        writer->capacity = writer->capacity * 2 + 64;
        uint8_t *grown = realloc(writer->bytes, writer->capacity);
        if (!grown)
            abort();
        writer->bytes = grown;
    }
    for (; bits; bits -= 4, token >>= 4, writer->nibbles++) {
        uint8_t *byte = &writer->bytes[writer->nibbles / 2];
        *byte = (uint8_t)(writer->nibbles % 2 ? *byte | (token & 15) << 4 : token & 15);
    }
}

static inline sqtt_writer sqtt_begin(uint32_t version)
{
    sqtt_writer writer = {.version = version};
    sqtt_put(&writer, 0x11 | version << 7, 64);
    return writer;
}

static inline void sqtt_put_timestamp(sqtt_writer *writer, uint64_t time, uint32_t flags)
{
    sqtt_put(writer, 0x01 | flags | time << 12, writer->version == 4 ? 64 : 48);
}

/* Lets all but at most 3 of the clocks pass, and gives the rest for the next token to take. */
static inline uint32_t sqtt_wait(sqtt_writer *writer, uint64_t clocks)
{
    if (clocks < 4)
        return (uint32_t)clocks;
    if (clocks < 20)
        sqtt_put(writer, 0x8 | (clocks - 4) << 4, 8);
    else
        sqtt_put_timestamp(writer, clocks, 0);
    return 0;
}

/* `place` is below 2048: a wave slot in its low 5 bits, and then a SIMD. */
static inline void sqtt_put_wave(sqtt_writer *writer, uint64_t clocks, uint32_t place,
                                 bool is_start)
{
    const uint32_t time = sqtt_wait(writer, clocks);
    const uint32_t simd = place >> 5;
    const uint32_t slot = place & 31;
    if (is_start)
        sqtt_put(writer, 0x0c | time << 5 | simd << 7 | slot << (writer->version == 4 ? 15 : 13),
                 32);
    else
        sqtt_put(writer, 0x15 | time << 5 | simd << 8 | slot << 15, 20);
}

static inline void sqtt_put_marker(sqtt_writer *writer, uint64_t clocks)
{
    sqtt_put(writer, 0x9 | sqtt_wait(writer, clocks) << 4 | UINT64_C(0xc342) << 16, 64);
}

static inline void sqtt_put_real_time(sqtt_writer *writer, uint64_t ticks)
{
    sqtt_put_timestamp(writer, ticks, writer->version == 4 ? 1 << 7 : 1 << 9);
}

static inline void sqtt_put_loss(sqtt_writer *writer)
{
    sqtt_put_timestamp(writer, 0, 1 << 8);
}

/* Pads it to whole lines, as the hardware does, and gives its length in bytes. */
static inline size_t sqtt_end(sqtt_writer *writer)
{
    while (writer->nibbles % 64)
        sqtt_put(writer, 0, 4);
    return writer->nibbles / 2;
}

#endif
