/* Turns the traces that gpa/tracing.c leaves in the scratch folder into rows, one for each interval
 * of the hardware or of a thread trace. A trace's intervals are spread over the time that its work
 * took. */
#include "common/gpa/route.h"
#include "common/rgp/folder.h"
#include "common/sampling.h"
#include "common/sqtt/waves.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct stream_column {
    gpa_perf_counter wanted;
    rgp_counter found; /* in the present trace; no values if it lacks it */
} stream_column;

typedef struct gpa_stream {
    gtally_stream_sampler base;
    const gtally_source *source;
    char folder[PATH_MAX];
    char setting[GPA_SPOOL_VARIABLE_BYTES + PATH_MAX];
    const char *environment[2];
    rgp_inbox inbox;
    bool has_warned;
    sqtt_reader *waves; /* NULL for counters */

    uint64_t start_ns; /* these are of the present trace */
    uint64_t end_ns;
    gtally_quality quality;
    uint32_t next_interval;

    uint32_t column_count;
    stream_column columns[];
} gpa_stream;

static void close_stream(gtally_stream_sampler *stream)
{
    rgp_inbox_close(&((gpa_stream *)stream)->inbox);
    free(((gpa_stream *)stream)->waves);
    free(stream);
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **stream, gtally_error *error)
{
    if (!source->adapter)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "a target cannot be sampled");
    const gtally_sampler_pass *pass = config->pass;
    gpa_stream *self = calloc(1, sizeof *self + pass->raw_count * sizeof(stream_column));
    if (!self)
        return GTALLY_FAIL_MEMORY(error);
    self->source = source;
    self->column_count = pass->raw_count;
    for (uint32_t i = 0; i < pass->raw_count; i++)
        gpa_counter_of(source, &pass->raws[i], &self->columns[i].wanted);
    snprintf(self->folder, sizeof self->folder, "%s", config->scratch_directory);
    snprintf(self->setting, sizeof self->setting, "%s=%s", source->gpa->spool_variable,
             config->scratch_directory);
    self->environment[0] = self->setting;
    gtally_status status = rgp_inbox_open(&self->inbox, self->folder, error);
    if (status == GTALLY_OK && pass->sampler == source->gpa->wave_stream_sampler &&
        !(self->waves = sqtt_reader_create(source, pass)))
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        *stream = &self->base;
    else
        close_stream(&self->base);
    return status;
}

static const char *const *environment(gtally_stream_sampler *stream)
{
    return ((gpa_stream *)stream)->environment;
}

static bool is_wanted(const stream_column *place, const rgp_counter *counter)
{
    return place->wanted.blockType == counter->block &&
           place->wanted.blockInstance == counter->instance &&
           place->wanted.eventID == counter->event;
}

/* The driver keeps the order that it was asked in, so the search starts after the last match. Gives
 * the bytes that an interval takes. */
static uint64_t match_columns(gpa_stream *self)
{
    for (uint32_t i = 0; i < self->column_count; i++)
        self->columns[i].found.values = NULL;
    uint64_t bytes = 0;
    uint32_t next = 0;
    rgp_counters counters = self->inbox.file.counters;
    for (rgp_counter counter; rgp_next_counter(&counters, &counter); bytes += counter.value_bytes) {
        for (uint32_t tried = 0; tried < self->column_count; tried++) {
            stream_column *place = &self->columns[next++ % self->column_count];
            if (is_wanted(place, &counter)) {
                place->found = counter;
                break;
            }
        }
    }
    return bytes;
}

/* A ring that wraps keeps only its newest intervals, and the file does not say so. */
static bool may_have_wrapped(const gpa_stream *self, uint64_t value_bytes)
{
    const uint64_t most = gpa_most_interval_bytes(self->source, value_bytes);
    return most * (self->inbox.file.counters.interval_count + UINT64_C(1)) >=
           self->source->gpa->trace_bytes;
}

static void warn_once(gpa_stream *self, const char *message)
{
    if (!self->has_warned)
        gtally_host_log(self->source->host, GTALLY_LOG_WARNING, "%s", message);
    self->has_warned = true;
}

static bool take_file(gpa_stream *self)
{
    rgp_inbox *inbox = &self->inbox;
    if (!rgp_inbox_next(inbox))
        return false;
    unlink(inbox->path);
    char *rest;
    self->start_ns = strtoull(inbox->name, &rest, 10);
    self->end_ns = *rest ? strtoull(rest + 1, NULL, 10) : 0;
    if (inbox->problem || inbox->has_missed_files) {
        warn_once(self, "some streamed counters were lost on their way through TMPDIR; see "
                        "that it has room, and use --sample submit");
    }
    return true;
}

static bool next_waves(gpa_stream *self, gtally_interval *interval, double *values)
{
    const sqtt_params params = {.buffer_bytes = gpa_thread_trace_bytes(self->source)};
    while (!sqtt_reader_next(self->waves, interval, values)) {
        if (!take_file(self))
            return false;
        if (!self->inbox.problem &&
            !sqtt_reader_load(self->waves, &self->inbox.file, params, self->start_ns, self->end_ns))
            warn_once(self, GPA_GAP_WARNING);
    }
    return true;
}

/* Afterwards the inbox's file has an interval to give, unless this gives false. */
static bool find_interval(gpa_stream *self)
{
    const rgp_inbox *inbox = &self->inbox;
    while (inbox->problem || self->next_interval >= inbox->file.counters.interval_count) {
        if (!take_file(self))
            return false;
        self->next_interval = 0;
        self->quality = 0;
        if (!inbox->problem && may_have_wrapped(self, match_columns(self))) {
            self->quality = GTALLY_UNRELIABLE;
            warn_once(self, "streamed counters may have outgrown their buffer and lost their "
                            "start; raise " GPA_ENV_TRACE_MEGABYTES " or " GPA_ENV_STREAM);
        }
    }
    return true;
}

/* When the first `count` intervals of the trace had ended. */
static uint64_t time_after(const gpa_stream *self, uint32_t count)
{
    const double share = (double)count / self->inbox.file.counters.interval_count;
    return self->start_ns + (uint64_t)(share * (double)(self->end_ns - self->start_ns));
}

static bool next_counters(gpa_stream *self, gtally_interval *interval, double *values)
{
    if (!find_interval(self))
        return false;
    const uint32_t index = self->next_interval++;
    *interval = (gtally_interval){time_after(self, index), time_after(self, index + 1),
                                  GTALLY_NO_ORDINAL, self->quality};
    for (uint32_t i = 0; i < self->column_count; i++) {
        const rgp_counter *found = &self->columns[i].found;
        values[i] =
            found->values ? rgp_value(found, index) : gtally_raw_missing(GTALLY_MISSING_DRIVER);
    }
    return true;
}

static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    (void)error;
    gpa_stream *self = (gpa_stream *)stream;
    for (*written = 0; *written < capacity && (self->waves ? next_waves : next_counters)(
                                                  self, &intervals[*written], values);
         ++*written)
        values += self->column_count;
    return GTALLY_OK;
}

const gtally_ext_stream gpa_stream_functions = {
    .struct_size = sizeof gpa_stream_functions,
    .open = open_stream,
    .close = close_stream,
    .environment = environment,
    .drain = drain,
};
