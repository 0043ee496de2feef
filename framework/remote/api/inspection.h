/* What the calls of <gputally/inspection.h> share. */
#ifndef GTALLY_REMOTE_API_INSPECTION_H
#define GTALLY_REMOTE_API_INSPECTION_H

#include "remote/api/commands.h"

#include <gputally/inspection.h>

/* Runs a command over some events, with one option of its own, and gives its JSON document. */
gtally_status gtally_analysis_inspect(gtally_analysis *analysis, const char *command,
                                      const char *option, const gtally_event_params *params,
                                      json_t **document, gtally_error *error);

/* 0 if that member is no integer. */
static inline uint64_t gtally_member_number(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

/* "" if that member is no text. */
static inline const char *gtally_member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* From a row of `resources`, or the description of a dump. */
gtally_resource_info gtally_read_resource(gtally_arena *arena, const json_t *object);

#endif
