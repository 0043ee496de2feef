/* The tool that counts each block of each shader, over a range of events. */
#include "vulkan/inspector_layer/blocks/counting.h"
#include "vulkan/inspector_layer/naming.h"
#include "vulkan/inspector_layer/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

typedef struct gtally_counted_shader {
    uint32_t number;
    uint64_t hash;
    VkShaderStageFlagBits stage;
    char *entry_point;
    gtally_cells counts;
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
    weight *cell; /* NULL if all events count */
    bool is_complete;
} event_note;

/* Under the lock. */
static uint32_t shader_count;
static GTALLY_ARRAY(gtally_inspected_device *) unreported;
static pid_t reporting_process;
static bool is_awaited, has_warned;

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
    gtally_counted_shader *made = malloc(sizeof *made + bytes);
    char *entry_point = strdup(shader->entry_point);
    if (!made || !entry_point) {
        free(made);
        free(entry_point);
        return NULL;
    }
    *made = (gtally_counted_shader){shader_count++,
                                    shader->hash,
                                    shader->stage,
                                    entry_point,
                                    gtally_cells_take(device, blocks->count * sizeof(uint64_t)),
                                    NULL,
                                    blocks->count};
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
    const gtally_counted_shader *known = gtally_counting_of(device)->shaders;
    while (known && (known->hash != shader->hash || known->stage != shader->stage ||
                     strcmp(known->entry_point, shader->entry_point) != 0))
        known = known->next;
    if (!known)
        known = add_shader(device, shader, blocks);
    gtally_unlock();
    return known ? known->counts.address : 0;
}

static void take_shader(gtally_inspected_device *device, gtally_passing_shader *shader)
{
    const char *problem = gtally_counting_take(device, shader, place_counts);
    if (problem && !gtally_counting_of(device)->problem)
        gtally_log_note(GTALLY_NOTE_WARNING, "shader %016" PRIx64 " is not counted: %s",
                        shader->hash, problem);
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
        record->blocks[i].executions = ((const uint64_t *)shader->counts.data)[i];
        record->blocks[i].label = shader->blocks[i].label;
        record->blocks[i].instruction_count = shader->blocks[i].instruction_count;
    }
}

/* Once for each device, when its work is done. */
static void report(gtally_inspected_device *device)
{
    gtally_lock();
    for (size_t i = 0; i < unreported.count; i++) {
        if (unreported.items[i] != device)
            continue;
        unreported.items[i] = unreported.items[--unreported.count];
        for (const gtally_counted_shader *shader = gtally_counting_of(device)->shaders; shader;
             shader = shader->next)
            log_counts(shader);
    }
    if (gtally_log_writer())
        gtally_record_writer_flush(gtally_log_writer());
    gtally_unlock();
}

static void report_all(gtally_inspected_device *unused)
{
    (void)unused;
    gtally_lock();
    while (unreported.count)
        report(unreported.items[0]);
    gtally_unlock();
}

static void report_and_finish(gtally_inspected_device *device)
{
    report_all(device);
    gtally_request_finish();
}

static void report_at_exit(void)
{
    if (reporting_process != getpid())
        return;
    gtally_await_done();
    gtally_lock();
    for (size_t i = 0; i < unreported.count; i++)
        unreported.items[i]->base.beneath.DeviceWaitIdle(unreported.items[i]->base.handle);
    report_all(NULL);
    gtally_unlock();
}

static bool start_device(gtally_inspected_device *device)
{
    if (!gtally_counting_start(device))
        return false;
    const gtally_counting *counting = gtally_counting_of(device);
    if (counting->problem) {
        gtally_log_note(GTALLY_NOTE_FAILURE, "%s", counting->problem);
        return true;
    }
    ((weight *)counting->spare.data)->value = 1;
    gtally_lock();
    if (reporting_process != getpid())
        unreported.count = 0;
    reporting_process = getpid();
    /* After the driver's own handlers for this device, so that it runs before them. */
    gtally_log_memory(GTALLY_APPEND(&unreported, device) && atexit(report_at_exit) == 0);
    gtally_unlock();
    return true;
}

static void stop_device(gtally_inspected_device *device)
{
    gtally_await_done();
    report(device);
    gtally_counted_shader *shader, *later;
    LL_FOREACH_SAFE (gtally_counting_of(device)->shaders, shader, later) {
        free(shader->entry_point);
        free(shader);
    }
    gtally_counting_stop(device);
}

static bool before_event(gtally_inspected_commands *buffer, gtally_command_entry *event)
{
    const gtally_counting *counting = gtally_counting_of(buffer->device);
    if (counting->problem)
        return true;
    const bool is_weighed = gtally_request_get()->weighs_events && event->stages;
    const gtally_cells cell =
        is_weighed ? gtally_cells_take(buffer->device, sizeof(weight)) : (gtally_cells){0};
    const bool is_complete =
        gtally_counting_point(buffer, event, cell.data ? cell.address : counting->spare.address);
    event_note *note = event->data = gtally_commands_allocate(buffer, sizeof *note);
    if (note)
        *note = (event_note){cell.data, is_complete};
    return true;
}

static void visit(gtally_inspected_queue *queue, const gtally_command_entry *entry)
{
    const event_note *note = entry->data;
    if (!note)
        return;
    const bool counts = !note->cell || (!queue->is_replayers_own &&
                                        gtally_request_timing(queue) == GTALLY_IN_RANGE);
    gtally_log_pipeline_use(queue, entry, counts);
    if (counts && !note->is_complete && !has_warned) {
        has_warned = true;
        gtally_log_note(GTALLY_NOTE_WARNING,
                        "the counts are incomplete: shaders ran that are not counted");
    }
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
        gtally_request_timing(queue) == GTALLY_AFTER_RANGE && !is_awaited) {
        is_awaited = true;
        gtally_when_done(queue, report_and_finish);
    }
}

/* The host reads the counts. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_EndCommandBuffer(VkCommandBuffer handle)
{
    const gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    if (!buffer->base.is_secondary && !buffer->base.will_suspend)
        gtally_full_barrier(buffer->device, handle);
    return buffer->device->next.EndCommandBuffer(handle);
}

const gtally_tool gtally_blocks_tool = {
    .name = "blocks",
    .hooks = (const gtally_hook *const[]){gtally_counting_hooks, gtally_naming_hooks,
                                          (const gtally_hook[]){GTALLY_HOOK(EndCommandBuffer), {0}},
                                          NULL},
    .api_version = VK_API_VERSION_1_2,
    .names_pipelines = true,
    .prepare_device = gtally_counting_prepare,
    .start_device = start_device,
    .stop_device = stop_device,
    .take_shader = take_shader,
    .before_event = before_event,
    .visit = visit,
    .after_submit = after_submit,
};
