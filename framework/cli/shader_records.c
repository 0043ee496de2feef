/* A survey in the layer's own terms, so that all that reads runs works on shaders' figures too. */
#include "report/shaders/survey.h"

#include "core/plan/plan_json.h"
#include "core/plan/plan_state.h"
#include "records/writer.h"
#include "util/error.h"

#include <stdlib.h>

#define PROVIDER "shader"
#define BLOCK "shader_code"

static gtally_adapter_info adapter_of(const gtally_survey_target *target)
{
    const gtally_shader_profile_info *info = gtally_shader_profile_describe(target->profile);
    gtally_adapter_info adapter = {.struct_size = sizeof adapter};
    snprintf(adapter.name, sizeof adapter.name, "%s", target->name);
    snprintf(adapter.driver_name, sizeof adapter.driver_name, "%s", info->plugin);
    snprintf(adapter.driver_info, sizeof adapter.driver_info, "%s",
             info->back_end ? info->back_end : "");
    return adapter;
}

/* One pass, with a column for each counter. The caller frees the text. */
static gtally_status write_plan(const gtally_survey_target *target, char **json,
                                gtally_error *error)
{
    gtally_block_event events[GTALLY_MAX_SHADER_COUNTERS];
    gtally_counter_info counters[GTALLY_MAX_SHADER_COUNTERS];
    gtally_stored_counter chosen[GTALLY_MAX_SHADER_COUNTERS];
    gtally_stored_run runs[GTALLY_MAX_SHADER_COUNTERS];
    char formulas[GTALLY_MAX_SHADER_COUNTERS][64];
    uint32_t count = 0;
    for (const gtally_shader_counter *counter; (counter = gtally_shader_counter_at(count));
         count++) {
        const char *event = strchr(counter->name, '.') + 1;
        snprintf(formulas[count], sizeof formulas[count], BLOCK ".%s", event);
        events[count] = (gtally_block_event){.id = count,
                                             .name = event,
                                             .unit = counter->unit,
                                             .combine = counter->combine,
                                             .flags = GTALLY_EVENT_REPEATABLE};
        counters[count] = (gtally_counter_info){.name = counter->name,
                                                .group = "Code",
                                                .unit = counter->unit,
                                                .description = counter->description,
                                                .formula = formulas[count]};
        chosen[count] = (gtally_stored_counter){.name = counter->name};
        runs[count] = (gtally_stored_run){PROVIDER, BLOCK, event, count, .count = 1};
    }
    const gtally_block_info block = {
        .name = BLOCK, .events = events, .event_count = count, .instance_count = 1, .slots = count};
    const gtally_counter_table table = {.samplers = &(gtally_sampler_info){.name = "compiler"},
                                        .blocks = &block,
                                        .counters = counters,
                                        .sampler_count = 1,
                                        .block_count = 1,
                                        .counter_count = count};
    const gtally_provider provider = {.kind = GTALLY_PROVIDER_PLUGIN,
                                      .name = PROVIDER,
                                      .version = GTALLY_VERSION_TEXT,
                                      .table = &table};
    const gtally_plan plan = {.recipe = {.adapter = adapter_of(target),
                                         .providers = &provider,
                                         .counters = chosen,
                                         .runs = runs,
                                         .provider_count = 1,
                                         .counter_count = count,
                                         .run_count = count,
                                         .pass_count = 1}};
    return gtally_plan_to_json(&plan, json, error);
}

#define ADD(writer, type, record) \
    gtally_record_writer_add((writer), GTALLY_RECORD_##type, sizeof *(record))
#define ADD_TEXT(writer, type, record, string, most) \
    gtally_record_writer_add_text((writer), GTALLY_RECORD_##type, \
                                  offsetof(__typeof__(*(record)), text), (string), (most))

static void write_shader(gtally_record_writer *writer, const gtally_shader_profile *profile,
                         uint32_t index, uint32_t id)
{
    const gtally_shader *shader = gtally_shader_profile_shader(profile, index);
    gtally_pipeline_record *pipeline = ADD(writer, PIPELINE, pipeline);
    if (pipeline)
        *pipeline = (gtally_pipeline_record){pipeline->head, id, shader->stages, shader->hash};
    char text[GTALLY_MAX_NAME_BYTES];
    snprintf(text, sizeof text, "%.900s (%s)", shader->name, shader->stage);
    gtally_pipeline_name_record *name = ADD_TEXT(writer, PIPELINE_NAME, name, text, sizeof text);
    if (name)
        name->pipeline = id;

    uint32_t count = 0;
    while (gtally_shader_counter_at(count))
        count++;
    gtally_sample_record *sample = gtally_record_writer_add(
        writer, GTALLY_RECORD_SAMPLE, sizeof *sample + count * sizeof(double));
    if (!sample)
        return;
    *sample = (gtally_sample_record){
        .head = sample->head, .position = index, .event_count = 1, .pipeline = id, .command = 1};
    for (uint32_t i = 0; i < count; i++) {
        const gtally_value value = gtally_shader_value(profile, shader, i);
        sample->values[i] = value.missing ? gtally_raw_missing(value.missing) : value.number;
    }
    gtally_record_writer_count_events(writer, 1);
}

static void write_target(gtally_record_writer *writer, const gtally_shader_profile *profile,
                         const char *plan, uint32_t number, uint32_t *last_id)
{
    gtally_device_record *device = ADD_TEXT(writer, DEVICE, device, plan, GTALLY_MAX_RECORD_BYTES);
    if (device)
        device->device = number;
    gtally_queue_record *queue = ADD(writer, QUEUE, queue);
    if (queue)
        queue->device = number;
    gtally_submit_record *submit = ADD(writer, SUBMIT, submit);
    if (submit)
        submit->device = number;
    for (uint32_t i = 0; gtally_shader_profile_shader(profile, i); i++)
        write_shader(writer, profile, i, ++*last_id);
}

gtally_status gtally_survey_write_records(const gtally_survey *survey, const char *folder,
                                          gtally_error *error)
{
    gtally_record_writer *writer = NULL;
    gtally_status status =
        gtally_record_writer_open(folder, &(gtally_records_header){0}, &writer, error);
    if (status != GTALLY_OK)
        return status;
    gtally_command_record *command =
        ADD_TEXT(writer, COMMAND, command, "compile", GTALLY_MAX_NAME_BYTES);
    if (command) {
        command->command = 1;
        snprintf(command->kind, sizeof command->kind, "shader");
    }
    uint32_t last_id = 0;
    for (uint32_t i = 0; status == GTALLY_OK && i < survey->target_count; i++) {
        char *plan = NULL;
        status = write_plan(&survey->targets[i], &plan, error);
        if (status == GTALLY_OK)
            write_target(writer, survey->targets[i].profile, plan, i, &last_id);
        free(plan);
    }
    gtally_record_writer_close(writer);
    return status;
}
