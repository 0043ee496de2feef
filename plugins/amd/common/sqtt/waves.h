/* The block Waves, which any route that takes thread traces can offer, and its raw values from an
 * .rgp file. A reader is for one thread at a time.
 *
 *     create, (load, next... or total)..., free */
#ifndef GTALLY_AMD_SQTT_WAVES_H
#define GTALLY_AMD_SQTT_WAVES_H

#include "common/rgp/file.h"
#include "common/source.h"
#include "common/sqtt/timeline.h"

enum { SQTT_WAVES_STARTED, SQTT_WAVE_CLOCKS, SQTT_CLOCKS, SQTT_EVENTS };

#define SQTT_BLOCK "Waves"

/* Formulas for shader.waves and shader.occupancy. */
extern const amd_counter_row sqtt_waves_counter;
extern const amd_counter_row sqtt_occupancy_counter;

/* Whether this generation's traces can be decoded. */
bool sqtt_is_decodable(void);

void sqtt_add_block(gtally_source *source, uint32_t sampler);

typedef struct sqtt_reader sqtt_reader;

/* `pass` has only the block's events, or is NULL for all of them in order. NULL if memory ran out.
 * Release it with free(). */
sqtt_reader *sqtt_reader_create(const gtally_source *source, const gtally_sampler_pass *pass);

/* The trace is spread evenly from `start_ns` to `end_ns`. The file is not needed afterwards. False
 * if the trace has a gap. */
bool sqtt_reader_load(sqtt_reader *reader, const rgp_file *file, sqtt_params params,
                      uint64_t start_ns, uint64_t end_ns);

/* Writes a row, which is missing as overflow in a gap. False past the last, or before a load. */
bool sqtt_reader_next(sqtt_reader *reader, gtally_interval *interval, double *values);

/* Writes the sum of the rows that are left. */
void sqtt_reader_total(sqtt_reader *reader, double *values);

#endif
