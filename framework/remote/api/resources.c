#include "remote/api/inspection.h"
#include "util/params.h"

#include <inttypes.h>
#include <stdlib.h>

struct gtally_resource_list {
    gtally_arena arena;
    GTALLY_ARRAY(gtally_event_resources) events;
};

gtally_status gtally_analysis_inspect(gtally_analysis *analysis, const char *command,
                                      const char *option, const gtally_event_params *given,
                                      json_t **document, gtally_error *error)
{
    gtally_event_params params;
    gtally_status status = GTALLY_READ_PARAMS(&params, given, error);
    if (status != GTALLY_OK)
        return status;
    gtally_job job;
    status = gtally_analysis_begin(analysis, command, &job, error);
    gtally_job_add(&job, option);
    const bool has_end = params.event_count && params.event_count <= INT64_MAX - params.first_event;
    gtally_job_add_option(
        &job, "--event",
        has_end ? gtally_arena_format(&job.arena, "%" PRIu64 "-%" PRIu64, params.first_event,
                                      params.first_event + params.event_count - 1)
                : gtally_arena_format(&job.arena, "%" PRIu64 "-", params.first_event));
    if (status == GTALLY_OK)
        status = gtally_analysis_read_json(analysis, &job, true, document, error);
    gtally_job_release(&job);
    return status;
}

#define NUMBER(key) ((uint32_t)gtally_member_number(object, key))

gtally_resource_info gtally_read_resource(gtally_arena *arena, const json_t *object)
{
    return (gtally_resource_info){sizeof(gtally_resource_info),
                                  NUMBER("resource"),
                                  gtally_copy_member(arena, object, "name"),
                                  gtally_member_number(object, "bytes"),
                                  strcmp(gtally_member_text(object, "type"), "image") == 0,
                                  NUMBER("format_id"),
                                  gtally_copy_member(arena, object, "format"),
                                  NUMBER("width"),
                                  NUMBER("height"),
                                  NUMBER("depth"),
                                  NUMBER("mips"),
                                  NUMBER("layers"),
                                  NUMBER("samples")};
}

static uint32_t value_named(const char *(*name_of)(uint32_t), const char *text)
{
    uint32_t value = 0;
    while (name_of(value) && strcmp(name_of(value), text) != 0)
        value++;
    return value;
}

static gtally_resource_use read_use(gtally_arena *arena, const json_t *object)
{
    const gtally_resource_info resource = gtally_read_resource(arena, object);
    const char *access = gtally_member_text(object, "access");
    return (gtally_resource_use){
        .struct_size = sizeof(gtally_resource_use),
        .role = value_named(gtally_role_name, gtally_member_text(object, "role")),
        .resource = gtally_arena_copy(arena, &resource, 1, sizeof resource),
        .view = {gtally_member_number(object, "view_offset"),
                 gtally_member_number(object, "view_bytes"), NUMBER("view_format_id"),
                 NUMBER("view_aspects"), NUMBER("view_first_mip"), NUMBER("view_mips"),
                 NUMBER("view_first_layer"), NUMBER("view_layers")},
        .access = (strstr(access, "read") ? GTALLY_READS : 0) |
                  (strstr(access, "write") ? GTALLY_WRITES : 0),
        .evidence = value_named(gtally_evidence_name, gtally_member_text(object, "known_from")),
        .stages = NUMBER("stages"),
        .set = NUMBER("set"),
        .binding = NUMBER("set_binding"),
        .index = NUMBER("index"),
        .slot = gtally_copy_member(arena, object, "binding"),
    };
}

static gtally_event_resources read_event(gtally_arena *arena, const json_t *object,
                                         const gtally_resource_use *uses)
{
    const char *unlisted = gtally_member_text(object, "unlisted");
    return (gtally_event_resources){
        .struct_size = sizeof(gtally_event_resources),
        .unlisted = (strstr(unlisted, "addresses") ? GTALLY_UNLISTED_ADDRESSES : 0) |
                    (strstr(unlisted, "descriptors") ? GTALLY_UNLISTED_DESCRIPTORS : 0) |
                    (strstr(unlisted, "elements") ? GTALLY_UNLISTED_ELEMENTS : 0),
        .event = gtally_member_number(object, "event"),
        .kind = gtally_copy_member(arena, object, "kind"),
        .command = gtally_copy_member(arena, object, "command"),
        .label = gtally_arena_text(arena, gtally_member_text(object, "label")),
        .uses = uses,
    };
}

static bool read_rows(gtally_resource_list *list, const json_t *rows)
{
    gtally_resource_use *uses =
        GTALLY_ARENA_NEW(&list->arena, gtally_resource_use, json_array_size(rows));
    gtally_event_resources *event = NULL;
    for (size_t i = 0; uses && i < json_array_size(rows); i++) {
        const json_t *object = json_array_get(rows, i);
        if (!event || event->event != gtally_member_number(object, "event")) {
            if (!GTALLY_APPEND(&list->events, read_event(&list->arena, object, uses)))
                return false;
            event = &list->events.items[list->events.count - 1];
        }
        if (NUMBER("resource")) {
            *uses++ = read_use(&list->arena, object);
            event->use_count++;
        }
    }
    return !list->arena.failed;
}

gtally_status gtally_analysis_resources(gtally_analysis *analysis,
                                        const gtally_event_params *params,
                                        gtally_resource_list **result, gtally_error *error)
{
    if (!analysis || !result)
        return GTALLY_FAIL_NULL(error);
    json_t *document = NULL;
    const gtally_status status =
        gtally_analysis_inspect(analysis, "resources", "--unused", params, &document, error);
    gtally_resource_list *list = status == GTALLY_OK ? calloc(1, sizeof *list) : NULL;
    const bool is_read = list && read_rows(list, json_object_get(document, "rows"));
    json_decref(document);
    if (is_read) {
        *result = list;
        return GTALLY_OK;
    }
    gtally_resource_list_destroy(list);
    return status == GTALLY_OK ? GTALLY_FAIL_MEMORY(error) : status;
}

void gtally_resource_list_destroy(gtally_resource_list *list)
{
    if (!list)
        return;
    gtally_arena_release(&list->arena);
    free(list->events.items);
    free(list);
}

const gtally_event_resources *gtally_resource_list_event(const gtally_resource_list *list,
                                                         uint64_t index)
{
    return list && index < list->events.count ? &list->events.items[index] : NULL;
}
