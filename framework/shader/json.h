/* Small helpers for the JSON that describes pipelines. */
#ifndef GTALLY_SHADER_JSON_H
#define GTALLY_SHADER_JSON_H

#include <jansson.h>
#include <stdint.h>

/* A JSON string of any bytes: if they are not UTF-8, all but ASCII become '?'. */
json_t *gtally_json_any_text(const char *text);

static inline uint32_t gtally_json_word(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static inline const char *gtally_json_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

#endif
