#include "core/catalog/advice.h"

#include "core/catalog/catalog_state.h"

#include <stdio.h>
#include <string.h>

const char *gtally_catalog_advice_on(const gtally_catalog *catalog, const char *name)
{
    char pattern[GTALLY_LONGEST_NAME + 3];
    const int length = snprintf(pattern, sizeof pattern, "%.*s.*", (int)strcspn(name, ".*"), name);
    for (size_t i = 0; length > 2 && i < catalog->providers.count; i++) {
        const char *advice = catalog->providers.items[i].advice;
        const char *found = advice ? strcasestr(advice, pattern) : NULL;
        if (found && (found == advice || found[-1] == ' '))
            return advice;
    }
    if (strcasecmp(pattern, "zone.*") == 0 && !catalog->is_stored)
        return "the frame profiler's zones are timed with any counters, so choose gpu.time";
    return NULL;
}
