/* The calls that need no state: the version, and the names of constants. */
#include "util/array.h"
#include "vulkan/gpa/call.h"

gpa_status gpa_GetVersion(uint32_t *major, uint32_t *minor, uint32_t *build, uint32_t *update)
{
    if (!major || !minor || !build || !update)
        return GPA_FAIL_NULL();
    const bool is_3 = gpa_this_call.version == GPA_VERSION_3;
    *major = is_3 ? 3 : 4;
    *minor = is_3 ? 17 : 3;
    *build = *update = 0;
    return GPA_OK;
}

const char *gpa_GetStatusAsStr(gpa_status status)
{
    switch (status) {
#define CASE(name, value, text) \
    case value: \
        return text;
        GPA_STATUSES(CASE)
    default:
        return "An unknown status";
    }
}

static gpa_status pick(const char *const *texts, size_t count, uint32_t value, const char **text)
{
    if (!text)
        return GPA_FAIL_NULL();
    if (value >= count)
        return GPA_FAIL(GPA_INVALID_PARAMETER, "there is no type %u", value);
    *text = texts[value];
    return GPA_OK;
}

gpa_status gpa_GetDataTypeAsStr(uint32_t type, const char **text)
{
    static const char *const texts[] = {"gpa_float64", "gpa_uint64"};
    return pick(texts, GTALLY_COUNT_OF(texts), type, text);
}

gpa_status gpa_GetUsageTypeAsStr(uint32_t usage, const char **text)
{
    static const char *const texts[] = {"ratio", "percentage", "cycles",    "milliseconds",
                                        "bytes", "items",      "kilobytes", "nanoseconds"};
    return pick(texts, GTALLY_COUNT_OF(texts), usage, text);
}
