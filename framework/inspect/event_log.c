#include "inspect/event_log.h"

#include "inspect/formats.h"
#include "util/error.h"
#include "vulkan/registry/commands.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct log_reader {
    const gtally_inspection *inspection;
    gtally_event_range range;
    gtally_event_log *log;
    uint64_t moment;
    uint64_t event_moment; /* of the latest event, or 0 if something else has happened since */
    const char *paths[GTALLY_MAX_LABEL_DEPTH + 1]; /* by how many labels are open */
} log_reader;

static gtally_logged_resource *resource_of(const gtally_logged_process *process, uint32_t number)
{
    if (!process->resources.count)
        return NULL;
    /* A forked child has its parent's numbers behind it. */
    const uint32_t place = number - process->resources.items[0]->facts.number;
    return place < process->resources.count ? process->resources.items[place] : NULL;
}

static bool add_resource(log_reader *self, gtally_logged_process *process,
                         const gtally_resource_record *record)
{
    gtally_logged_resource *resource =
        GTALLY_ARENA_NEW(&self->log->arena, gtally_logged_resource, 1);
    if (!resource)
        return false;
    *resource =
        (gtally_logged_resource){record->resource, record->device, self->moment, UINT64_MAX};
    gtally_resource_info *facts = &resource->facts;
    facts->struct_size = sizeof *facts;
    if (facts->is_image) {
        const gtally_format_info *format = gtally_format_find(facts->format);
        facts->format_name =
            format ? format->name
                   : gtally_arena_format(&self->log->arena, "format %u", facts->format);
        facts->bytes = gtally_image_bytes(facts);
    }
    return GTALLY_APPEND(&process->resources, resource);
}

static bool add_event(log_reader *self, uint32_t number, const gtally_event_record *record)
{
    const gtally_queue_place *queue =
        gtally_inspection_queue(self->inspection, number, record->device, record->queue);
    const uint64_t event = queue ? queue->first_event + record->index : 0;
    if (!queue || record->index >= queue->event_count || event < self->range.first ||
        event > self->range.last)
        return true;
    gtally_resource_use *uses =
        GTALLY_ARENA_NEW(&self->log->arena, gtally_resource_use, record->use_count);
    uint32_t count = 0;
    for (uint32_t i = 0; uses && i < record->use_count; i++) {
        const gtally_recorded_use *use = &record->uses[i];
        const gtally_logged_resource *resource =
            resource_of(&self->log->processes.items[number], use->resource);
        if (resource)
            uses[count++] = (gtally_resource_use){
                sizeof *uses, use->role, &resource->facts, use->view,  use->access, use->evidence,
                use->stages,  use->set,  use->binding,     use->index, NULL};
    }
    const gtally_command_info *command = &gtally_commands[record->command];
    const gtally_logged_event logged = {{sizeof logged.facts, record->unlisted, event,
                                         command->kind, command->name,
                                         self->paths[record->label_depth], uses, count},
                                        queue,
                                        record->site,
                                        self->moment};
    return GTALLY_APPEND(&self->log->events, logged);
}

static void open_label(log_reader *self, const gtally_label_record *record)
{
    if (record->opens && record->keep < GTALLY_MAX_LABEL_DEPTH)
        self->paths[record->keep + 1] =
            gtally_arena_format(&self->log->arena, "%s%s%s", self->paths[record->keep],
                                record->keep ? "/" : "", record->text);
}

static bool take_record(void *user_data, uint32_t number, const gtally_record *record)
{
    log_reader *self = user_data;
    gtally_event_log *log = self->log;
    while (log->processes.count <= number) {
        if (!GTALLY_APPEND(&log->processes, (gtally_logged_process){0}))
            return false;
    }
    gtally_logged_process *process = &log->processes.items[number];
    const gtally_resource_name_record *naming = (const void *)record;
    const gtally_layout_record *layout = (const void *)record;
    gtally_logged_resource *named;
    const uint64_t event_moment = self->event_moment;
    self->event_moment = 0;
    self->moment++;
    switch (record->type) {
    case GTALLY_RECORD_RESOURCE:
        return add_resource(self, process, (const void *)record);
    case GTALLY_RECORD_RESOURCE_NAME:
        if ((named = resource_of(process, naming->resource)))
            named->facts.name = *naming->text ? gtally_arena_text(&log->arena, naming->text) : NULL;
        break;
    case GTALLY_RECORD_RESOURCE_END:
        if ((named = resource_of(process, naming->resource)))
            named->destroyed = self->moment;
        break;
    case GTALLY_RECORD_LABEL:
        open_label(self, (const void *)record);
        break;
    case GTALLY_RECORD_LAYOUT:
        self->event_moment = layout->is_by_event ? event_moment : 0;
        return GTALLY_APPEND(&process->layouts,
                             (gtally_logged_layout){*layout, self->event_moment ? self->event_moment
                                                                                : self->moment});
    case GTALLY_RECORD_EVENT:
        self->event_moment = self->moment;
        return add_event(self, number, (const void *)record) && !log->arena.failed;
    default:
        break;
    }
    return !log->arena.failed;
}

static int by_number(const void *left, const void *right)
{
    const gtally_logged_event *a = left, *b = right;
    return (a->facts.event > b->facts.event) - (a->facts.event < b->facts.event);
}

gtally_status gtally_event_log_read(gtally_inspection *inspection, gtally_event_range range,
                                    gtally_event_log *log)
{
    log_reader self = {.inspection = inspection, .range = range, .log = log};
    for (size_t i = 0; i < GTALLY_COUNT_OF(self.paths); i++)
        self.paths[i] = "";
    const gtally_status status = gtally_inspection_read(inspection, take_record, &self);
    if (log->events.count)
        qsort(log->events.items, log->events.count, sizeof *log->events.items, by_number);
    return status;
}

void gtally_event_log_release(gtally_event_log *log)
{
    for (size_t i = 0; i < log->processes.count; i++) {
        free(log->processes.items[i].resources.items);
        free(log->processes.items[i].layouts.items);
    }
    free(log->processes.items);
    free(log->events.items);
    gtally_arena_release(&log->arena);
    *log = (gtally_event_log){0};
}

bool gtally_is_descriptor(gtally_role role)
{
    return role <= GTALLY_ROLE_INPUT;
}

gtally_slot_name gtally_slot_name_of(const gtally_resource_use *use)
{
    gtally_slot_name name;
    const gtally_role role = use->role;
    const bool is_one_of_several = role == GTALLY_ROLE_COLOR || role == GTALLY_ROLE_RESOLVE ||
                                   role == GTALLY_ROLE_VERTEX || role == GTALLY_ROLE_FEEDBACK;
    const int length = gtally_is_descriptor(role)
                           ? snprintf(name.text, sizeof name.text, "%u.%u", use->set, use->binding)
                           : snprintf(name.text, sizeof name.text, "%s", gtally_role_name(role));
    if (use->index || is_one_of_several)
        snprintf(name.text + length, sizeof name.text - (size_t)length, "%s%u",
                 gtally_is_descriptor(role) ? "." : "", use->index);
    return name;
}

/* Gives the text after it, or NULL if there is no number. */
static const char *read_number(const char *text, uint32_t *number)
{
    char *end;
    if (!text || !isdigit((unsigned char)*text))
        return NULL;
    const unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return value <= UINT32_MAX ? end : NULL;
}

gtally_status gtally_parse_slot(const char *text, gtally_resource_use *slot, gtally_error *error)
{
    *slot = (gtally_resource_use){0};
    const char *rest = read_number(text, &slot->set);
    rest = rest && *rest == '.' ? read_number(rest + 1, &slot->binding) : NULL;
    if (rest && *rest == '.')
        rest = read_number(rest + 1, &slot->index);
    for (gtally_role role = GTALLY_ROLE_COLOR; gtally_role_name(role); role++) {
        const size_t length = strlen(gtally_role_name(role));
        if (strncasecmp(text, gtally_role_name(role), length) == 0) {
            slot->role = role;
            rest = text[length] ? read_number(text + length, &slot->index) : "";
        }
    }
    if (rest && !*rest)
        return GTALLY_OK;
    return GTALLY_FAIL(
        error, GTALLY_ERROR_INPUT,
        "'%s' is no binding: write SET.BINDING, SET.BINDING.ELEMENT, or one of color0, depth, "
        "resolve0, vertex0, index, indirect, count, feedback0, source and destination",
        text);
}
