/* The layouts are those of sqtt_file_format.h in AMD's PAL and ac_rgp.c in Mesa. Nothing in a file
 * is aligned, and every size in it is checked against the bytes that there are. */
#include "common/rgp/file.h"

#include <gputally/abi/value.h>
#include <math.h>
#include <sys/param.h>

enum { MAGIC = 0x50303042, MAJOR_VERSION = 1, RAW_MAJOR_VERSION = 2, DERIVED_MAJOR_VERSION = 0 };

enum {
    CHUNK_CHIP = 0,
    CHUNK_THREAD_TRACE = 2,
    CHUNK_QUEUE_TIMINGS = 5,
    CHUNK_CALIBRATION = 6,
    CHUNK_RAW_COUNTERS = 8,
    CHUNK_DERIVED_COUNTERS = 128
};

typedef struct rgp_header {
    uint32_t magic, major, minor, flags, first_chunk, date[9];
} rgp_header;

typedef struct chunk_header {
    uint8_t type, index;
    uint16_t reserved, minor, major;
    uint32_t bytes, padding;
} chunk_header;

typedef struct chip_chunk {
    chunk_header header;
    uint64_t flags, shader_clock, memory_clock;
    uint32_t device_id, revision;
} chip_chunk;

typedef struct trace_chunk {
    chunk_header header;
    uint32_t file_offset, bytes;
} trace_chunk;

typedef struct calibration_chunk {
    chunk_header header;
    uint64_t host_ns, ticks;
} calibration_chunk;

typedef struct timings_chunk {
    chunk_header header;
    uint32_t queue_count, queue_bytes, event_count, event_bytes;
} timings_chunk;

typedef struct queue_event {
    uint32_t type, command_buffer;
    uint64_t frame;
    uint32_t queue, position;
    uint64_t handle, host_ns, start_ticks, end_ticks;
} queue_event;

typedef struct raw_chunk {
    chunk_header header;
    uint32_t flags, preamble_bytes, interval_count, counter_count, record_bytes, interval_clocks;
} raw_chunk;

typedef struct raw_record {
    uint32_t block, instance, event, values_offset, value_bytes;
} raw_record;

typedef struct derived_chunk {
    chunk_header header;
    uint32_t preamble_bytes, flags, interval_count, group_count, counter_count, component_count,
        interval_clocks;
} derived_chunk;

typedef struct derived_record {
    uint32_t bytes, name_offset, name_length, description_length;
} derived_record;

static const char cut_short[] = "is cut short";
static const char damaged[] = "is damaged";

/* Moves the first `length` bytes of `rest` to `part`, which may be NULL. */
static bool take(rgp_bytes *rest, uint64_t length, rgp_bytes *part)
{
    if (length > rest->length)
        return false;
    if (part)
        *part = (rgp_bytes){rest->start, length};
    *rest = (rgp_bytes){rest->start + length, rest->length - length};
    return true;
}

static bool peek(rgp_bytes bytes, void *into, size_t length)
{
    return length <= bytes.length && memcpy(into, bytes.start, length);
}

#define PEEK(bytes, into) peek(bytes, into, sizeof *(into))

static bool take_derived_record(rgp_bytes *records, rgp_bytes *name)
{
    derived_record head;
    rgp_bytes record;
    return PEEK(*records, &head) && head.bytes >= sizeof head &&
           take(records, head.bytes, &record) && take(&record, head.name_offset, NULL) &&
           take(&record, head.name_length, name);
}

static bool take_raw_counter(rgp_counters *counters, rgp_counter *counter)
{
    raw_record record;
    rgp_bytes values = counters->body;
    if (counters->record_bytes < sizeof record || !PEEK(counters->records, &record) ||
        !take(&counters->records, counters->record_bytes, NULL) ||
        (record.value_bytes != sizeof(uint16_t) && record.value_bytes != sizeof(uint32_t)) ||
        !take(&values, record.values_offset, NULL))
        return false;
    *counter = (rgp_counter){.block = record.block,
                             .instance = record.instance,
                             .event = record.event,
                             .value_bytes = record.value_bytes,
                             .values = values.start};
    return take(&values, (uint64_t)counters->interval_count * record.value_bytes, NULL);
}

static bool take_derived_counter(rgp_counters *counters, rgp_counter *counter)
{
    *counter = (rgp_counter){.value_bytes = sizeof(double), .values = counters->values.start};
    return take_derived_record(&counters->records, &counter->name) &&
           take(&counters->values, counters->interval_count * sizeof(double), NULL);
}

bool rgp_next_counter(rgp_counters *counters, rgp_counter *counter)
{
    if (!counters->count ||
        !(counters->are_derived ? take_derived_counter : take_raw_counter)(counters, counter))
        return false;
    counters->count--;
    return true;
}

static bool find_records(rgp_bytes chunk, uint32_t preamble_bytes, rgp_counters *counters)
{
    if (!take(&chunk, preamble_bytes, NULL))
        return false;
    counters->body = counters->records = chunk;
    return take(&counters->records, counters->interval_count * sizeof(uint64_t), NULL);
}

static bool read_raw_counters(rgp_bytes chunk, rgp_counters *counters)
{
    raw_chunk head;
    if (!PEEK(chunk, &head))
        return false;
    *counters = (rgp_counters){.interval_count = head.interval_count,
                               .interval_clocks = head.interval_clocks,
                               .count = head.counter_count,
                               .record_bytes = head.record_bytes};
    return find_records(chunk, head.preamble_bytes, counters);
}

/* The records of groups, counters and components come first, and then the counters' values. */
static bool read_derived_counters(rgp_bytes chunk, rgp_counters *counters)
{
    derived_chunk head;
    if (!PEEK(chunk, &head))
        return false;
    *counters = (rgp_counters){.interval_count = head.interval_count,
                               .interval_clocks = head.interval_clocks,
                               .count = head.counter_count,
                               .are_derived = true};
    bool is_good = find_records(chunk, head.preamble_bytes, counters);
    for (uint32_t i = 0; is_good && i < head.group_count; i++)
        is_good = take_derived_record(&counters->records, i ? NULL : &counters->first_group);
    counters->values = counters->records;
    for (uint64_t i = 0; is_good && i < (uint64_t)head.counter_count + head.component_count; i++)
        is_good = take_derived_record(&counters->values, NULL);
    return is_good;
}

static bool read_queue_timings(rgp_bytes chunk, rgp_file *file)
{
    timings_chunk head;
    rgp_bytes events;
    if (!PEEK(chunk, &head) || !take(&chunk, sizeof head + head.queue_bytes, NULL) ||
        !take(&chunk, head.event_bytes, &events))
        return false;
    for (queue_event event; PEEK(events, &event); take(&events, sizeof event, NULL)) {
        file->last_submit_ns = MAX(file->last_submit_ns, event.host_ns);
        file->last_work_ticks = MAX(file->last_work_ticks, event.end_ticks);
        if (event.start_ticks &&
            (!file->first_work_ticks || event.start_ticks < file->first_work_ticks))
            file->first_work_ticks = event.start_ticks;
    }
    return true;
}

/* Both drivers put the tokens straight after the head. */
static bool read_thread_trace(rgp_bytes chunk, rgp_file *file)
{
    trace_chunk head;
    return file->engine_count < RGP_MAX_ENGINES && PEEK(chunk, &head) &&
           take(&chunk, sizeof head, NULL) &&
           take(&chunk, head.bytes, &file->thread_traces[file->engine_count++]);
}

static bool read_chip(rgp_bytes chunk, rgp_file *file)
{
    chip_chunk chip;
    if (!PEEK(chunk, &chip))
        return false;
    file->device_id = chip.device_id;
    return true;
}

static bool read_calibration(rgp_bytes chunk, rgp_file *file)
{
    calibration_chunk calibration;
    if (!PEEK(chunk, &calibration))
        return false;
    if (!file->calibration_ns) {
        file->calibration_ns = calibration.host_ns;
        file->calibration_ticks = calibration.ticks;
    }
    return true;
}

static const char *read_chunk(const chunk_header *header, rgp_bytes chunk, rgp_file *file)
{
    static const char unknown[] = "has its counters in an unknown format";
    switch (header->type) {
    case CHUNK_CHIP:
        return read_chip(chunk, file) ? NULL : damaged;
    case CHUNK_THREAD_TRACE:
        return read_thread_trace(chunk, file) ? NULL : damaged;
    case CHUNK_QUEUE_TIMINGS:
        return read_queue_timings(chunk, file) ? NULL : damaged;
    case CHUNK_CALIBRATION:
        return read_calibration(chunk, file) ? NULL : damaged;
    case CHUNK_RAW_COUNTERS:
        if (header->major != RAW_MAJOR_VERSION)
            return unknown;
        return read_raw_counters(chunk, &file->counters) ? NULL : damaged;
    case CHUNK_DERIVED_COUNTERS:
        if (header->major != DERIVED_MAJOR_VERSION)
            return unknown;
        return read_derived_counters(chunk, &file->counters) ? NULL : damaged;
    default:
        return NULL;
    }
}

const char *rgp_parse(const void *bytes, size_t length, rgp_file *file)
{
    *file = (rgp_file){0};
    rgp_bytes rest = {bytes, length};
    rgp_header header;
    if (!PEEK(rest, &header))
        return cut_short;
    if (header.magic != MAGIC)
        return "is not an .rgp file";
    if (header.major != MAJOR_VERSION)
        return "is of an unknown version";
    if (!take(&rest, header.first_chunk, NULL))
        return cut_short;
    while (rest.length) {
        chunk_header head;
        rgp_bytes chunk;
        if (!PEEK(rest, &head) || !take(&rest, head.bytes, &chunk))
            return cut_short;
        const char *problem = head.bytes < sizeof head ? damaged : read_chunk(&head, chunk, file);
        if (problem)
            return problem;
    }
    rgp_counters unread = file->counters;
    for (rgp_counter counter; rgp_next_counter(&unread, &counter);)
        continue;
    return unread.count ? damaged : NULL;
}

double rgp_value(const rgp_counter *counter, uint32_t interval)
{
    const uint8_t *at = counter->values + (size_t)interval * counter->value_bytes;
    if (counter->value_bytes == sizeof(double)) {
        double number;
        memcpy(&number, at, sizeof number);
        return isfinite(number) ? number : gtally_raw_missing(GTALLY_MISSING_DRIVER);
    }
    uint32_t count = 0;
    memcpy(&count, at, counter->value_bytes);
    const uint32_t most = counter->value_bytes == sizeof(uint16_t) ? UINT16_MAX : UINT32_MAX;
    return count == most ? gtally_raw_missing(GTALLY_MISSING_OVERFLOW) : count;
}
