#include "core/context/binding.h"
#include "core/context/checks.h"
#include "core/plan/json_schema.h"
#include "core/plan/plan_json.h"
#include "core/plan/plan_state.h"
#include "util/error.h"
#include "util/json.h"

#include <stdio.h>
#include <string.h>

enum { MAX_JSON_BYTES = 64 << 20, MAX_PROVIDERS = 1024, MAX_BLOCKS = 4096 };

/* Strings stay in the JSON tree. */
typedef struct plan_reader {
    gtally_arena arena;
    const char *bad_key;
} plan_reader;

static bool read_fields(plan_reader *in, const gtally_schema *schema, const json_t *object,
                        char *owner);

static bool read_items(plan_reader *in, const gtally_json_field *field, const json_t *value,
                       char *owner)
{
    const bool is_array = field->type == GTALLY_FIELD_ARRAY;
    const size_t count = is_array ? json_array_size(value) : 1;
    char *items = gtally_arena_allocate(&in->arena, count, field->inner->bytes);
    *(char **)(owner + field->offset) = items;
    if (!items || is_array != json_is_array(value))
        return false;
    if (is_array)
        *(uint32_t *)(owner + field->count_offset) = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        if (!read_fields(in, field->inner, is_array ? json_array_get(value, i) : value,
                         items + i * field->inner->bytes))
            return false;
    return true;
}

static bool read_field(plan_reader *in, const gtally_json_field *field, const json_t *value,
                       char *owner)
{
    void *member = owner + field->offset;
    const json_int_t integer = json_integer_value(value);
    const char *text = json_string_value(value);
    switch (field->type) {
    case GTALLY_FIELD_UINT32:
        *(uint32_t *)member = (uint32_t)integer;
        return json_is_integer(value) && integer == (uint32_t)integer;
    case GTALLY_FIELD_INT32:
        *(int32_t *)member = (int32_t)integer;
        return json_is_integer(value) && integer == (int32_t)integer;
    case GTALLY_FIELD_BITS:
        *(uint64_t *)member = (uint64_t)integer;
        return json_is_integer(value);
    case GTALLY_FIELD_DOUBLE:
        *(double *)member = json_number_value(value);
        return json_is_number(value);
    case GTALLY_FIELD_CHARS:
        return text && (size_t)snprintf(member, field->size, "%s", text) < field->size;
    case GTALLY_FIELD_UUID:
        return text && gtally_uuid_from_text(text, member);
    case GTALLY_FIELD_OBJECT:
        return read_fields(in, field->inner, value, member);
    case GTALLY_FIELD_POINTER:
    case GTALLY_FIELD_ARRAY:
        return read_items(in, field, value, owner);
    default:
        return (*(const char **)member = text) != NULL;
    }
}

static bool read_fields(plan_reader *in, const gtally_schema *schema, const json_t *object,
                        char *owner)
{
    if (!json_is_object(object))
        return false;
    if (schema->has_struct_size)
        *(uint32_t *)owner = (uint32_t)schema->bytes;
    for (const gtally_json_field *field = schema->fields; field->key; field++) {
        const json_t *value = json_object_get(object, field->key);
        const bool is_required = field->type == GTALLY_FIELD_NAME ||
                                 field->type == GTALLY_FIELD_POINTER ||
                                 field->type == GTALLY_FIELD_OBJECT;
        if (value ? !read_field(in, field, value, owner) : is_required) {
            in->bad_key = in->bad_key ? in->bad_key : field->key;
            return false;
        }
    }
    return true;
}

static gtally_status check_recipe(const gtally_recipe *recipe, gtally_error *error)
{
    if (recipe->pass_count == 0 || recipe->pass_count > GTALLY_MAX_PASSES ||
        recipe->provider_count > MAX_PROVIDERS || recipe->counter_count == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "it has an impossible number of passes, providers or counters");
    uint64_t block_count = 0;
    for (uint32_t i = 0; i < recipe->provider_count; i++) {
        const gtally_provider *provider = &recipe->providers[i];
        block_count += provider->table->block_count;
        if (provider->kind > GTALLY_PROVIDER_UNSAMPLED || block_count > MAX_BLOCKS ||
            (provider->kind != GTALLY_PROVIDER_PLUGIN && provider->table->block_count))
            return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                               "provider %u has an impossible kind or size", i);
        const gtally_status status = gtally_check_table(provider->table, error);
        if (status != GTALLY_OK)
            return status;
    }
    return GTALLY_OK;
}

static gtally_status read_plan(const json_t *root, gtally_plan **plan, gtally_error *error)
{
    plan_reader in = {0};
    gtally_recipe recipe = {0};
    gtally_status status = GTALLY_OK;
    if (read_fields(&in, &gtally_recipe_schema, root, (char *)&recipe))
        status = check_recipe(&recipe, error);
    else if (in.arena.failed)
        status = GTALLY_ERROR_MEMORY;
    else
        status = GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "'%s' is absent or malformed", in.bad_key);
    if (status == GTALLY_OK)
        status = gtally_plan_from_recipe(&recipe, NULL, NULL, plan, error);
    gtally_arena_release(&in.arena);
    return status;
}

gtally_status gtally_plan_from_json(const char *json, size_t length, gtally_plan **plan,
                                    gtally_error *error)
{
    *plan = NULL;
    if (length > MAX_JSON_BYTES)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "the plan is larger than the limit of %d MiB",
                           MAX_JSON_BYTES >> 20);
    json_t *root = NULL;
    gtally_error cause;
    gtally_status status = gtally_json_parse(json, length, &root, &cause);
    const json_int_t format = json_integer_value(json_object_get(root, GTALLY_PLAN_FORMAT_KEY));
    if (format == GTALLY_PLAN_FORMAT)
        status = read_plan(root, plan, &cause);
    else if (root)
        status = GTALLY_FAIL(&cause, GTALLY_ERROR_INPUT, "it lacks '" GTALLY_PLAN_FORMAT_KEY "'");
    json_decref(root);
    if (format > GTALLY_PLAN_FORMAT)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "the plan has format %lld, newer than this gputally's %d; upgrade gputally",
            (long long)format, GTALLY_PLAN_FORMAT);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    return status == GTALLY_OK
               ? GTALLY_OK
               : GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "the plan is damaged: %s", cause.message);
}
