#include "records/pipeline_facts.h"

#include "util/utf8.h"

#include <string.h>
#include <sys/param.h>

const char *const gtally_pipeline_fact_names[GTALLY_FACT_COUNT] = {
    [GTALLY_FACT_MODULE] = "module",
    [GTALLY_FACT_SOURCE] = "source",
    [GTALLY_FACT_ENTRY] = "entry",
    [GTALLY_FACT_LABEL] = "label",
    [GTALLY_FACT_FUNCTION] = "function",
    [GTALLY_FACT_VARIABLES] = "variables",
    [GTALLY_FACT_OPERATIONS] = "operations",
    [GTALLY_FACT_RESOURCES] = "resources",
    [GTALLY_FACT_INSTRUCTIONS] = "instructions",
    [GTALLY_FACT_WORKGROUP] = "workgroup",
    [GTALLY_FACT_TARGET] = "target",
    [GTALLY_FACT_VERTEX] = "vertex",
    [GTALLY_FACT_CONSTANTS] = "constants",
    [GTALLY_FACT_QUALIFIERS] = "qualifiers",
};

gtally_fact_kind gtally_pipeline_fact_named(const char *name)
{
    gtally_fact_kind fact = 0;
    while (fact < GTALLY_FACT_COUNT && strcmp(gtally_pipeline_fact_names[fact], name) != 0)
        fact++;
    return fact;
}

void gtally_fold_numbers(char *label)
{
    char *to = label;
    for (const char *from = label; *from; to++) {
        const size_t digits = strspn(from, "0123456789");
        *to = digits ? 'N' : *from;
        from += MAX(digits, 1);
    }
    *to = '\0';
}

bool gtally_share_label(char shared[GTALLY_SHARED_LABEL_BYTES], const char *label)
{
    if (strcmp(shared, GTALLY_SEVERAL_LABELS) == 0)
        return false;
    char next[GTALLY_SHARED_LABEL_BYTES];
    gtally_utf8_copy(next, sizeof next, *label ? label : GTALLY_SEVERAL_LABELS);
    char *aside = strstr(next + 1, " (");
    if (aside)
        *aside = '\0';
    if (*shared && strcmp(shared, next) != 0) {
        char folded[GTALLY_SHARED_LABEL_BYTES];
        memcpy(folded, shared, strlen(shared) + 1);
        gtally_fold_numbers(folded);
        gtally_fold_numbers(next);
        if (strcmp(folded, next) != 0)
            memcpy(next, GTALLY_SEVERAL_LABELS, sizeof GTALLY_SEVERAL_LABELS);
    }
    const bool changed = strcmp(shared, next) != 0;
    memcpy(shared, next, strlen(next) + 1);
    return changed;
}
