#include "in_program/options.h"

#include "records/environment.h"
#include "util/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_OUTPUT "gputally-records"

enum { DEFAULT_MAX_SLOTS = 1 << 20 };

typedef struct reader {
    const char *name; /* of the variable read last */
    gtally_status status;
    gtally_error *error;
} reader;

/* NULL if it is unset or empty, and after a failure. */
static const char *next(reader *in, const char *name)
{
    if (in->status != GTALLY_OK)
        return NULL;
    in->name = name;
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* The program may change its environment later. */
static const char *next_copy(reader *in, const char *name)
{
    const char *value = next(in, name);
    const char *copy = value ? strdup(value) : NULL;
    if (value && !copy)
        in->status = GTALLY_FAIL_MEMORY(in->error);
    return copy;
}

static void read_selection(reader *in, gtally_layer_settings *settings)
{
    gtally_plan_params *selection = &settings->selection;
    settings->plans = next_copy(in, GTALLY_ENV_PLANS);
    settings->files = next_copy(in, GTALLY_ENV_FILES);
    selection->counters = next_copy(in, GTALLY_ENV_COUNTERS);
    selection->sets = next_copy(in, GTALLY_ENV_SETS);
    const char *text = next(in, GTALLY_ENV_ALLOW_INFLATED);
    if (text && strcmp(text, "0") != 0)
        selection->flags |= GTALLY_PLAN_ALLOW_INFLATED;
    if ((text = next(in, GTALLY_ENV_PASS_SIZE)))
        in->status =
            gtally_parse_count(text, 1, UINT32_MAX, &selection->max_raw_per_pass, in->error);
}

static void read_sampling(reader *in, gtally_layer_settings *settings)
{
    settings->adapter = next_copy(in, GTALLY_ENV_ADAPTER);
    settings->pipeline = next_copy(in, GTALLY_ENV_PIPELINE);
    const char *text = next(in, GTALLY_ENV_PASS);
    settings->rotating = text && strcmp(text, "rotate") == 0;
    if (text && !settings->rotating)
        in->status = gtally_parse_count(text, 0, UINT16_MAX, &settings->pass, in->error);
    if ((text = next(in, GTALLY_ENV_SAMPLE)))
        in->status = gtally_parse_sampling(text, &settings->sampling, in->error);
    text = next(in, GTALLY_ENV_SHADERS);
    settings->keeps_shaders = !text || strcmp(text, "0") != 0;
    if ((text = next(in, GTALLY_ENV_ISOLATE)))
        in->status = gtally_parse_pause(text, &settings->pause_ns, in->error);
    if ((text = next(in, GTALLY_ENV_MAX_SLOTS)))
        in->status = gtally_parse_count(text, 1, UINT32_MAX, &settings->max_slots, in->error);
}

static void read_trigger(reader *in, const char *name, const char *stale_name,
                         gtally_trigger *trigger)
{
    const char *text = next(in, name);
    if (text)
        in->status = gtally_parse_trigger(text, trigger, in->error);
    if (text && in->status == GTALLY_OK && !(trigger->text = strdup(trigger->text)))
        in->status = GTALLY_FAIL_MEMORY(in->error);
    if ((text = next(in, stale_name)))
        trigger->stale_stamp = strtoull(text, NULL, 10);
}

static void read_frame_ends(reader *in, gtally_layer_settings *settings)
{
    settings->frame_label = next_copy(in, GTALLY_ENV_FRAME_LABEL);
    const char *text = next(in, GTALLY_ENV_FRAME_EVERY);
    if (text && settings->frame_label)
        in->status = GTALLY_FAIL(in->error, GTALLY_ERROR_INPUT,
                                 "set this or " GTALLY_ENV_FRAME_LABEL ", not both");
    else if (text)
        in->status = gtally_parse_count(text, 1, UINT32_MAX, &settings->frame_every, in->error);
}

static void read_window(reader *in, gtally_layer_settings *settings)
{
    const char *text = next(in, GTALLY_ENV_FRAMES);
    if (text)
        in->status =
            gtally_parse_frames(text, &settings->first_frame, &settings->last_frame, in->error);
    if ((text = next(in, GTALLY_ENV_SUBMITS)))
        in->status =
            gtally_parse_submits(text, &settings->first_submit, &settings->last_submit, in->error);
    if ((text = next(in, GTALLY_ENV_DURATION)))
        in->status = gtally_parse_duration(text, &settings->duration_ns, in->error);
    read_trigger(in, GTALLY_ENV_START, GTALLY_ENV_STALE_START, &settings->start);
    read_trigger(in, GTALLY_ENV_STOP, GTALLY_ENV_STALE_STOP, &settings->stop);
}

gtally_status gtally_layer_settings_read(gtally_layer_settings *settings, gtally_error *error)
{
    reader in = {.error = error};
    const char *output = next_copy(&in, GTALLY_ENV_OUTPUT);
    *settings = (gtally_layer_settings){
        .output = output ? output : DEFAULT_OUTPUT,
        .is_watched = next(&in, GTALLY_ENV_WATCHED) != NULL,
        .selection.struct_size = sizeof settings->selection,
        .max_slots = DEFAULT_MAX_SLOTS,
        .last_frame = UINT64_MAX,
        .last_submit = UINT64_MAX,
    };
    read_selection(&in, settings);
    read_sampling(&in, settings);
    read_frame_ends(&in, settings);
    read_window(&in, settings);
    if (in.status != GTALLY_OK)
        return GTALLY_FAIL(error, in.status, "%s: %s", in.name, error->message);
    return GTALLY_OK;
}

typedef struct option_text {
    char *start;
    size_t bytes;
} option_text;

__attribute__((format(printf, 2, 3))) static void append(option_text text, const char *format, ...)
{
    size_t length = strlen(text.start);
    if (length && length + 1 < text.bytes)
        text.start[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.start + length, text.bytes - length, format, arguments);
    va_end(arguments);
}

static void append_range(option_text text, const char *option, uint64_t first, uint64_t last)
{
    if (last != UINT64_MAX)
        append(text, "%s %" PRIu64 "-%" PRIu64, option, first, last);
    else if (first)
        append(text, "%s %" PRIu64 "-", option, first);
}

static void append_trigger(option_text text, const char *option, const gtally_trigger *trigger)
{
    if (trigger->type == GTALLY_TRIGGER_FILE)
        append(text, "%s file", option);
    else if (trigger->type == GTALLY_TRIGGER_LABEL)
        append(text, "%s label:%s", option, trigger->text);
}

void gtally_layer_settings_describe_window(const gtally_layer_settings *settings, char *text,
                                           size_t text_bytes)
{
    const option_text options = {text, text_bytes};
    text[0] = '\0';
    append_range(options, "--frames", settings->first_frame, settings->last_frame);
    append_range(options, "--submits", settings->first_submit, settings->last_submit);
    if (settings->duration_ns)
        append(options, "--duration %" PRIu64 "ns", settings->duration_ns);
    append_trigger(options, "--start", &settings->start);
    append_trigger(options, "--stop", &settings->stop);
    if (settings->frame_every)
        append(options, "--frame-every %u", settings->frame_every);
    if (settings->frame_label)
        append(options, "--frame-label %s", settings->frame_label);
    if (!text[0])
        append(options, "all");
}
