#include "core/context/binding.h"
#include "core/plan/json_schema.h"
#include "core/plan/plan_json.h"
#include "core/plan/plan_state.h"
#include "util/error.h"
#include "util/json.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static json_t *write_fields(json_t *object, const gtally_schema *schema, const char *owner);

static json_t *write_array(const gtally_schema *schema, const char *items, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; array && i < count; i++) {
        if (json_array_append_new(array,
                                  write_fields(json_object(), schema, items + i * schema->bytes))) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *write_field(const gtally_json_field *field, const char *owner)
{
    const void *member = owner + field->offset;
    switch (field->type) {
    case GTALLY_FIELD_UINT32:
        return json_integer(*(const uint32_t *)member);
    case GTALLY_FIELD_INT32:
        return json_integer(*(const int32_t *)member);
    case GTALLY_FIELD_BITS:
        return json_integer(*(const int64_t *)member);
    case GTALLY_FIELD_DOUBLE:
        return json_real(*(const double *)member);
    case GTALLY_FIELD_CHARS:
        return gtally_json_text(member);
    case GTALLY_FIELD_UUID:
        return json_string(gtally_uuid_to_text(member).text);
    case GTALLY_FIELD_OBJECT:
        return write_fields(json_object(), field->inner, member);
    case GTALLY_FIELD_POINTER:
        return write_fields(json_object(), field->inner, *(const char *const *)member);
    case GTALLY_FIELD_ARRAY:
        return write_array(field->inner, *(const char *const *)member,
                           *(const uint32_t *)(owner + field->count_offset));
    default:
        return gtally_json_text(*(const char *const *)member);
    }
}

static bool is_empty(const gtally_json_field *field, const char *owner)
{
    if (field->type == GTALLY_FIELD_ARRAY)
        return *(const uint32_t *)(owner + field->count_offset) == 0;
    const size_t size = field->type == GTALLY_FIELD_CHARS ? 1 : field->size;
    for (size_t i = 0; i < size; i++)
        if (owner[field->offset + i])
            return false;
    return true;
}

/* Takes over `object`, and gives it back or NULL. */
static json_t *write_fields(json_t *object, const gtally_schema *schema, const char *owner)
{
    for (const gtally_json_field *field = schema->fields; object && field->key; field++) {
        if (!is_empty(field, owner) &&
            json_object_set_new(object, field->key, write_field(field, owner))) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

typedef struct text_buffer {
    GTALLY_ARRAY(char) bytes;
    bool failed; /* jansson overlooks a failure while it writes a key */
} text_buffer;

static int append(const char *text, size_t length, void *user_data)
{
    text_buffer *buffer = user_data;
    if (!GTALLY_RESERVE(&buffer->bytes, length + 1)) {
        buffer->failed = true;
        return -1;
    }
    memcpy(buffer->bytes.items + buffer->bytes.count, text, length);
    buffer->bytes.items[buffer->bytes.count += length] = '\0';
    return 0;
}

gtally_status gtally_plan_to_json(const gtally_plan *plan, char **json, gtally_error *error)
{
    json_t *root = write_fields(json_pack("{s:i}", GTALLY_PLAN_FORMAT_KEY, GTALLY_PLAN_FORMAT),
                                &gtally_recipe_schema, (const char *)&plan->recipe);
    text_buffer buffer = {0};
    const bool is_written =
        root && json_dump_callback(root, append, &buffer, JSON_COMPACT) == 0 && !buffer.failed;
    json_decref(root);
    if (!is_written)
        free(buffer.bytes.items);
    *json = is_written ? buffer.bytes.items : NULL;
    return is_written ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}
