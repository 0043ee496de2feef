/* Plays a submit's notes, and writes down what each event uses. */
#include "vulkan/inspector_layer/request.h"
#include "vulkan/inspector_layer/resources/descriptor_memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What a command buffer starts without. */
typedef struct bound_state {
    const gtally_note *sets[GTALLY_BIND_NONE][GTALLY_MAX_SETS];
    const gtally_note *vertices[GTALLY_MAX_STREAMS];
    const gtally_note *feedback[GTALLY_MAX_STREAMS];
    const gtally_note *indices;
    bool feeds_back;
    VkDeviceAddress descriptor_buffers[GTALLY_MAX_SETS];
    gtally_heap_state heap;
} bound_state;

typedef struct gtally_bindings {
    const gtally_inspected_device *device;
    bound_state bound;
    GTALLY_ARRAY(gtally_attachment) attachments; /* a copy, since a pass may span submits */
    uint32_t subpass;
    GTALLY_ARRAY(gtally_recorded_use) uses; /* of the next event */
    uint32_t unlisted;
} gtally_bindings;

gtally_bindings *gtally_bindings_create(const gtally_inspected_device *device)
{
    gtally_bindings *queues = calloc(device->base.queue_count + 1, sizeof *queues);
    for (uint32_t i = 0; queues && i < device->base.queue_count; i++)
        queues[i].device = device;
    return queues;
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
    gtally_tracked *written =
        use.resource && (use.access & GTALLY_WRITES) ? gtally_tracked_numbered(use.resource) : NULL;
    if (written)
        written->is_written = true;
    if (use.resource)
        gtally_log_memory(GTALLY_APPEND(&state->uses, use));
}

static void add_operand(gtally_bindings *state, const gtally_note *note)
{
    uint32_t index = 0;
    state->unlisted |= note->is_unknown ? GTALLY_UNLISTED_ADDRESSES : 0;
    for (size_t i = state->uses.count; i-- > 0 && !index;)
        index = state->uses.items[i].role == note->role ? state->uses.items[i].index + 1 : 0;
    add(state, &note->part,
        (gtally_recorded_use){.role = note->role,
                              .index = index,
                              .evidence = GTALLY_FROM_COMMAND,
                              .access = note->role == GTALLY_ROLE_DESTINATION ? GTALLY_WRITES
                                                                              : GTALLY_READS});
}

void gtally_log_layout(gtally_subresource part, VkImageLayout layout, bool is_by_event)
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
    case GTALLY_NOTE_DESCRIPTOR_BUFFER:
        bound->descriptor_buffers[note->index] = note->address;
        break;
    case GTALLY_NOTE_HEAP:
        bound->heap.address = note->address;
        bound->heap.bytes = note->bytes;
        break;
    case GTALLY_NOTE_PUSH:
        memcpy(bound->heap.pushed + note->index, note->data, note->bytes);
        break;
    case GTALLY_NOTE_PASS:
        state->attachments.count = state->subpass = 0;
        for (uint32_t i = 0; i < note->index; i++)
            gtally_log_memory(GTALLY_APPEND(&state->attachments, note->attachments[i]));
        break;
    case GTALLY_NOTE_LAYOUT:
        gtally_log_layout(note->part, note->layout, false);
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

/* A binding of a set, or else what a shader takes from a heap. */
typedef struct descriptor_array {
    uint32_t count;
    const gtally_note *note;
    const gtally_set_binding *binding;
    const gtally_shader_use *mapped;
} descriptor_array;

static gtally_lookup find_element(const gtally_bindings *state, const descriptor_array *array,
                                  uint32_t element, gtally_subresource *part)
{
    const gtally_note *note = array->note;
    const gtally_set_binding *binding = array->binding;
    if (array->mapped)
        return gtally_find_in_heap(state->device, &state->bound.heap, array->mapped, element, part);
    if (!note->set)
        return gtally_find_in_buffer(
            state->device,
            state->bound.descriptor_buffers[note->buffer_index % GTALLY_MAX_SETS] + note->address,
            binding, element, part);
    *part = note->set->descriptors[binding->first + element];
    if (binding->is_dynamic && note->dynamic_offsets)
        part->view.offset += note->dynamic_offsets[binding->first_offset + element];
    return GTALLY_FOUND;
}

/* False if the array has ended. */
static bool add_element(gtally_bindings *state, const descriptor_array *array,
                        gtally_recorded_use use)
{
    gtally_subresource part;
    const gtally_lookup lookup = find_element(state, array, use.index, &part);
    if (lookup == GTALLY_NOT_FOUND && (use.access || use.evidence == GTALLY_FROM_BINDING))
        state->unlisted |= GTALLY_UNLISTED_DESCRIPTORS;
    if (!part.resource)
        return lookup != GTALLY_PAST_THE_END;
    use.role = descriptor_types[part.type].role;
    if (use.evidence == GTALLY_FROM_BINDING)
        use.access = GTALLY_READS | (descriptor_types[part.type].is_writable ? GTALLY_WRITES : 0);
    /* Which of an array's elements a shader picks is known only as it runs. */
    if (use.access && (array->binding ? array->binding->count : array->count) > 1)
        use.evidence = GTALLY_FROM_BINDING;
    add(state, &part, use);
    return true;
}

static void add_array(gtally_bindings *state, descriptor_array array, gtally_recorded_use use)
{
    /* Each element in the program's memory must be read, whether or not it holds anything. */
    const bool is_in_set = array.note && array.note->set;
    const uint32_t end = is_in_set ? array.count : MIN(array.count, GTALLY_MAX_LISTED_ELEMENTS);
    const size_t most = state->uses.count + GTALLY_MAX_LISTED_ELEMENTS;
    for (; use.index < end && state->uses.count < most; use.index++) {
        if (!add_element(state, &array, use))
            return;
    }
    if (use.index == array.count)
        return;
    if (use.access || use.evidence == GTALLY_FROM_BINDING)
        state->unlisted |= GTALLY_UNLISTED_ELEMENTS;
    const uint32_t wanted = gtally_request_get()->wanted_element;
    if (wanted >= use.index && wanted < array.count) {
        use.index = wanted;
        add_element(state, &array, use);
    }
}

static void add_set(gtally_bindings *state, const gtally_stages *stages, const gtally_note *note)
{
    const gtally_set_layout *layout = note->set ? note->set->layout : note->set_layout;
    for (uint32_t b = 0; layout && b < layout->binding_count; b++) {
        const gtally_set_binding *binding = &layout->bindings[b];
        const uint32_t room = note->set ? note->set->count - binding->first : UINT32_MAX;
        gtally_recorded_use use = {.set = note->index, .binding = binding->number};
        ask_shaders(stages, &use);
        add_array(state, (descriptor_array){MIN(binding->count, room), note, binding, NULL}, use);
    }
}

static int by_slot(const void *left, const void *right)
{
    const gtally_recorded_use *a = left, *b = right;
    const uint64_t keys[][2] = {{a->set, b->set},
                                {a->binding, b->binding},
                                {a->index, b->index},
                                {a->resource, b->resource},
                                {a->view.offset, b->view.offset}};
    size_t i = 0;
    while (i + 1 < GTALLY_COUNT_OF(keys) && keys[i][0] == keys[i][1])
        i++;
    return (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
}

/* Each shader has mappings of its own. Where they agree, one use stands for all. */
static void merge_uses(gtally_bindings *state, size_t first)
{
    gtally_recorded_use *uses = state->uses.items;
    if (first == state->uses.count)
        return;
    qsort(uses + first, state->uses.count - first, sizeof *uses, by_slot);
    size_t last = first;
    for (size_t i = first + 1; i < state->uses.count; i++) {
        if (by_slot(&uses[last], &uses[i]) != 0)
            uses[++last] = uses[i];
        uses[last].stages |= uses[i].stages;
        uses[last].access |= uses[i].access;
    }
    state->uses.count = last + 1;
}

static void add_from_heap(gtally_bindings *state, const gtally_command_entry *event)
{
    const size_t first = state->uses.count;
    for (uint32_t s = 0; s < event->stages->count; s++) {
        const gtally_stage *stage = &event->stages->items[s];
        const gtally_shader_uses *uses = stage->facts;
        /* Generated commands push data of their own, on which the mappings may rest. */
        if (!uses || uses->indexes_heap || (uses->count && event->work == GTALLY_WORK_GENERATED))
            state->unlisted |= GTALLY_UNLISTED_DESCRIPTORS;
        for (uint32_t i = 0; uses && event->work != GTALLY_WORK_GENERATED && i < uses->count; i++) {
            const gtally_shader_use *use = &uses->items[i];
            add_array(state, (descriptor_array){.count = use->count, .mapped = use},
                      (gtally_recorded_use){.access = use->access,
                                            .evidence = GTALLY_FROM_SHADER,
                                            .stages = stage->stage,
                                            .set = use->set,
                                            .binding = use->binding});
        }
    }
    merge_uses(state, first);
}

static void add_descriptors(gtally_bindings *state, const gtally_command_entry *event)
{
    const gtally_stages *stages = event->stages;
    const gtally_note *const *sets = state->bound.sets[event->point];
    const bool uses_heaps = stages && stages->count && stages->items[0].uses_heaps;
    if (uses_heaps)
        add_from_heap(state, event);
    for (uint32_t i = 0; !uses_heaps && i < GTALLY_MAX_SETS; i++) {
        if (sets[i])
            add_set(state, stages, sets[i]);
    }
    for (uint32_t s = 0; stages && s < stages->count; s++) {
        const gtally_shader_uses *uses = stages->items[s].facts;
        if (uses && uses->has_addresses)
            state->unlisted |= GTALLY_UNLISTED_ADDRESSES;
        for (uint32_t i = 0; uses && !uses_heaps && i < uses->count; i++) {
            const gtally_note *set =
                uses->items[i].set < GTALLY_MAX_SETS ? sets[uses->items[i].set] : NULL;
            if (!set || (!set->set && !set->set_layout))
                state->unlisted |= GTALLY_UNLISTED_DESCRIPTORS;
        }
    }
}

static void add_stream(gtally_bindings *state, const gtally_note *note, uint32_t access,
                       gtally_evidence evidence)
{
    if (note && note->is_unknown && access)
        state->unlisted |= GTALLY_UNLISTED_ADDRESSES;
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
    if (is_kind(event, "decode") || is_kind(event, "encode"))
        return false;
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
    if (event->work == GTALLY_WORK_DRAW ||
        (event->work == GTALLY_WORK_GENERATED && event->point == GTALLY_BIND_GRAPHICS))
        add_streams(state, event);
    if (event->point == GTALLY_BIND_GRAPHICS || event->work == GTALLY_WORK_PASS ||
        event->command == GTALLY_CmdClearAttachments ||
        event->command == GTALLY_CmdBeginCustomResolveEXT)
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
            gtally_log_layout(part, attachment->final_layouts[is_stencil], true);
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
