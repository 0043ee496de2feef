/* The tool that counts each block of each shader, over a range of events. */
#include "in_program/sudden_exits.h"
#include "vulkan/inspector_layer/blocks/pushing.h"
#include "vulkan/inspector_layer/naming.h"
#include "vulkan/inspector_layer/request.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

typedef struct gtally_counted_shader {
    uint32_t number;
    gtally_cells counts;
    uint64_t *logged; /* of each of them; it follows `blocks` */
    struct gtally_counted_shader *next;
    size_t block_count;
    gtally_spirv_block blocks[];
} gtally_counted_shader;

/* A recorded event's cell. Each submit sets it, since only then has the event a number. */
typedef struct weight {
    uint32_t value;
    uint32_t latest_run; /* the submit, from 1 */
} weight;

typedef struct event_note {
    weight *cell; /* NULL if all events count, or it runs no shaders */
    const char *problem;
} event_note;

/* Under the lock. */
static uint32_t shader_count;
static GTALLY_ARRAY(gtally_inspected_device *) unreported;
static pid_t reporting_process;
static bool is_awaited;

static void log_shader(const gtally_passing_shader *shader, uint32_t number)
{
    const size_t bytes = shader->word_count * sizeof *shader->words,
                 name_bytes = strlen(shader->entry_point) + 1;
    gtally_shader_record *record =
        gtally_log_add(GTALLY_RECORD_SHADER, sizeof *record + bytes + name_bytes);
    if (!record)
        return;
    *record = (gtally_shader_record){record->head, number,      shader->stage,
                                     shader->hash, shader->key, (uint32_t)shader->word_count};
    memcpy(mempcpy(record->words, shader->words, bytes), shader->entry_point, name_bytes);
}

static gtally_counted_shader *add_shader(gtally_inspected_device *device,
                                         const gtally_passing_shader *shader,
                                         const gtally_spirv_blocks *blocks)
{
    const size_t bytes = blocks->count * sizeof *blocks->items;
    gtally_counted_shader *made =
        calloc(1, sizeof *made + bytes + blocks->count * sizeof(uint64_t));
    if (!made || !gtally_handle_map_put(&gtally_counting_of(device)->shaders_by_key,
                                        shader->key | 1, made)) {
        free(made);
        return NULL;
    }
    *made = (gtally_counted_shader){
        shader_count++, gtally_cells_take(device, blocks->count * sizeof(uint64_t)),
        (uint64_t *)(made->blocks + blocks->count), NULL, blocks->count};
    memcpy(made->blocks, blocks->items, bytes);
    LL_PREPEND(gtally_counting_of(device)->shaders, made);
    log_shader(shader, made->number);
    return made;
}

/* A shader has one set of counts, however many pipelines it is in. */
static VkDeviceAddress place_counts(gtally_inspected_device *device,
                                    const gtally_passing_shader *shader,
                                    const gtally_spirv_blocks *blocks)
{
    gtally_lock();
    const gtally_counted_shader *known =
        gtally_handle_map_find(&gtally_counting_of(device)->shaders_by_key, shader->key | 1);
    if (!known)
        known = add_shader(device, shader, blocks);
    gtally_unlock();
    return known ? known->counts.address : 0;
}

static void take_shader(gtally_inspected_device *device, gtally_passing_shader *shader)
{
    gtally_counting_take(device, shader, place_counts);
}

static void log_counts(const gtally_counted_shader *shader)
{
    gtally_block_counts_record *record =
        shader->counts.data
            ? gtally_log_add(GTALLY_RECORD_BLOCK_COUNTS,
                             sizeof *record + shader->block_count * sizeof *record->blocks)
            : NULL;
    if (!record)
        return;
    record->shader = shader->number;
    for (; record->block_count < shader->block_count; record->block_count++) {
        const uint32_t i = record->block_count;
        record->blocks[i].executions =
            ((const uint64_t *)shader->counts.data)[i] - shader->logged[i];
        shader->logged[i] += record->blocks[i].executions;
        record->blocks[i].label = shader->blocks[i].label;
        record->blocks[i].instruction_count = shader->blocks[i].instruction_count;
    }
}

/* With the lock held, once the device's work is done. */
static void report(const gtally_inspected_device *device)
{
    for (const gtally_counted_shader *shader = gtally_counting_of(device)->shaders; shader;
         shader = shader->next)
        log_counts(shader);
    if (gtally_log_writer())
        gtally_record_writer_flush(gtally_log_writer());
}

static void report_and_finish(gtally_inspected_device *unused)
{
    (void)unused;
    gtally_lock();
    while (unreported.count)
        report(unreported.items[--unreported.count]);
    gtally_unlock();
    gtally_request_finish();
}

/* The devices stay on the list, since a program goes on if an exec fails. */
static void report_at_exit(void)
{
    if (reporting_process != getpid() || !gtally_lock_within(GTALLY_PATIENCE_NS))
        return;
    const _Atomic uint64_t deadline_ns = gtally_monotonic_ns() + GTALLY_PATIENCE_NS;
    for (size_t i = 0; i < unreported.count; i++) {
        const gtally_inspected_device *device = unreported.items[i];
        const void *const *marks = gtally_counting_of(device)->latest_marks;
        for (uint32_t queue = 0; queue < device->base.queue_count; queue++) {
            if (marks[queue] && !gtally_await_mark(marks[queue], &deadline_ns))
                gtally_log_gap("the program ended while its work was still waiting or running");
        }
        report(device);
    }
    gtally_unlock();
}

static bool start_device(gtally_inspected_device *device)
{
    if (!gtally_counting_start(device, gtally_request_get()->weighs_events))
        return false;
    gtally_counting *counting = gtally_counting_of(device);
    if (!(counting->latest_marks = calloc(device->base.queue_count + 1, sizeof(void *)))) {
        gtally_counting_stop(device);
        return false;
    }
    if (counting->problem) {
        gtally_log_note(GTALLY_NOTE_FAILURE, "%s", counting->problem);
        return true;
    }
    gtally_lock();
    if (reporting_process != getpid())
        unreported.count = 0;
    reporting_process = getpid();
    /* After the driver's own handlers for this device, so that it runs before them. */
    gtally_log_memory(GTALLY_APPEND(&unreported, device) && atexit(report_at_exit) == 0);
    gtally_unlock();
    gtally_before_sudden_exit(report_at_exit);
    return true;
}

static void stop_device(gtally_inspected_device *device)
{
    gtally_counting *counting = gtally_counting_of(device);
    gtally_lock();
    for (size_t i = 0; i < unreported.count; i++) {
        if (unreported.items[i] != device)
            continue;
        unreported.items[i] = unreported.items[--unreported.count];
        report(device);
    }
    gtally_unlock();
    gtally_handle_map_clear(&counting->shaders_by_key, free);
    gtally_handle_map_clear(&counting->marks, free);
    free(counting->latest_marks);
    gtally_counting_stop(device);
}

static bool before_event(gtally_inspected_commands *buffer, gtally_command_entry *event)
{
    const gtally_counting *counting = gtally_counting_of(buffer->device);
    if (counting->problem)
        return true;
    const gtally_cells cell = counting->has_cells && event->stages
                                  ? gtally_cells_take(buffer->device, sizeof(weight))
                                  : (gtally_cells){0};
    const char *problem = gtally_counting_begin(buffer, event, cell.address);
    event_note *note = event->data = gtally_commands_allocate(buffer, sizeof *note);
    if (note)
        *note = (event_note){cell.data, problem};
    return true;
}

static void visit(gtally_inspected_queue *queue, const gtally_command_entry *entry)
{
    gtally_counting *counting = gtally_counting_of(queue->device);
    if (entry->type == GTALLY_COMMAND_NOTE) {
        atomic_store((_Atomic uint32_t *)entry->data, 0);
        counting->latest_marks[queue->base.number] = entry->data;
        return;
    }
    const event_note *note = entry->data;
    if (!note)
        return;
    const bool counts = !counting->has_cells || (!queue->is_replayers_own &&
                                                 gtally_request_timing(queue) == GTALLY_IN_RANGE);
    gtally_log_pipeline_use(queue, entry, counts);
    if (counts && note->problem)
        gtally_log_gap(note->problem);
    weight *cell = note->cell;
    if (!cell)
        return;
    if (cell->value != counts && cell->latest_run == queue->submit + 1)
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "one submit runs a command both inside and outside the range of events, "
                        "and these runs cannot be told apart: widen the range");
    else if (cell->value != counts && cell->latest_run &&
             (queue->buffer->base.usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT))
        queue->device->base.beneath.QueueWaitIdle(
            queue->base.handle); /* the run before may be in flight */
    *cell = (weight){counts, (uint32_t)queue->submit + 1};
}

static void after_submit(gtally_inspected_queue *queue)
{
    if (gtally_request_get()->queue_count == 1 &&
        gtally_request_timing(queue) == GTALLY_AFTER_RANGE && !is_awaited &&
        gtally_can_copy(queue->device, queue->base.family)) {
        is_awaited = true;
        gtally_when_done(queue, report_and_finish);
    }
}

/* Only on a queue that runs shaders is there any to wait for, or a command to mark their end. */
static bool may_run_shaders(const gtally_inspected_commands *buffer)
{
    for (size_t i = 0; i < buffer->entries.count; i++) {
        const gtally_command_entry *entry = &buffer->entries.items[i];
        if (entry->type == GTALLY_COMMAND_SECONDARY
                ? may_run_shaders(entry->data)
                : entry->stages || entry->work == GTALLY_WORK_PASS)
            return true;
    }
    return false;
}

/* Each recording of a buffer has the same one. NULL if memory ran out. */
static const gtally_cells *mark_of(const gtally_inspected_commands *buffer)
{
    gtally_handle_map *marks = &gtally_counting_of(buffer->device)->marks;
    gtally_cells *mark = gtally_handle_map_find(marks, GTALLY_KEY(buffer->base.handle));
    if (!mark) {
        mark = malloc(sizeof *mark);
        if (!gtally_log_memory(gtally_device_keep(marks, GTALLY_KEY(buffer->base.handle), mark)))
            return NULL;
        *mark = gtally_cells_take(buffer->device, sizeof(uint32_t));
    }
    return mark->data ? mark : NULL;
}

/* The host reads the counts, and at the process's exit it must know when they are final. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_EndCommandBuffer(VkCommandBuffer handle)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const gtally_cells *mark = !buffer->base.is_secondary && !buffer->base.will_suspend &&
                                       !buffer->base.pool->is_protected && may_run_shaders(buffer)
                                   ? mark_of(buffer)
                                   : NULL;
    if (mark) {
        gtally_mark_done(buffer->device, handle, mark->buffer, mark->offset);
        gtally_commands_add(
            buffer, (gtally_command_entry){.type = GTALLY_COMMAND_NOTE, .data = mark->data});
    }
    return buffer->device->next.EndCommandBuffer(handle);
}

/* Work that the program has waited for needs no mark. */
static void forget_marks(const gtally_inspected_device *device, uint32_t first, uint32_t count)
{
    gtally_lock();
    for (uint32_t queue = first; queue < first + count; queue++)
        gtally_counting_of(device)->latest_marks[queue] = NULL;
    gtally_unlock();
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueWaitIdle(VkQueue handle)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const gtally_queue *queue = gtally_queue_of(handle);
    const VkResult result = device->next.QueueWaitIdle(handle);
    if (result == VK_SUCCESS && queue)
        forget_marks(device, queue->number, 1);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_DeviceWaitIdle(VkDevice handle)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.DeviceWaitIdle(handle);
    if (result == VK_SUCCESS)
        forget_marks(device, 0, device->base.queue_count);
    return result;
}

static const gtally_hook own_hooks[] = {
    GTALLY_HOOK(EndCommandBuffer), GTALLY_HOOK(QueueWaitIdle), GTALLY_HOOK(DeviceWaitIdle), {0}};

const gtally_tool gtally_blocks_tool = {
    .name = "blocks",
    .hooks =
        (const gtally_hook *const[]){gtally_pushing_hooks, gtally_naming_hooks, own_hooks, NULL},
    .api_version = VK_API_VERSION_1_2,
    .names_pipelines = true,
    .changes_shaders = true,
    .prepare_device = gtally_counting_prepare,
    .start_device = start_device,
    .stop_device = stop_device,
    .take_shader = take_shader,
    .before_event = before_event,
    .after_event = gtally_restore_push,
    .visit = visit,
    .after_submit = after_submit,
};
