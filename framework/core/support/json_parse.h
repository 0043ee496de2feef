/* Parsing JSON, so that a failed allocation is never passed over. jansson alone
 * drops a character when it cannot grow a buffer, and goes on. Any thread. */
#ifndef GTALLY_CORE_SUPPORT_JSON_PARSE_H
#define GTALLY_CORE_SUPPORT_JSON_PARSE_H

#include <gputally/abi/status.h>
#include <jansson.h>

/* GTALLY_ERROR_INPUT has jansson's message. A repeated key is refused. */
gtally_status gtally_json_parse(const char *text, size_t length, json_t **root,
                                gtally_error *error);

#endif
