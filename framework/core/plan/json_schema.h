/* The JSON form of a recipe, as tables that both the writer and the reader follow. */
#ifndef GTALLY_CORE_PLAN_JSON_SCHEMA_H
#define GTALLY_CORE_PLAN_JSON_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GTALLY_PLAN_FORMAT_KEY "plan_format"
#define GTALLY_PLAN_FORMAT 1

/* A field that is zero or NULL is left out, and an unknown key is passed over. */
typedef enum gtally_json_field_type {
    GTALLY_FIELD_END,
    GTALLY_FIELD_UINT32,
    GTALLY_FIELD_INT32,
    GTALLY_FIELD_BITS, /* uint64_t, written as the integer with the same bits */
    GTALLY_FIELD_DOUBLE,
    GTALLY_FIELD_TEXT,
    GTALLY_FIELD_NAME,  /* text that must be there */
    GTALLY_FIELD_CHARS, /* an array of `size` */
    GTALLY_FIELD_UUID,
    GTALLY_FIELD_OBJECT,
    GTALLY_FIELD_POINTER, /* to one object, which must be there */
    GTALLY_FIELD_ARRAY    /* a pointer to objects, with a uint32_t count */
} gtally_json_field_type;

typedef struct gtally_json_field {
    const char *key;
    gtally_json_field_type type;
    size_t offset;
    size_t size;
    const struct gtally_schema *inner;
    size_t count_offset;
} gtally_json_field;

typedef struct gtally_schema {
    size_t bytes;
    bool has_struct_size;
    const gtally_json_field *fields;
} gtally_schema;

extern const gtally_schema gtally_recipe_schema;

#endif
