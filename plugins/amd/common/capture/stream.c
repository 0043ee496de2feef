/* Has RADV capture the program, and turns each capture into one row of counters, or into its thread
 * trace's rows. RADV writes them all to /tmp, so ours are told apart by the name of their first
 * group of counters. */
#include "common/capture/kernel.h"
#include "common/capture/route.h"
#include "common/performance_level.h"
#include "common/rgp/folder.h"
#include "common/sampling.h"
#include "common/sqtt/waves.h"

#include <errno.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define RADV_FOLDER "/tmp"
#define LIST_VARIABLE "RADV_SPM_COUNTERS_CONFIG="

/* RADV's own 32 MiB can fill in 13 ms. It notices that the ring has wrapped only if that leaves a
 * part of a sample, so this is a header and a prime number of lines, 8,388,593, of 32 bytes each.
 */
#define RING_VARIABLE "RADV_CACHE_COUNTERS_BUFFER_SIZE"
#define RING_BYTES "268435008"

typedef struct capture_stream {
    gtally_stream_sampler base;
    const gtally_source *source;
    uint32_t column_count;
    sqtt_reader *waves; /* NULL for counters */
    char mark[NAME_MAX + 1];
    char list_setting[sizeof LIST_VARIABLE + PATH_MAX];
    char frame_setting[48];
    const char *environment[12];
    const char *keep_in; /* NULL: captures are deleted once read */
    rgp_inbox inbox;
    uint64_t capture_count;
    uint64_t interval_count;
    bool takes_frames;
    bool is_ending; /* stopped, and not yet drained */
    bool has_warned;
} capture_stream;

static bool is_set(const char *variable)
{
    const char *value = secure_getenv(variable);
    return value && *value;
}

static gtally_status write_list(const capture_stream *self, const gtally_sampler_pass *pass,
                                const char *path, gtally_error *error)
{
    const gtally_source *source = self->source;
    FILE *file = fopen(path, "we");
    /* A group needs a counter, and the group's name is how a capture is known to be ours. */
    if (file && self->waves)
        fprintf(file, "[%s]\nCPF.0=CPF,0,ALL,sum\n", self->mark);
    for (uint32_t i = 0; file && !self->waves && i < pass->raw_count; i++) {
        const gtally_raw *raw = &pass->raws[i];
        if (i == 0)
            fprintf(file, "[%s]\n", self->mark);
        else if (i % CAPTURE_MAX_PER_GROUP == 0)
            fprintf(file, "[from %u]\n", i);
        fprintf(file, "%s.%u=%s,%u,ALL,%s\n", source->blocks[raw->block].name, raw->event,
                capture_row_of(source, raw->block)->radv_name, raw->event,
                source->block_origins[raw->block].is_maximum ? "max" : "sum");
    }
    if (!file || fclose(file) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot write %.600s: %s; set TMPDIR to another place", path,
                           strerror(errno));
    return GTALLY_OK;
}

/* A user who names a frame or a trigger to Mesa gets captures of frames. False if every submit is
 * captured. */
static bool choose_frames(capture_stream *self, uint64_t frame)
{
    if (is_set("MESA_VK_TRACE_FRAME") || is_set("MESA_VK_TRACE_TRIGGER"))
        return true;
    if (!frame || frame > INT32_MAX)
        return false;
    snprintf(self->frame_setting, sizeof self->frame_setting, "MESA_VK_TRACE_FRAME=%u",
             (uint32_t)frame);
    return true;
}

static void list_environment(capture_stream *self)
{
    const char **next = self->environment;
    *next++ = "MESA_VK_TRACE=rgp";
    *next++ = self->list_setting;
    *next++ = "RADV_THREAD_TRACE_CACHE_COUNTERS=true";
    *next++ = "RADV_THREAD_TRACE_QUEUE_EVENTS=true";
    if (!self->takes_frames)
        *next++ = "MESA_VK_TRACE_PER_SUBMIT=true";
    if (*self->frame_setting)
        *next++ = self->frame_setting;
    if (!is_set(RING_VARIABLE))
        *next++ = RING_VARIABLE "=" RING_BYTES;
    /* They are most of a thread trace, and RADV drops a capture whose trace overflows. */
    if (!self->keep_in)
        *next++ = "RADV_THREAD_TRACE_INSTRUCTION_TIMING=false";
    /* RADV makes no device if it wants other clocks than those that somebody holds. */
    *next = capture_held_clocks_setting(&self->source->device);
}

static void close_stream(gtally_stream_sampler *stream)
{
    rgp_inbox_close(&((capture_stream *)stream)->inbox);
    free(((capture_stream *)stream)->waves);
    free(stream);
}

static gtally_status open_for_frame(gtally_source *source, const gtally_stream_config *config,
                                    uint64_t frame, gtally_stream_sampler **stream,
                                    gtally_error *error)
{
    const gtally_status refusal = amd_level_check(source->adapter->pci_address, error);
    if (refusal != GTALLY_OK)
        return refusal;
    capture_stream *self = calloc(1, sizeof *self);
    if (!self)
        return GTALLY_FAIL_MEMORY(error);
    if (!source->block_origins[config->pass->raws->block].is_hardware &&
        !(self->waves = sqtt_reader_create(source, config->pass))) {
        free(self);
        return GTALLY_FAIL_MEMORY(error);
    }
    self->source = source;
    self->column_count = config->pass->raw_count;
    self->keep_in = is_set(RGP_ENV_FOLDER) ? secure_getenv(RGP_ENV_FOLDER) : NULL;
    snprintf(self->mark, sizeof self->mark, "%s", basename(config->scratch_directory));
    snprintf(self->list_setting, sizeof self->list_setting, LIST_VARIABLE "%s/counters.conf",
             config->scratch_directory);
    self->takes_frames = choose_frames(self, frame);
    if (!self->takes_frames)
        gtally_host_log(source->host, GTALLY_LOG_WARNING,
                        "RADV captures every submit of some passes, inside the window or not. It "
                        "waits for the GPU in each, so a program hangs if it submits work before "
                        "what that waits for; --frames N captures one presented frame instead");
    list_environment(self);
    gtally_status status =
        write_list(self, config->pass, self->list_setting + strlen(LIST_VARIABLE), error);
    if (status == GTALLY_OK)
        status = rgp_inbox_open(&self->inbox, RADV_FOLDER, error);
    if (status == GTALLY_OK)
        *stream = &self->base;
    else
        close_stream(&self->base);
    return status;
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **stream, gtally_error *error)
{
    return open_for_frame(source, config, 0, stream, error);
}

static const char *const *environment(gtally_stream_sampler *stream)
{
    return ((capture_stream *)stream)->environment;
}

static gtally_status stop(gtally_stream_sampler *stream, gtally_error *error)
{
    (void)error;
    ((capture_stream *)stream)->is_ending = true;
    return GTALLY_OK;
}

#define WARN_ONCE(self, ...) \
    do { \
        if (!(self)->has_warned) \
            gtally_host_log((self)->source->host, GTALLY_LOG_WARNING, __VA_ARGS__); \
        (self)->has_warned = true; \
    } while (0)

/* Removes the inbox's file if it is one of ours. False if it gives no row. */
static bool claim(capture_stream *self)
{
    const rgp_inbox *inbox = &self->inbox;
    const rgp_bytes group = inbox->file.counters.first_group;
    if (inbox->problem) {
        WARN_ONCE(self, "%s %s, so its counters are missing; is " RADV_FOLDER " full?", inbox->path,
                  inbox->problem);
        return false;
    }
    if (group.length != strlen(self->mark) || memcmp(group.start, self->mark, group.length) != 0)
        return false;
    /* RADV's name alone can be the same in two passes. */
    char name[2 * NAME_MAX + 2];
    snprintf(name, sizeof name, "%s-%s", self->mark, inbox->name);
    gtally_error error;
    if (self->keep_in && rgp_save(self->keep_in, name, inbox->bytes, &error) != GTALLY_OK)
        WARN_ONCE(self, "%s; it stays in " RADV_FOLDER, error.message);
    else
        unlink(inbox->path);
    return inbox->file.device_id == self->source->adapter->device_id &&
           (self->waves || inbox->file.counters.count == self->column_count) &&
           inbox->file.calibration_ns;
}

static uint64_t time_at(const capture_stream *self, uint64_t ticks)
{
    const rgp_file *file = &self->inbox.file;
    const uint64_t passed = MAX(ticks, file->calibration_ticks) - file->calibration_ticks;
    return file->calibration_ns + (uint64_t)((double)passed * self->source->device.tick_ns);
}

static gtally_interval interval_of(const capture_stream *self)
{
    const rgp_file *file = &self->inbox.file;
    return (gtally_interval){
        .start_ns = file->calibration_ns,
        .end_ns = MAX(time_at(self, file->last_work_ticks), file->last_submit_ns) + 1,
        .ordinal = GTALLY_NO_ORDINAL};
}

static void add_up(rgp_counters counters, double *values)
{
    for (rgp_counter counter; rgp_next_counter(&counters, &counter); values++) {
        *values = counters.interval_count ? 0 : gtally_raw_missing(GTALLY_MISSING_DRIVER);
        for (uint32_t i = 0; i < counters.interval_count; i++)
            *values += rgp_value(&counter, i);
    }
}

static void explain_lack(capture_stream *self)
{
    if (self->inbox.has_missed_files)
        WARN_ONCE(self, "some captures were missed, as too many files were written to " RADV_FOLDER
                        "; raise /proc/sys/fs/inotify/max_queued_events");
    else if (!self->capture_count && self->takes_frames)
        WARN_ONCE(self, "RADV made no capture of this GPU. It counts frames by presents alone; for "
                        "a program with none, choose the work with --submits");
    else if (!self->capture_count)
        WARN_ONCE(self, "RADV made no capture of this GPU. Either no submit finished, or RADV's "
                        "messages on the program's stderr say why; if they name a buffer that was "
                        "too small, raise that variable");
    else if (!self->interval_count && !self->waves)
        WARN_ONCE(self, "RADV's captures have no samples; a submit needs more than 4096 clocks of "
                        "work to give one");
}

static bool take_capture(capture_stream *self)
{
    while (rgp_inbox_next(&self->inbox)) {
        if (claim(self)) {
            self->capture_count++;
            self->interval_count += self->inbox.file.counters.interval_count;
            return true;
        }
    }
    return false;
}

static bool next_counters(capture_stream *self, gtally_interval *interval, double *values)
{
    if (!take_capture(self))
        return false;
    *interval = interval_of(self);
    add_up(self->inbox.file.counters, values);
    return true;
}

/* RADV drops a capture whose trace has filled its buffer. */
static bool next_waves(capture_stream *self, gtally_interval *interval, double *values)
{
    const rgp_file *file = &self->inbox.file;
    while (!sqtt_reader_next(self->waves, interval, values)) {
        if (!take_capture(self))
            return false;
        if (!sqtt_reader_load(self->waves, file, (sqtt_params){.is_marked = true},
                              time_at(self, file->first_work_ticks),
                              time_at(self, file->last_work_ticks) + 1))
            WARN_ONCE(self, "a thread trace was cut short or lost tokens, so some of its waves are "
                            "missing; close other programs that use the GPU, or raise "
                            "RADV_THREAD_TRACE_BUFFER_SIZE");
    }
    return true;
}

static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    (void)error;
    capture_stream *self = (capture_stream *)stream;
    for (*written = 0; *written < capacity && (self->waves ? next_waves : next_counters)(
                                                  self, &intervals[*written], values);
         ++*written)
        values += self->column_count;
    if (self->is_ending && *written < capacity) {
        self->is_ending = self->has_warned = false;
        explain_lack(self);
    }
    return GTALLY_OK;
}

const gtally_ext_stream capture_stream_functions = {
    .struct_size = sizeof capture_stream_functions,
    .open = open_stream,
    .close = close_stream,
    .environment = environment,
    .stop = stop,
    .drain = drain,
};

const gtally_ext_stream_frame capture_frame_functions = {sizeof capture_frame_functions,
                                                         open_for_frame};
