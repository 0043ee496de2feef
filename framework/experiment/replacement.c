#include "experiment/replacement.h"

#include "util/error.h"

#include <stddef.h>

gtally_status gtally_replacement_load(const char *path, gtally_replacement *replacement,
                                      gtally_error *error)
{
    const gtally_status status =
        gtally_pipeline_list_load(&path, 1, NULL, &replacement->list, error);
    if (status != GTALLY_OK)
        return status;
    uint32_t count;
    const gtally_pipeline *found = gtally_pipeline_list_items(replacement->list, &count);
    if (count && found->problem)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s: %s", path, found->problem);
    if (count != 1 || found->stage_count != 1)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s has several entry points: compile the one that is to run alone",
                           path);
    replacement->stage = found->stages;
    return GTALLY_OK;
}

void gtally_replacement_release(gtally_replacement *replacement)
{
    gtally_pipeline_list_destroy(replacement->list);
}
