/* The layouts are those of AMD's rocprof-trace-decoder, with ALU_EXEC and VMEM_EXEC from tinygrad.
 */
#include "common/sqtt/format.h"

#include <gputally/abi/helpers.h>
#include <string.h>

enum { VERSION_SHIFT = 7, VERSION_MASK = 0x3f, LEAST_SHORT_TIME = 4 };

static const sqtt_version versions[] = {
#include "sqtt_versions.inc"
};

static const struct token_row {
    uint8_t version;
    char name[18]; /* in place, so that loading the plugin relocates none of these */
    uint8_t kind;
    uint8_t prefix;
    uint8_t prefix_bits;
    uint8_t bits;
    uint8_t time_shift;
    uint8_t time_bits;
} rows[] = {
#include "sqtt_tokens.inc"
};

static sqtt_token token_of(const struct token_row *row, const sqtt_version *version)
{
    const bool is_end = row->kind == AMD_TOKEN_WAVE_END;
    const bool is_short_time = row->kind == AMD_TOKEN_SHORT_TIME;
    return (sqtt_token){
        .kind = is_short_time ? AMD_TOKEN_OTHER : row->kind,
        .nibbles = row->bits / 4,
        .time_shift = row->time_shift,
        .least_time = is_short_time ? LEAST_SHORT_TIME : 0,
        .simd_shift = (uint8_t)(is_end ? version->end_simd_shift : version->start_simd_shift),
        .slot_shift = (uint8_t)(is_end ? version->end_slot_shift : version->start_slot_shift),
        .time_mask = (UINT64_C(1) << row->time_bits) - 1,
    };
}

bool sqtt_format_load(const char *generation, sqtt_format *format)
{
    *format = (sqtt_format){0};
    for (size_t i = 0; i < GTALLY_COUNT_OF(versions); i++) {
        if (strcmp(versions[i].generation, generation) == 0)
            format->version = &versions[i];
    }
    if (!format->version)
        return false;
    for (const struct token_row *row = rows; row < rows + GTALLY_COUNT_OF(rows); row++) {
        if (row->version != format->version->version)
            continue;
        for (unsigned first = row->prefix; first <= UINT8_MAX; first += 1U << row->prefix_bits)
            format->tokens[first] = token_of(row, format->version);
    }
    return true;
}

bool sqtt_is_header(const sqtt_format *format, uint64_t bits)
{
    return format->tokens[bits & UINT8_MAX].kind == AMD_TOKEN_HEADER &&
           (bits >> VERSION_SHIFT & VERSION_MASK) == format->version->version;
}
