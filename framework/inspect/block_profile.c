#include "inspect/block_profile.h"

#include "util/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct shader_place {
    size_t in_profile;
    bool has_counts;
} shader_place;

typedef struct profile_reader {
    gtally_block_profile *profile;
    GTALLY_ARRAY(shader_place) places; /* of the present process's shaders */
    uint32_t first_number;
    size_t uncounted;
} profile_reader;

static bool take_shader(profile_reader *self, const gtally_shader_record *record)
{
    gtally_block_profile *profile = self->profile;
    const char *entry = (const char *)(record->words + record->word_count);
    size_t place = 0;
    for (; place < profile->shaders.count; place++) {
        const gtally_profiled_shader *known = &profile->shaders.items[place];
        if (known->hash == record->hash && known->code.stage == record->stage &&
            strcmp(known->code.entry, entry) == 0)
            break;
    }
    if (place == profile->shaders.count) {
        const gtally_profiled_shader shader = {
            .code = {.stage = record->stage,
                     .entry = gtally_arena_text(&profile->arena, entry),
                     .spirv = gtally_arena_copy(&profile->arena, record->words, record->word_count,
                                                sizeof *record->words),
                     .spirv_bytes = record->word_count * sizeof *record->words},
            .hash = record->hash,
            .key = record->key};
        if (profile->arena.failed || !GTALLY_APPEND(&profile->shaders, shader))
            return false;
    }
    if (!self->places.count)
        self->first_number = record->shader;
    self->uncounted++;
    return GTALLY_APPEND(&self->places, (shader_place){.in_profile = place});
}

static bool take_counts(profile_reader *self, const gtally_block_counts_record *record)
{
    if (record->shader - self->first_number >= self->places.count)
        return true;
    gtally_block_profile *profile = self->profile;
    shader_place *place = &self->places.items[record->shader - self->first_number];
    gtally_profiled_shader *shader = &profile->shaders.items[place->in_profile];
    if (shader->blocks && shader->block_count != record->block_count)
        return true;
    if (!shader->blocks && !(shader->blocks = GTALLY_ARENA_NEW(
                                 &profile->arena, gtally_counted_block, record->block_count)))
        return false;
    shader->block_count = record->block_count;
    for (uint32_t i = 0; i < record->block_count; i++) {
        const uint64_t executions = record->blocks[i].executions;
        const uint32_t instruction_count = record->blocks[i].instruction_count;
        shader->blocks[i] = (gtally_counted_block){record->blocks[i].label, instruction_count,
                                                   shader->blocks[i].executions + executions};
        shader->executed_blocks += executions;
        shader->executed_instructions += executions * instruction_count;
        profile->executed_instructions += executions * instruction_count;
    }
    self->uncounted -= !place->has_counts;
    place->has_counts = true;
    return true;
}

static bool take_record(void *user_data, uint32_t process, const gtally_record *record)
{
    profile_reader *self = user_data;
    (void)process;
    if (!gtally_used_pipelines_take(&self->profile->pipelines, record))
        return false;
    if (record->type == GTALLY_RECORD_PROCESS)
        self->places.count = 0;
    if (record->type == GTALLY_RECORD_SHADER)
        return take_shader(self, (const void *)record);
    return record->type != GTALLY_RECORD_BLOCK_COUNTS || take_counts(self, (const void *)record);
}

static int busiest_first(const void *left, const void *right)
{
    const gtally_profiled_shader *a = left, *b = right;
    if (a->executed_instructions != b->executed_instructions)
        return a->executed_instructions > b->executed_instructions ? -1 : 1;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static int by_label(const void *left, const void *right)
{
    const gtally_counted_block *a = left, *b = right;
    return (a->label > b->label) - (a->label < b->label);
}

static void put_in_order(gtally_block_profile *profile)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->shaders.count; i++) {
        const gtally_profiled_shader shader = profile->shaders.items[i];
        if (shader.executed_blocks) {
            qsort(shader.blocks, shader.block_count, sizeof *shader.blocks, by_label);
            profile->shaders.items[kept++] = shader;
        }
    }
    if ((profile->shaders.count = kept))
        qsort(profile->shaders.items, kept, sizeof *profile->shaders.items, busiest_first);
}

/* The first run knew only where the first queue's numbers start. False if that was enough. */
static bool number_other_queues(const gtally_inspection *inspection, gtally_request *request)
{
    bool any = false;
    request->queue_count = 0;
    for (size_t i = 0;
         i < inspection->queues.count && request->queue_count < GTALLY_MAX_NUMBERED_QUEUES; i++) {
        const gtally_queue_place *place = &inspection->queues.items[i];
        if (place->event_count && place->first_event <= request->last_event &&
            place->first_event + place->event_count > request->first_event) {
            request->queues[request->queue_count++] = *place;
            any |= place->process || place->device || place->queue;
        }
    }
    return any;
}

static gtally_status run(gtally_inspection *inspection, gtally_event_range range)
{
    gtally_request request;
    gtally_request_init(&request, range);
    request.weighs_events = range.first != 0 || range.last != UINT64_MAX;
    const gtally_status status = gtally_inspection_run(inspection, "blocks", &request);
    if (status != GTALLY_OK)
        return status;
    const gtally_status reached = gtally_inspection_require(inspection, range.first);
    if (reached != GTALLY_OK || !request.weighs_events ||
        inspection->outcome.ending != GTALLY_ENDED_WELL ||
        !number_other_queues(inspection, &request))
        return reached;
    if (request.queue_count == GTALLY_MAX_NUMBERED_QUEUES)
        return GTALLY_FAIL(&inspection->outcome.reason, GTALLY_ERROR_INPUT,
                           "those events are on %d queues or more; choose fewer",
                           GTALLY_MAX_NUMBERED_QUEUES);
    if (inspection->progress)
        inspection->progress(
            "those events are not all on the first queue, so the program runs again");
    return gtally_inspection_run(inspection, "blocks", &request);
}

gtally_status gtally_block_profile_take(gtally_inspection *inspection, gtally_event_range range,
                                        gtally_block_profile *profile)
{
    const gtally_status status = run(inspection, range);
    return status == GTALLY_OK ? gtally_block_profile_read(inspection, profile) : status;
}

gtally_status gtally_block_profile_read(gtally_inspection *inspection,
                                        gtally_block_profile *profile)
{
    profile_reader self = {.profile = profile};
    const gtally_status status = gtally_inspection_read(inspection, take_record, &self);
    free(self.places.items);
    put_in_order(profile);
    if (status == GTALLY_OK && !gtally_used_pipelines_finish(&profile->pipelines))
        return GTALLY_INSPECTION_FAIL(inspection, GTALLY_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < profile->shaders.count; i++)
        profile->shaders.items[i].users =
            gtally_users_of(&profile->pipelines, profile->shaders.items[i].key);
    gtally_outcome *outcome = &inspection->outcome;
    if (status != GTALLY_OK)
        return status;
    if (!self.uncounted || inspection->is_answered) {
        gtally_inspection_heed_gaps(inspection, "counts");
        return GTALLY_OK;
    }
    if (outcome->ending == GTALLY_ENDED_WELL)
        gtally_error_format(&outcome->reason,
                            "'%s' ended by a bare system call, without destroying its device",
                            gtally_workload_name(inspection->workload));
    if (outcome->ending == GTALLY_ENDED_WELL)
        outcome->ending = GTALLY_ENDED_MEASURING_FAILED;
    return GTALLY_FAIL(&outcome->reason, GTALLY_ERROR_STATE,
                       "%s, and the counts were lost; with --event FIRST-LAST they are "
                       "read as soon as those events are done",
                       outcome->reason.message);
}

gtally_status gtally_block_profile_join(gtally_block_profile *profile, gtally_context *context,
                                        gtally_error *error)
{
    const uint32_t count = (uint32_t)profile->shaders.count;
    gtally_pipeline *pipelines = GTALLY_ARENA_NEW(&profile->arena, gtally_pipeline, count);
    if (!pipelines)
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < count; i++)
        pipelines[i] = (gtally_pipeline){.struct_size = sizeof *pipelines,
                                         .flags = GTALLY_PIPELINE_UNCHECKED,
                                         .name = "shader",
                                         .stages = &profile->shaders.items[i].code,
                                         .stage_count = 1};
    gtally_status status = gtally_adapter_open_target(context, "vulkan", &profile->target, error);
    if (status == GTALLY_OK)
        status = gtally_shader_profile_create(profile->target, NULL, &profile->listings, error);
    if (status == GTALLY_OK && count)
        status = gtally_shader_profile_add(profile->listings, pipelines, count, error);
    const gtally_shader *listing;
    for (uint32_t i = 0;
         status == GTALLY_OK && (listing = gtally_shader_profile_shader(profile->listings, i)); i++)
        profile->shaders.items[listing->pipeline].listing = listing;
    return status;
}

void gtally_block_profile_release(gtally_block_profile *profile)
{
    gtally_shader_profile_destroy(profile->listings);
    gtally_adapter_close(profile->target);
    free(profile->shaders.items);
    gtally_used_pipelines_release(&profile->pipelines);
    gtally_arena_release(&profile->arena);
}

uint64_t gtally_block_executions(const gtally_profiled_shader *shader, uint32_t label)
{
    const gtally_counted_block *block =
        bsearch(&(gtally_counted_block){.label = label}, shader->blocks, shader->block_count,
                sizeof *block, by_label);
    return block ? block->executions : 0;
}
