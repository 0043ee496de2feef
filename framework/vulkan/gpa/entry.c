/* The ways in: the exports under both spellings, and the two function tables. */
#include "util/array.h"
#include "vulkan/gpa/call.h"

#include <sys/param.h>

#define CALL(version, name, body) gpa_enter(version) ? gpa_leave("Gpa" #name, (body)) : GPA_FAILED

/* The older spelling is 3.x's alone, so it also fills that table. */
#define SINCE_3(name, parameters, arguments) \
    GTALLY_EXPORT gpa_status GPA_##name parameters \
    { \
        return CALL(GPA_VERSION_3, name, gpa_##name arguments); \
    } \
    SINCE_4(name, parameters, arguments)
#define SINCE_4(name, parameters, arguments) \
    GTALLY_EXPORT gpa_status Gpa##name parameters \
    { \
        return CALL(GPA_VERSION_EITHER, name, gpa_##name arguments); \
    } \
    static gpa_status in_table_4_##name parameters \
    { \
        return CALL(GPA_VERSION_4, name, gpa_##name arguments); \
    }
#define STATUS_TEXT
#include "vulkan/gpa/functions.def"

GTALLY_EXPORT const char *GpaGetStatusAsStr(gpa_status status)
{
    return gpa_GetStatusAsStr(status);
}

GTALLY_EXPORT const char *GPA_GetStatusAsStr(gpa_status status)
{
    return gpa_GetStatusAsStr(status);
}

typedef void (*function)(void);

static const function table_3[] = {
#define SINCE_3(name, parameters, arguments) (function) GPA_##name,
#define SINCE_4(name, parameters, arguments)
#define STATUS_TEXT (function) gpa_GetStatusAsStr,
#include "vulkan/gpa/functions.def"
};

static const function table_4[] = {
#define SINCE_3(name, parameters, arguments) (function) in_table_4_##name,
#define SINCE_4 SINCE_3
#define STATUS_TEXT (function) gpa_GetStatusAsStr,
#include "vulkan/gpa/functions.def"
};

gpa_status gpa_GetFuncTable(void *table)
{
    gpa_table_header *header = table;
    if (!header)
        return GPA_FAIL_NULL();
    const gpa_table_header asked = *header;
    const bool is_3 = asked.major == 3;
    header->major = is_3 ? 3 : 4;
    header->minor = sizeof *header + (is_3 ? sizeof table_3 : sizeof table_4);
    if (asked.major != header->major)
        return GPA_FAIL(GPA_MAJOR_VERSION_MISMATCH, "it serves versions 3 and 4, and not %u",
                        asked.major);
    if (asked.minor > header->minor)
        return GPA_FAIL(GPA_MINOR_VERSION_MISMATCH,
                        "the table has %u bytes, and not %u; use the headers of 3.17 or 4.3",
                        header->minor, asked.minor);
    memcpy(header + 1, is_3 ? table_3 : table_4, MAX(asked.minor, sizeof *header) - sizeof *header);
    return GPA_OK;
}
