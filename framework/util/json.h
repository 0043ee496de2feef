/* What jansson lacks for text from outside: a parser that reports a failed allocation, and strings
 * of any bytes. Any thread. */
#ifndef GTALLY_UTIL_JSON_H
#define GTALLY_UTIL_JSON_H

#include <gputally/abi/status.h>
#include <jansson.h>

/* Never passes over a failed allocation, where jansson alone drops a character and goes on.
 * GTALLY_ERROR_INPUT has jansson's message. A repeated key is refused. */
gtally_status gtally_json_parse(const char *text, size_t length, json_t **root,
                                gtally_error *error);

/* A JSON string of any bytes: what is not UTF-8 is repaired. NULL when memory runs out. */
json_t *gtally_json_text(const char *text);

static inline uint32_t gtally_json_word(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static inline const char *gtally_json_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

#endif
