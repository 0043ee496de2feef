#include "common/direct/pm4.h"

#include <gputally/abi/helpers.h>

enum {
    WRITE_DATA = 0x37,
    WAIT_REG_MEM = 0x3c,
    INDIRECT_BUFFER = 0x3f,
    COPY_DATA = 0x40,
    PFP_SYNC_ME = 0x42,
    EVENT_WRITE = 0x46,
    RELEASE_MEM = 0x49,
    ACQUIRE_MEM = 0x58,
    SET_SH_REG = 0x76,
    SET_UCONFIG_REG = 0x79
};

enum { CS_PARTIAL_FLUSH = 0x07 | 4 << 8, ZPASS_DONE = 0x15 | 1 << 8 };
enum { BOTTOM_OF_PIPE_TS = 0x28 | 5 << 8 };
enum { SHADER_REGISTERS = 0xb000, USER_REGISTERS = 0x30000 };
enum { FROM_MEMORY = 1, FROM_COUNTER = 4, TO_L2 = 2 << 8, TO_MEMORY = 5 << 8 };
enum { COPIES_64_BITS = 1 << 16, CONFIRMS_WRITE = 1 << 20 };

#define ONE_WORD_NOP 0xffff1000U
#define HALVES(address) (uint32_t)(address), (uint32_t)((address) >> 32)

static void put(pm4_stream *stream, uint32_t word)
{
    if (stream->words)
        stream->words[stream->count] = word;
    stream->count++;
}

static void put_packet(pm4_stream *stream, uint32_t opcode, uint32_t flags, const uint32_t *body,
                       uint32_t length)
{
    put(stream, 3U << 30 | (length - 1) << 16 | opcode << 8 | flags);
    for (uint32_t i = 0; i < length; i++)
        put(stream, body[i]);
}

#define PACKET(stream, opcode, flags, ...) \
    do { \
        const uint32_t body[] = {__VA_ARGS__}; \
        put_packet(stream, opcode, flags, body, GTALLY_COUNT_OF(body)); \
    } while (0)

void pm4_set_user_register(pm4_stream *stream, uint32_t address, uint32_t value)
{
    PACKET(stream, SET_UCONFIG_REG, 0, (address - USER_REGISTERS) / 4, value);
}

void pm4_set_shader_register(pm4_stream *stream, uint32_t address, uint32_t value)
{
    PACKET(stream, SET_SH_REG, 0, (address - SHADER_REGISTERS) / 4, value);
}

/* A compute queue has no such filter, and hangs on the bit. */
void pm4_set_counter_register(pm4_stream *stream, uint32_t address, uint32_t value, bool has_filter)
{
    enum { RESET_FILTER_CAM = 1 << 2 };
    PACKET(stream, SET_UCONFIG_REG, has_filter && !stream->is_compute ? RESET_FILTER_CAM : 0,
           (address - USER_REGISTERS) / 4, value);
}

void pm4_read_counter_register(pm4_stream *stream, uint32_t address, uint32_t bytes, uint64_t to)
{
    PACKET(stream, COPY_DATA, 0,
           FROM_COUNTER | TO_L2 | CONFIRMS_WRITE | (bytes == 8 ? COPIES_64_BITS : 0), address / 4,
           0, HALVES(to));
}

void pm4_write_word(pm4_stream *stream, uint64_t to, uint32_t value)
{
    PACKET(stream, WRITE_DATA, 0, TO_MEMORY | CONFIRMS_WRITE, HALVES(to), value);
}

void pm4_copy_word(pm4_stream *stream, uint64_t from, uint64_t to)
{
    PACKET(stream, COPY_DATA, 0, FROM_MEMORY | TO_MEMORY | CONFIRMS_WRITE, HALVES(from),
           HALVES(to));
}

void pm4_send_event(pm4_stream *stream, uint32_t event)
{
    PACKET(stream, EVENT_WRITE, 0, event);
}

void pm4_send_zpass_done(pm4_stream *stream, uint64_t to)
{
    PACKET(stream, EVENT_WRITE, 0, ZPASS_DONE, HALVES(to));
}

void pm4_wait_idle(pm4_stream *stream, uint32_t size_high, bool has_gcr)
{
    enum { POLL_INTERVAL = 10 };
    pm4_send_event(stream, CS_PARTIAL_FLUSH);
    if (stream->is_compute)
        return;
    const uint32_t acquire[] = {0, UINT32_MAX, size_high, 0, 0, POLL_INTERVAL, 0};
    put_packet(stream, ACQUIRE_MEM, 0, acquire, GTALLY_COUNT_OF(acquire) - !has_gcr);
    PACKET(stream, PFP_SYNC_ME, 0, 0);
}

void pm4_wait_bottom_of_pipe(pm4_stream *stream, uint64_t fence)
{
    enum { AFTER_CONFIRM = 3 << 24, SENDS_32_BITS = 1 << 29 };
    enum { EQUAL = 3, IN_MEMORY = 1 << 4, POLL_INTERVAL = 4 };
    PACKET(stream, RELEASE_MEM, 0, BOTTOM_OF_PIPE_TS, AFTER_CONFIRM | SENDS_32_BITS, HALVES(fence),
           1, 0, 0);
    PACKET(stream, WAIT_REG_MEM, 0, EQUAL | IN_MEMORY, HALVES(fence), 1, UINT32_MAX, POLL_INTERVAL);
}

void pm4_pad_to(pm4_stream *stream, uint32_t count)
{
    while (stream->count < count)
        put(stream, ONE_WORD_NOP);
}

void pm4_chain(pm4_stream *stream, uint64_t to, uint32_t words)
{
    enum { CHAIN = 1 << 20, VALID = 1 << 23 };
    PACKET(stream, INDIRECT_BUFFER, 0, HALVES(to), words | CHAIN | VALID);
}
