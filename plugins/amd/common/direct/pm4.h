/* Writes packets of AMD's command processor, as Mesa encodes them. It knows nothing of counters. A
 * stream with no memory only counts its words, so the same code gives a size and then the packets.
 */
#ifndef GTALLY_AMD_DIRECT_PM4_H
#define GTALLY_AMD_DIRECT_PM4_H

#include <stdbool.h>
#include <stdint.h>

/* The kernel's rules for where a buffer of packets starts, and for its length. */
enum { PM4_ALIGNMENT_BYTES = 256, PM4_PADDING_WORDS = 8, PM4_CHAIN_WORDS = 4 };

typedef struct pm4_stream {
    uint32_t *words; /* may be NULL */
    uint32_t count;
    bool is_compute; /* the queue that will run it */
} pm4_stream;

void pm4_set_user_register(pm4_stream *stream, uint32_t address, uint32_t value);
void pm4_set_shader_register(pm4_stream *stream, uint32_t address, uint32_t value);

/* For a register that each instance of a block has: the write is never dropped as a repeat, on
 * a generation that has a filter for those. */
void pm4_set_counter_register(pm4_stream *stream, uint32_t address, uint32_t value,
                              bool has_filter);

/* `bytes` is 4, or 8 for this register and the next. */
void pm4_read_counter_register(pm4_stream *stream, uint32_t address, uint32_t bytes, uint64_t to);

void pm4_write_word(pm4_stream *stream, uint64_t to, uint32_t value);
void pm4_copy_word(pm4_stream *stream, uint64_t from, uint64_t to);

void pm4_send_event(pm4_stream *stream, uint32_t event);

/* Each render backend writes 16 bytes there. */
void pm4_send_zpass_done(pm4_stream *stream, uint64_t to);

/* Waits for compute work, and on the graphics queue until its front end has caught up. */
void pm4_wait_idle(pm4_stream *stream, uint32_t size_high, bool has_gcr);

/* Waits until all earlier work has left the pipeline. The word at `fence` must not be 1 yet. */
void pm4_wait_bottom_of_pipe(pm4_stream *stream, uint64_t fence);

/* Adds packets that do nothing until the stream has `count` words. */
void pm4_pad_to(pm4_stream *stream, uint32_t count);

/* Goes on in another buffer. It must be its own buffer's last packet. */
void pm4_chain(pm4_stream *stream, uint64_t to, uint32_t words);

#endif
