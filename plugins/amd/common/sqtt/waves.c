#include "common/sqtt/waves.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

#define EVENT(its_id, its_name, its_unit, its_flags, text) \
    { \
        .struct_size = sizeof(gtally_block_event), .id = (its_id), .name = (its_name), \
        .unit = (its_unit), .flags = (its_flags), .description = (text) \
    }

static const gtally_block_event events[SQTT_EVENTS] = {
    EVENT(SQTT_WAVES_STARTED, "STARTED", "count", 0, "Waves that started, from a thread trace."),
    EVENT(SQTT_WAVE_CLOCKS, "IN_FLIGHT", "cycles", 0,
          "The waves in flight, added up over each shader clock of a thread trace."),
    EVENT(SQTT_CLOCKS, "CLOCKS", "cycles", GTALLY_EVENT_ELAPSED,
          "The shader clocks that a thread trace covers."),
};

const amd_counter_row sqtt_waves_counter = {"shader.waves", "portable", "count", NULL,
                                            SQTT_BLOCK ".STARTED"};
const amd_counter_row sqtt_occupancy_counter = {
    "shader.occupancy", "portable", "%", NULL,
    SQTT_BLOCK ".IN_FLIGHT/" SQTT_BLOCK ".CLOCKS/(num_simds*waves_per_simd)*100"};

struct sqtt_reader {
    double tick_ns;
    uint32_t column_count;
    uint32_t columns[SQTT_EVENTS];
    uint64_t start_ns;
    uint64_t end_ns;
    sqtt_format format;
    sqtt_timeline timeline;
};

bool sqtt_is_decodable(void)
{
    sqtt_format format;
    return sqtt_format_load(amd_this_tables.name, &format);
}

/* The decoder has met only real cards' compute work, and no driver's file. */
void sqtt_add_block(gtally_source *source, uint32_t sampler)
{
    const gtally_block_info block = {.sampler = sampler,
                                     .name = SQTT_BLOCK,
                                     .events = events,
                                     .event_count = SQTT_EVENTS,
                                     .instance_count = 1,
                                     .quality = GTALLY_UNCONFIRMED,
                                     .slots = SQTT_EVENTS};
    amd_source_add_block(source, block, (amd_block_origin){0});
}

sqtt_reader *sqtt_reader_create(const gtally_source *source, const gtally_sampler_pass *pass)
{
    sqtt_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->tick_ns = source->device.tick_ns;
    reader->column_count = pass ? MIN(pass->raw_count, SQTT_EVENTS) : SQTT_EVENTS;
    for (uint32_t i = 0; i < reader->column_count; i++)
        reader->columns[i] = pass ? pass->raws[i].event % SQTT_EVENTS : i;
    sqtt_format_load(amd_this_tables.name, &reader->format);
    return reader;
}

bool sqtt_reader_load(sqtt_reader *reader, const rgp_file *file, sqtt_params params,
                      uint64_t start_ns, uint64_t end_ns)
{
    reader->start_ns = start_ns;
    reader->end_ns = MAX(end_ns, start_ns);
    sqtt_timeline_begin(&reader->timeline, &reader->format, params);
    for (uint32_t i = 0; i < file->engine_count; i++)
        sqtt_timeline_add_engine(&reader->timeline, file->thread_traces[i].start,
                                 file->thread_traces[i].length);
    const double length_ns = (double)(reader->end_ns - start_ns);
    sqtt_timeline_finish(&reader->timeline,
                         reader->tick_ns > 0 ? (uint64_t)(length_ns / reader->tick_ns) : 0);
    return !reader->timeline.has_gap;
}

static uint64_t time_at(const sqtt_reader *reader, uint64_t clock)
{
    const double share = (double)clock / (double)reader->timeline.clocks;
    return reader->start_ns + (uint64_t)(share * (double)(reader->end_ns - reader->start_ns));
}

static void write_row(const sqtt_reader *reader, const sqtt_interval *row, double *values)
{
    const uint64_t figures[SQTT_EVENTS] = {[SQTT_WAVES_STARTED] = row->waves_started,
                                           [SQTT_WAVE_CLOCKS] = row->wave_clocks,
                                           [SQTT_CLOCKS] = row->end - row->start};
    for (uint32_t i = 0; i < reader->column_count; i++)
        values[i] = row->is_gap ? gtally_raw_missing(GTALLY_MISSING_OVERFLOW)
                                : (double)figures[reader->columns[i]];
}

bool sqtt_reader_next(sqtt_reader *reader, gtally_interval *interval, double *values)
{
    sqtt_interval row;
    if (!sqtt_timeline_next(&reader->timeline, &row))
        return false;
    *interval = (gtally_interval){.start_ns = time_at(reader, row.start),
                                  .end_ns = time_at(reader, row.end),
                                  .ordinal = GTALLY_NO_ORDINAL};
    write_row(reader, &row, values);
    return true;
}

void sqtt_reader_total(sqtt_reader *reader, double *values)
{
    sqtt_interval total = {.is_gap = reader->timeline.has_gap};
    for (sqtt_interval row; sqtt_timeline_next(&reader->timeline, &row);) {
        total.end += row.end - row.start;
        total.waves_started += row.waves_started;
        total.wave_clocks += row.wave_clocks;
    }
    write_row(reader, &total, values);
}
