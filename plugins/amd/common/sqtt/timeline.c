#include "common/sqtt/timeline.h"

#include <endian.h>
#include <string.h>
#include <sys/param.h>

/* Some 3 hours. A later time is damage, and could overflow the sums. */
#define MOST_CLOCKS (UINT64_C(1) << 45)

enum { LINE_BYTES = 32 /* the hardware writes whole ones */, HEADER_NIBBLES = 16 };

/* A write to SQ_THREAD_TRACE_USERDATA_2, from the bit that says it is no compute register. */
enum { REGISTER_SHIFT = 15, REGISTER_MASK = 0x1ffff, MARKER_REGISTER = 0xc342 << 1 };

/* One engine's trace being read. */
typedef struct engine {
    sqtt_timeline *timeline;
    bool has_origin;
    uint64_t last_activity; /* a marker, or a wave's start or end */
    uint64_t first_real_time;
    uint64_t first_real_time_clocks;
    uint32_t in_flight;
    bool is_occupied[1 << (SQTT_MOST_SIMD_BITS + SQTT_SLOT_BITS)];
} engine;

void sqtt_timeline_begin(sqtt_timeline *timeline, const sqtt_format *format, sqtt_params params)
{
    memset(timeline, 0, offsetof(sqtt_timeline, tallies));
    timeline->format = format;
    timeline->params = params;
    timeline->good_until = UINT64_MAX;
    timeline->shift = SQTT_LEAST_INTERVAL_SHIFT;
}

static void double_intervals(sqtt_timeline *timeline)
{
    sqtt_tally *tallies = timeline->tallies;
    for (uint32_t i = 0; i < timeline->used; i++) {
        const sqtt_tally earlier = i % 2 ? tallies[i / 2] : (sqtt_tally){0};
        tallies[i / 2] =
            (sqtt_tally){earlier.starts + tallies[i].starts, earlier.ends + tallies[i].ends,
                         earlier.moment + tallies[i].moment};
    }
    timeline->used = (timeline->used + 1) / 2;
    timeline->shift++;
}

static __attribute__((noinline)) void extend_to(sqtt_timeline *timeline, uint64_t time)
{
    while (time >> timeline->shift >= SQTT_MOST_INTERVALS)
        double_intervals(timeline);
    while (timeline->used <= time >> timeline->shift)
        timeline->tallies[timeline->used++] = (sqtt_tally){0};
}

/* At least the 60 bits from a nibble on, with zeros past the end. */
static inline uint64_t bits_at(const uint8_t *bytes, size_t length, size_t nibble)
{
    const size_t byte = nibble / 2;
    uint64_t word;
    if (__builtin_expect(byte + sizeof word <= length, true)) {
        memcpy(&word, bytes + byte, sizeof word);
        word = le64toh(word);
    } else {
        word = 0;
        for (size_t i = byte; i < length; i++)
            word |= (uint64_t)bytes[i] << (i - byte) * 8;
    }
    return word >> nibble % 2 * 4;
}

/* Starts and ends take one path, as they come in no order that a CPU can predict. False if a wave
 * starts where one is running, so that tokens must have been lost. */
static inline bool note_wave(engine *self, const sqtt_token *token, uint64_t bits, uint64_t time)
{
    sqtt_timeline *timeline = self->timeline;
    const uint64_t simd =
        bits >> token->simd_shift & ((1U << timeline->format->version->simd_bits) - 1);
    const uint64_t slot = bits >> token->slot_shift & ((1U << SQTT_SLOT_BITS) - 1);
    bool *is_occupied = &self->is_occupied[simd << SQTT_SLOT_BITS | slot];
    const bool is_start = token->kind != AMD_TOKEN_WAVE_END;
    self->last_activity = time = self->has_origin ? time : 0;
    if (__builtin_expect(*is_occupied == is_start, false)) {
        /* An end alone leaves unknown only what was in flight until then. */
        if (!is_start)
            timeline->good_from = MAX(timeline->good_from, time);
        return !is_start;
    }
    *is_occupied = is_start;
    if (time >> timeline->shift >= timeline->used)
        extend_to(timeline, time);
    sqtt_tally *tally = &timeline->tallies[time >> timeline->shift];
    tally->starts += is_start;
    tally->ends += !is_start;
    tally->moment += time - 2 * time * is_start;
    self->in_flight += 2 * is_start - 1;
    return true;
}

static void note_real_time(engine *self, uint64_t ticks, uint64_t time)
{
    if (!self->first_real_time) {
        self->first_real_time = ticks;
        self->first_real_time_clocks = time;
    } else if (ticks > self->first_real_time) {
        self->timeline->clocks_per_tick =
            (double)(time - self->first_real_time_clocks) / (double)(ticks - self->first_real_time);
    }
}

/* For the rarer tokens, which have moved `time` on by `passed` like any other. False if nothing
 * from here on can be trusted. */
static bool note_other(engine *self, const sqtt_token *token, uint64_t bits, uint64_t passed,
                       uint64_t *time)
{
    const sqtt_version *version = self->timeline->format->version;
    if (token->kind == AMD_TOKEN_REGISTER) {
        if ((bits >> REGISTER_SHIFT & REGISTER_MASK) == MARKER_REGISTER) {
            self->last_activity = *time = self->has_origin ? *time : 0;
            self->has_origin = true;
        }
        return true;
    }
    if (token->kind != AMD_TOKEN_TIMESTAMP)
        return false;
    const bool has_lost = bits >> version->lost_bit & 1;
    if (!(bits >> version->real_time_bit & 1))
        return !has_lost && *time < MOST_CLOCKS;
    *time -= passed;
    if (!has_lost && self->has_origin)
        note_real_time(self, passed, *time);
    return true;
}

/* Leaves in `end` the time of the last good token. False if it could not read them all. */
static bool read_tokens(engine *self, const uint8_t *bytes, size_t length, uint64_t *end)
{
    const sqtt_token *tokens = self->timeline->format->tokens;
    uint64_t time = 0;
    size_t next = HEADER_NIBBLES;
    while (next < 2 * length) {
        const uint64_t bits = bits_at(bytes, length, next);
        const sqtt_token *token = &tokens[bits & UINT8_MAX];
        const uint64_t passed = (bits >> token->time_shift & token->time_mask) + token->least_time;
        const uint64_t before = time;
        next += token->nibbles;
        time += passed;
        if (token->kind == AMD_TOKEN_OTHER)
            continue;
        const bool is_wave =
            token->kind >= AMD_TOKEN_WAVE_START && token->kind <= AMD_TOKEN_WAVE_END;
        /* Real cards' whole traces may stop within a token that follows the work. */
        if (next > 2 * length) {
            *end = before;
            return !is_wave;
        }
        bool is_good = true;
        if (is_wave) {
            is_good = note_wave(self, token, bits, time);
            while (token->kind == AMD_TOKEN_WAVE_START_EXT && (bits_at(bytes, length, next) & 1))
                next += 2;
        } else if (token->kind == AMD_TOKEN_PADDING) {
            next += (size_t)__builtin_ctzll(bits >> 4 | UINT64_C(1) << 56) / 4;
        } else {
            uint64_t changed = time; /* so that `time` can stay in a register */
            is_good = note_other(self, token, bits, passed, &changed);
            time = changed;
        }
        if (!is_good) {
            *end = before;
            return false;
        }
    }
    *end = time;
    return true;
}

/* A buffer that has wrapped has lost its header, and with it where tokens begin and what time it
 * is. */
void sqtt_timeline_add_engine(sqtt_timeline *timeline, const uint8_t *bytes, size_t length)
{
    const sqtt_params *params = &timeline->params;
    engine self = {.timeline = timeline, .has_origin = !params->is_marked};
    uint64_t end = 0;
    const bool is_read = 2 * length >= HEADER_NIBBLES &&
                         sqtt_is_header(timeline->format, bits_at(bytes, length, 0)) &&
                         read_tokens(&self, bytes, length, &end);
    const bool is_full = params->buffer_bytes && length + LINE_BYTES >= params->buffer_bytes;
    if (params->is_marked)
        end = self.last_activity;
    if (is_read && self.has_origin && !is_full && !self.in_flight && length % LINE_BYTES == 0)
        timeline->has_whole_engine = true;
    else
        timeline->good_until = MIN(timeline->good_until, end);
    timeline->clocks = MAX(timeline->clocks, end);
}

void sqtt_timeline_finish(sqtt_timeline *timeline, uint64_t ticks)
{
    if (!timeline->has_whole_engine) {
        const double clocks = timeline->clocks_per_tick * (double)ticks;
        if (clocks > 0 && clocks < (double)MOST_CLOCKS)
            timeline->clocks = MAX(timeline->clocks, (uint64_t)clocks);
        else
            timeline->good_until = 0;
    }
    /* The clock of the last token belongs to the trace too. */
    timeline->clocks++;
    timeline->has_gap = timeline->good_from || timeline->good_until != UINT64_MAX;
    extend_to(timeline, timeline->clocks - 1);
}

bool sqtt_timeline_next(sqtt_timeline *timeline, sqtt_interval *interval)
{
    const uint64_t start = timeline->next_start;
    if (start >= timeline->clocks)
        return false;
    const uint64_t end = MIN(start + (UINT64_C(1) << timeline->shift), timeline->clocks);
    const sqtt_tally *tally = &timeline->tallies[start >> timeline->shift];
    const uint64_t before = timeline->in_flight;
    timeline->in_flight += (uint64_t)tally->starts - tally->ends;
    timeline->next_start = end;
    *interval = (sqtt_interval){
        .start = start,
        .end = end,
        .is_gap = start < timeline->good_from || end > timeline->good_until,
        .waves_started = tally->starts,
        .wave_clocks = timeline->in_flight * end - before * start + tally->moment,
    };
    return true;
}
