/* Vulkan's numbers, and its structs of 32-bit numbers, as JSON. NULL when memory runs out. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SHADERS_JSON_ROWS_H
#define GTALLY_VULKAN_PROFILER_LAYER_SHADERS_JSON_ROWS_H

#include <jansson.h>
#include <stdint.h>
#include <string.h>

static inline json_t *gtally_words_json(const void *words, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        json_array_append_new(list, json_integer(word));
    }
    return list;
}

static inline json_t *gtally_rows_json(const void *rows, uint32_t count, size_t row_bytes)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, gtally_words_json((const char *)rows + i * row_bytes,
                                                      row_bytes / sizeof(uint32_t)));
    return list;
}

#define GTALLY_SET_ROWS(object, key, rows, count) \
    json_object_set_new((object), (key), gtally_rows_json((rows), (count), sizeof *(rows)))
#define GTALLY_SET_WORD(object, key, word) json_object_set_new((object), (key), json_integer(word))

#endif
