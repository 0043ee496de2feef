/* Plays a submit's notes, and writes down what each event uses. */
#include "vulkan/inspector_layer/request.h"
#include "vulkan/inspector_layer/resources/tracking.h"

#include <stdlib.h>
#include <string.h>

/* What a command buffer starts without. */
typedef struct bound_state {
    const gtally_note *sets[GTALLY_BIND_NONE][GTALLY_MAX_SETS];
    const gtally_note *vertices[GTALLY_MAX_STREAMS];
    const gtally_note *feedback[GTALLY_MAX_STREAMS];
    const gtally_note *indices;
    bool feeds_back;
} bound_state;

typedef struct gtally_bindings {
    bound_state bound;
    GTALLY_ARRAY(gtally_attachment) attachments; /* a copy, since a pass may span submits */
    uint32_t subpass;
    GTALLY_ARRAY(gtally_recorded_use) uses; /* of the next event */
    uint32_t unlisted;
} gtally_bindings;

gtally_bindings *gtally_bindings_create(const gtally_inspected_device *device)
{
    return calloc(device->base.queue_count + 1, sizeof(gtally_bindings));
}

void gtally_bindings_destroy(const gtally_inspected_device *device, gtally_bindings *queues)
{
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        free(queues[i].attachments.items);
        free(queues[i].uses.items);
    }
    free(queues);
}

static void add(gtally_bindings *state, const gtally_subresource *part, gtally_recorded_use use)
{
    use.resource = part->resource;
    use.view = part->view;
    if (use.resource)
        gtally_log_memory(GTALLY_APPEND(&state->uses, use));
}

static void add_operand(gtally_bindings *state, const gtally_note *note)
{
    uint32_t index = 0;
    for (size_t i = state->uses.count; i-- > 0 && !index;)
        index = state->uses.items[i].role == note->role ? state->uses.items[i].index + 1 : 0;
    add(state, &note->part,
        (gtally_recorded_use){.role = note->role,
                              .index = index,
                              .evidence = GTALLY_FROM_COMMAND,
                              .access = note->role == GTALLY_ROLE_DESTINATION ? GTALLY_WRITES
                                                                              : GTALLY_READS});
}

static void log_layout(gtally_subresource part, VkImageLayout layout, bool is_by_event)
{
    gtally_layout_record *record = gtally_request_get()->follows_layouts && part.resource
                                       ? gtally_log_add(GTALLY_RECORD_LAYOUT, sizeof *record)
                                       : NULL;
    if (record)
        *record =
            (gtally_layout_record){record->head, part.resource, is_by_event, layout, part.view};
}

/* A push keeps the descriptors that it does not write. */
static void inherit_push(gtally_descriptor_set *set, const gtally_note *earlier)
{
    const gtally_descriptor_set *before = earlier ? earlier->set : NULL;
    if (!set || set->handle || !before || before->handle || before->count != set->count)
        return;
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->descriptors[i].type == VK_DESCRIPTOR_TYPE_SAMPLER)
            set->descriptors[i] = before->descriptors[i];
    }
}

static void play(gtally_bindings *state, const gtally_note *note)
{
    bound_state *bound = &state->bound;
    switch (note->type) {
    case GTALLY_NOTE_BEGIN:
        *bound = (bound_state){0};
        break;
    case GTALLY_NOTE_USE:
        add_operand(state, note);
        break;
    case GTALLY_NOTE_STREAM:
        *(note->role == GTALLY_ROLE_INDEX    ? &bound->indices
          : note->role == GTALLY_ROLE_VERTEX ? &bound->vertices[note->index]
                                             : &bound->feedback[note->index]) = note;
        break;
    case GTALLY_NOTE_FEEDBACK:
        bound->feeds_back = note->index;
        break;
    case GTALLY_NOTE_SET:
        inherit_push(note->set, bound->sets[note->point][note->index]);
        bound->sets[note->point][note->index] = note;
        break;
    case GTALLY_NOTE_PASS:
        state->attachments.count = state->subpass = 0;
        for (uint32_t i = 0; i < note->index; i++)
            gtally_log_memory(GTALLY_APPEND(&state->attachments, note->attachments[i]));
        break;
    case GTALLY_NOTE_LAYOUT:
        log_layout(note->part, note->layout, false);
        break;
    }
}

/* Fills in `stages`, `access` and `evidence` for the use's set and binding. */
static void ask_shaders(const gtally_stages *stages, gtally_recorded_use *use)
{
    use->evidence = stages ? GTALLY_FROM_SHADER : GTALLY_FROM_BINDING;
    for (uint32_t s = 0; stages && s < stages->count; s++) {
        const gtally_shader_uses *uses = stages->items[s].facts;
        if (!uses)
            use->evidence = GTALLY_FROM_BINDING;
        for (uint32_t i = 0; uses && i < uses->count; i++) {
            if (uses->items[i].set == use->set && uses->items[i].binding == use->binding) {
                use->stages |= stages->items[s].stage;
                use->access |= uses->items[i].access;
            }
        }
    }
}

static const struct {
    gtally_role role;
    bool is_writable;
} descriptor_types[] = {
    [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = {GTALLY_ROLE_SAMPLED, false},
    [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = {GTALLY_ROLE_SAMPLED, false},
    [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = {GTALLY_ROLE_STORAGE, true},
    [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = {GTALLY_ROLE_TEXEL, false},
    [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = {GTALLY_ROLE_TEXEL, true},
    [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = {GTALLY_ROLE_UNIFORM, false},
    [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = {GTALLY_ROLE_STORAGE, true},
    [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC] = {GTALLY_ROLE_UNIFORM, false},
    [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC] = {GTALLY_ROLE_STORAGE, true},
    [VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT] = {GTALLY_ROLE_INPUT, false},
};

static void add_element(gtally_bindings *state, const gtally_note *note,
                        const gtally_set_binding *binding, gtally_recorded_use use)
{
    gtally_subresource part = note->set->descriptors[binding->first + use.index];
    if (!part.resource)
        return;
    use.role = descriptor_types[part.type].role;
    if (use.evidence == GTALLY_FROM_BINDING)
        use.access = GTALLY_READS | (descriptor_types[part.type].is_writable ? GTALLY_WRITES : 0);
    /* Which of an array's elements a shader picks is known only as it runs. */
    if (use.access && binding->count > 1)
        use.evidence = GTALLY_FROM_BINDING;
    if (binding->is_dynamic && note->dynamic_offsets)
        part.view.offset += note->dynamic_offsets[binding->first_offset + use.index];
    add(state, &part, use);
}

static void add_binding(gtally_bindings *state, const gtally_stages *stages,
                        const gtally_note *note, const gtally_set_binding *binding)
{
    gtally_recorded_use use = {.set = note->index, .binding = binding->number};
    ask_shaders(stages, &use);
    const uint32_t room = note->set->count - binding->first;
    const uint32_t count = binding->count < room ? binding->count : room;
    const size_t most = state->uses.count + GTALLY_MAX_LISTED_ELEMENTS;
    for (; use.index < count && state->uses.count < most; use.index++)
        add_element(state, note, binding, use);
    if (use.index == count)
        return;
    if (use.access || use.evidence == GTALLY_FROM_BINDING)
        state->unlisted |= GTALLY_UNLISTED_ELEMENTS;
    const uint32_t wanted = gtally_request_get()->wanted_element;
    if (wanted >= use.index && wanted < count) {
        use.index = wanted;
        add_element(state, note, binding, use);
    }
}

static void add_descriptors(gtally_bindings *state, const gtally_command_entry *event)
{
    const gtally_note *const *sets = state->bound.sets[event->point];
    for (uint32_t i = 0; i < GTALLY_MAX_SETS; i++) {
        const gtally_set_layout *layout = sets[i] && sets[i]->set ? sets[i]->set->layout : NULL;
        for (uint32_t b = 0; layout && b < layout->binding_count; b++)
            add_binding(state, event->stages, sets[i], &layout->bindings[b]);
    }
    for (uint32_t s = 0; event->stages && s < event->stages->count; s++) {
        const gtally_shader_uses *uses = event->stages->items[s].facts;
        if (uses && uses->has_addresses)
            state->unlisted |= GTALLY_UNLISTED_ADDRESSES;
        for (uint32_t i = 0; uses && i < uses->count; i++) {
            if (uses->items[i].set >= GTALLY_MAX_SETS || !sets[uses->items[i].set])
                state->unlisted |= GTALLY_UNLISTED_DESCRIPTORS;
        }
    }
}

static void add_stream(gtally_bindings *state, const gtally_note *note, uint32_t access,
                       gtally_evidence evidence)
{
    if (note)
        add(state, &note->part,
            (gtally_recorded_use){
                .role = note->role, .index = note->index, .access = access, .evidence = evidence});
}

static void add_streams(gtally_bindings *state, const gtally_command_entry *event)
{
    const bound_state *bound = &state->bound;
    bool has_inputs = true;
    for (uint32_t s = 0; event->stages && s < event->stages->count; s++) {
        const gtally_shader_uses *uses = event->stages->items[s].facts;
        if (uses && event->stages->items[s].stage == VK_SHADER_STAGE_VERTEX_BIT)
            has_inputs = uses->has_inputs;
    }
    for (uint32_t i = 0; i < GTALLY_MAX_STREAMS; i++) {
        add_stream(state, bound->vertices[i], has_inputs ? GTALLY_READS : 0,
                   has_inputs ? GTALLY_FROM_BINDING : GTALLY_FROM_SHADER);
        add_stream(state, bound->feeds_back ? bound->feedback[i] : NULL, GTALLY_WRITES,
                   GTALLY_FROM_BINDING);
    }
    if (strstr(gtally_commands[event->command].name, "Indexed"))
        add_stream(state, bound->indices, GTALLY_READS, GTALLY_FROM_COMMAND);
}

static bool is_kind(const gtally_command_entry *event, const char *kind)
{
    return strcmp(gtally_commands[event->command].kind, kind) == 0;
}

static void add_attachments(gtally_bindings *state, const gtally_command_entry *event)
{
    const bool loads = is_kind(event, "load"), stores = is_kind(event, "store");
    for (size_t i = 0; i < state->attachments.count; i++) {
        const gtally_attachment *attachment = &state->attachments.items[i];
        const gtally_role role = attachment->role;
        /* A shader reaches its input attachments through descriptors. */
        if (attachment->subpass != state->subpass || role == GTALLY_ROLE_INPUT ||
            (role == GTALLY_ROLE_RESOLVE && !stores))
            continue;
        const bool tests = role == GTALLY_ROLE_DEPTH && event->point == GTALLY_BIND_GRAPHICS;
        add(state, &attachment->part,
            (gtally_recorded_use){
                .role = role,
                .index = attachment->index,
                .access = loads ? attachment->loading : GTALLY_WRITES | (tests ? GTALLY_READS : 0),
                .evidence = loads || stores ? GTALLY_FROM_COMMAND : GTALLY_FROM_BINDING});
    }
}

/* Whether it reaches memory by an address, or through an object that is not followed. `state` has
 * only its operands so far. */
static bool has_unlisted_operands(const gtally_bindings *state, const gtally_command_entry *event)
{
    const bool is_on_attachments = event->command == GTALLY_CmdClearAttachments ||
                                   event->command == GTALLY_CmdBeginCustomResolveEXT;
    const bool has_operands =
        event->work == GTALLY_WORK_TRANSFER
            ? !is_on_attachments
            : strstr(gtally_commands[event->command].name, "Indirect") != NULL;
    return (event->work & (GTALLY_WORK_RAYS | GTALLY_WORK_GENERATED | GTALLY_WORK_OTHER)) ||
           (has_operands && !state->uses.count);
}

static void log_event(gtally_inspected_queue *queue, gtally_bindings *state,
                      const gtally_command_entry *event)
{
    if (has_unlisted_operands(state, event))
        state->unlisted |= GTALLY_UNLISTED_ADDRESSES;
    if (event->point != GTALLY_BIND_NONE)
        add_descriptors(state, event);
    if (event->work == GTALLY_WORK_DRAW)
        add_streams(state, event);
    if (event->point == GTALLY_BIND_GRAPHICS || event->work == GTALLY_WORK_PASS ||
        event->command == GTALLY_CmdClearAttachments)
        add_attachments(state, event);

    gtally_label_path_write(&queue->labels, gtally_log_writer());
    const size_t bytes = state->uses.count * sizeof *state->uses.items;
    gtally_event_record *record = gtally_log_add(GTALLY_RECORD_EVENT, sizeof *record + bytes);
    if (!record)
        return;
    *record = (gtally_event_record){record->head,
                                    queue->device->number,
                                    queue->base.number,
                                    queue->event_count,
                                    {event->fingerprint, (uintptr_t)event->data},
                                    event->command,
                                    queue->labels.written,
                                    state->unlisted,
                                    (uint32_t)state->uses.count};
    if (bytes)
        memcpy(record->uses, state->uses.items, bytes);
}

/* A pass changes the layouts of all of an attachment's aspects, whichever its view names. */
static void log_final_layouts(const gtally_bindings *state)
{
    for (size_t i = 0; i < state->attachments.count; i++) {
        const gtally_attachment *attachment = &state->attachments.items[i];
        gtally_subresource part = attachment->part;
        for (size_t is_stencil = 0; is_stencil < 2 && attachment->final_layouts[0]; is_stencil++) {
            part.view.aspects = is_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT
                                           : VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT;
            log_layout(part, attachment->final_layouts[is_stencil], true);
        }
    }
}

void gtally_tracking_visit(gtally_inspected_queue *queue, const gtally_command_entry *entry)
{
    gtally_bindings *state = &gtally_tracking_of(queue->device)->queues[queue->base.number];
    if (entry->type == GTALLY_COMMAND_NOTE) {
        play(state, entry->data);
        return;
    }
    const gtally_timing timing = gtally_request_timing(queue);
    const bool is_wanted = timing == GTALLY_IN_RANGE ||
                           (timing == GTALLY_UNNUMBERED && !gtally_request_get()->region_count);
    if (is_wanted && !queue->is_replayers_own && gtally_log_writer())
        log_event(queue, state, entry);
    if (is_kind(entry, "load"))
        log_final_layouts(state);
    state->subpass += is_kind(entry, "store");
    state->uses.count = state->unlisted = 0;
}
