/* The words for statuses, missing values, quality flags and the uses of resources. */
#include "core/context/binding.h"
#include "util/array.h"

#include <gputally/context.h>
#include <gputally/inspection.h>
#include <string.h>

static const char *const error_names[] = {
    [-GTALLY_ERROR_ARGUMENT] = "argument",
    [-GTALLY_ERROR_STATE] = "state",
    [-GTALLY_ERROR_INPUT] = "input",
    [-GTALLY_ERROR_NOT_FOUND] = "not_found",
    [-GTALLY_ERROR_UNSUPPORTED] = "unsupported",
    [-GTALLY_ERROR_PERMISSION] = "permission",
    [-GTALLY_ERROR_BUSY] = "busy",
    [-GTALLY_ERROR_LIMIT] = "limit",
    [-GTALLY_ERROR_MEMORY] = "memory",
    [-GTALLY_ERROR_IO] = "io",
    [-GTALLY_ERROR_DRIVER] = "driver",
    [-GTALLY_ERROR_DEVICE_LOST] = "device_lost",
    [-GTALLY_ERROR_TIMEOUT] = "timeout",
    [-GTALLY_ERROR_CANCELLED] = "cancelled",
};

static const struct {
    const char *name;
    const char *text;
} reasons[] = {
    [GTALLY_PRESENT] = {"present", "present"},
    [GTALLY_MISSING_UNDEFINED] = {"undefined", "undefined, as after a division by zero"},
    [GTALLY_MISSING_NOT_APPLICABLE] = {"not_applicable", "does not apply to this kind of work"},
    [GTALLY_MISSING_UNSUPPORTED] = {"unsupported",
                                    "not supported on this adapter, queue or kind of work"},
    [GTALLY_MISSING_PERMISSION] = {"permission", "no permission to read it"},
    [GTALLY_MISSING_CONFLICT] = {"conflict",
                                 "the program's own query, or another user, had the sampler"},
    [GTALLY_MISSING_REUSED] = {"reused", "the work ran again where its queries could not be reset"},
    [GTALLY_MISSING_SCOPE] = {"scope", "the sampler cannot start or stop at this place"},
    [GTALLY_MISSING_OVERFLOW] = {"overflow", "a limit on slots or buffered results was reached"},
    [GTALLY_MISSING_NOT_SAMPLED] = {"not_sampled", "no pass that collects it covered this work"},
    [GTALLY_MISSING_UNFINISHED] = {"unfinished",
                                   "the program or its recording ended before the work did"},
    [GTALLY_MISSING_DEVICE_LOST] = {"device_lost", "the device was lost"},
    [GTALLY_MISSING_DRIVER] = {"driver", "the driver failed, or delivered no result"},
    [GTALLY_MISSING_DIVERGED] = {"diverged", "the passes did different work here"},
    [GTALLY_MISSING_ASLEEP] = {"asleep", "the GPU is asleep, and reading would wake it"},
    [GTALLY_MISSING_TOO_SHORT] = {"too_short",
                                  "too short to be told from other work in a device-wide sample"},
};

static const struct {
    gtally_quality flag;
    const char *name;
} qualities[] = {
    {0, "measured"},
    {GTALLY_ESTIMATED, "estimated"},
    {GTALLY_INFLATED, "inflated"},
    {GTALLY_UNRELIABLE, "unreliable"},
    {GTALLY_UNCONFIRMED, "unconfirmed"},
    {GTALLY_PARTIAL, "partial"},
};

const char *gtally_version(void)
{
    return GTALLY_VERSION_TEXT;
}

const char *gtally_status_name(gtally_status status)
{
    if (status == GTALLY_OK)
        return "ok";
    if (status == GTALLY_NOT_READY)
        return "not_ready";
    return status < 0 && status > -(int)GTALLY_COUNT_OF(error_names) ? error_names[-status]
                                                                     : "unknown";
}

const char *gtally_missing_name(gtally_missing reason)
{
    return reason < GTALLY_COUNT_OF(reasons) ? reasons[reason].name : "unknown";
}

gtally_missing gtally_missing_named(const char *name)
{
    for (size_t i = 0; name && i < GTALLY_COUNT_OF(reasons); i++)
        if (strcmp(reasons[i].name, name) == 0)
            return (gtally_missing)i;
    return GTALLY_PRESENT;
}

const char *gtally_missing_text(gtally_missing reason)
{
    return reason < GTALLY_COUNT_OF(reasons) ? reasons[reason].text
                                             : "missing for a reason that this version cannot name";
}

const char *gtally_quality_name(gtally_quality flag)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(qualities); i++)
        if (qualities[i].flag == flag)
            return qualities[i].name;
    return "unknown";
}

gtally_missing gtally_missing_from_status(gtally_status status)
{
    switch (status) {
    case GTALLY_ERROR_PERMISSION:
        return GTALLY_MISSING_PERMISSION;
    case GTALLY_ERROR_BUSY:
        return GTALLY_MISSING_CONFLICT;
    case GTALLY_ERROR_UNSUPPORTED:
    case GTALLY_ERROR_NOT_FOUND:
        return GTALLY_MISSING_UNSUPPORTED;
    case GTALLY_ERROR_LIMIT:
    case GTALLY_ERROR_MEMORY:
        return GTALLY_MISSING_OVERFLOW;
    case GTALLY_ERROR_DEVICE_LOST:
        return GTALLY_MISSING_DEVICE_LOST;
    default:
        return GTALLY_MISSING_DRIVER;
    }
}

const char *gtally_role_name(gtally_role role)
{
    static const char *const names[] = {"uniform",  "storage", "sampled",  "texel",  "input",
                                        "color",    "depth",   "resolve",  "vertex", "index",
                                        "indirect", "count",   "feedback", "source", "destination"};
    return role < GTALLY_COUNT_OF(names) ? names[role] : NULL;
}

const char *gtally_evidence_name(gtally_evidence evidence)
{
    static const char *const names[] = {"binding", "shader", "command"};
    return evidence < GTALLY_COUNT_OF(names) ? names[evidence] : NULL;
}
