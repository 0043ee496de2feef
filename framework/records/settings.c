#include "records/settings.h"

#include "util/array.h"
#include "util/error.h"
#include "util/quantity.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const sampling_names[] = {
    [GTALLY_SAMPLE_AUTO] = "auto",      [GTALLY_SAMPLE_EVENTS] = "event",
    [GTALLY_SAMPLE_PASSES] = "pass",    [GTALLY_SAMPLE_LABELS] = "label",
    [GTALLY_SAMPLE_SUBMITS] = "submit",
};

static bool take_number(const char **text, uint64_t *number)
{
    if (**text < '0' || **text > '9')
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return errno == 0;
}

const char *gtally_sampling_name(gtally_sampling sampling)
{
    return sampling_names[sampling];
}

gtally_status gtally_parse_sampling(const char *text, gtally_sampling *sampling,
                                    gtally_error *error)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(sampling_names); i++) {
        if (strcmp(text, sampling_names[i]) == 0) {
            *sampling = (gtally_sampling)i;
            return GTALLY_OK;
        }
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "cannot sample by '%s': use auto, event, pass, label or submit", text);
}

static gtally_status parse_range(const char *text, const char *things, uint64_t *first,
                                 uint64_t *last, gtally_error *error)
{
    const char *rest = text;
    *first = 0;
    bool valid = take_number(&rest, first);
    *last = *first;
    if (valid && *rest == '-') {
        rest++;
        *last = UINT64_MAX;
        valid = !*rest || take_number(&rest, last);
    }
    if (!valid || *rest || *last < *first)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "'%s' is no range of %s: write 5, 5-9 or 5-, counting from 0", text,
                           things);
    return GTALLY_OK;
}

gtally_status gtally_parse_frames(const char *text, uint64_t *first, uint64_t *last,
                                  gtally_error *error)
{
    return parse_range(text, "frames", first, last, error);
}

gtally_status gtally_parse_submits(const char *text, uint64_t *first, uint64_t *last,
                                   gtally_error *error)
{
    return parse_range(text, "submits", first, last, error);
}

gtally_status gtally_parse_duration(const char *text, uint64_t *duration_ns, gtally_error *error)
{
    const double longest_ns = 1e18;
    const char *rest = text;
    gtally_quantity time;
    if (!gtally_read_quantity(&rest, &time) && !*rest) {
        if (!*time.unit)
            time = (gtally_quantity){time.number, "s"};
        double ns;
        if (gtally_quantity_in_unit(&time, "ns", &ns) && ns >= 1 && ns <= longest_ns) {
            *duration_ns = (uint64_t)llround(ns);
            return GTALLY_OK;
        }
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "'%s' is no duration: write seconds above zero, as 2.5, or add a unit, as "
                       "40ms (ns, us, ms, s, min)",
                       text);
}

gtally_status gtally_parse_pause(const char *text, uint64_t *pause_ns, gtally_error *error)
{
    if (gtally_parse_duration(text, pause_ns, NULL) == GTALLY_OK &&
        *pause_ns <= GTALLY_LONGEST_PAUSE_NS)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "'%s' is no pause: write a time of at most %dms, as 200us", text,
                       GTALLY_LONGEST_PAUSE_NS / 1000000);
}

gtally_status gtally_parse_trigger(const char *text, gtally_trigger *trigger, gtally_error *error)
{
    const char *colon = strchr(text, ':');
    if (colon && colon[1]) {
        trigger->text = colon + 1;
        if (strncmp(text, "file:", strlen("file:")) == 0) {
            trigger->type = GTALLY_TRIGGER_FILE;
            return GTALLY_OK;
        }
        if (strncmp(text, "label:", strlen("label:")) == 0) {
            trigger->type = GTALLY_TRIGGER_LABEL;
            return GTALLY_OK;
        }
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "'%s' is no trigger: write file:PATH or label:TEXT", text);
}

uint64_t gtally_trigger_file_stamp(const gtally_trigger *trigger)
{
    struct stat facts;
    if (trigger->type != GTALLY_TRIGGER_FILE || stat(trigger->text, &facts) != 0)
        return 0;
    return (uint64_t)facts.st_ctim.tv_sec * GTALLY_NS_PER_S + (uint64_t)facts.st_ctim.tv_nsec + 1;
}

bool gtally_trigger_file_fires(const gtally_trigger *trigger)
{
    const uint64_t stamp = gtally_trigger_file_stamp(trigger);
    return stamp && stamp != trigger->stale_stamp;
}

gtally_status gtally_parse_count(const char *text, uint32_t least, uint32_t most, uint32_t *count,
                                 gtally_error *error)
{
    const char *rest = text;
    uint64_t number;
    if (!take_number(&rest, &number) || *rest || number < least || number > most)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "'%s' is not a whole number from %u to %u",
                           text, least, most);
    *count = (uint32_t)number;
    return GTALLY_OK;
}
