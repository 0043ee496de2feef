/* The tokens of a thread trace, as tables. A shader engine's trace is a string of tokens, least
 * significant bit first. Each is a whole number of nibbles, is known by its first bits, and says
 * how many shader clocks have passed since the one before. Any thread. */
#ifndef GTALLY_AMD_SQTT_FORMAT_H
#define GTALLY_AMD_SQTT_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum sqtt_token_kind {
    AMD_TOKEN_UNKNOWN,
    AMD_TOKEN_OTHER, /* only its time matters */
    AMD_TOKEN_SHORT_TIME,
    AMD_TOKEN_WAVE_START,
    AMD_TOKEN_WAVE_START_EXT, /* bytes whose low bit is set may follow */
    AMD_TOKEN_WAVE_END,
    AMD_TOKEN_REGISTER,
    AMD_TOKEN_TIMESTAMP,
    AMD_TOKEN_PADDING,
    AMD_TOKEN_HEADER
} sqtt_token_kind;

enum { SQTT_MOST_SIMD_BITS = 7, SQTT_SLOT_BITS = 5 };

/* sqtt_versions.tsv. The header token gives the version. */
typedef struct sqtt_version {
    uint32_t version;
    const char *generation;
    uint32_t simd_bits; /* the shader array, SIMD and WGP together */
    uint32_t start_simd_shift;
    uint32_t start_slot_shift;
    uint32_t end_simd_shift;
    uint32_t end_slot_shift;
    uint32_t lost_bit;      /* of a timestamp: the hardware has dropped tokens */
    uint32_t real_time_bit; /* it is a reading of the fixed clock, and no time has passed */
} sqtt_version;

/* A row of sqtt_tokens.tsv, as the decoder needs it. */
typedef struct sqtt_token {
    uint8_t kind;
    uint8_t nibbles;
    uint8_t time_shift;
    uint8_t least_time;
    uint8_t simd_shift; /* these two are for a wave's start or end */
    uint8_t slot_shift;
    uint64_t time_mask;
} sqtt_token;

typedef struct sqtt_format {
    const sqtt_version *version;
    sqtt_token tokens[UINT8_MAX + 1]; /* by their first 8 bits */
} sqtt_format;

/* False for a generation, such as "gfx103", that the tables lack. */
bool sqtt_format_load(const char *generation, sqtt_format *format);

/* Whether a trace that starts with these bits is of this format. */
bool sqtt_is_header(const sqtt_format *format, uint64_t bits);

#endif
