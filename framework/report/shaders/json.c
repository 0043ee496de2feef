/* All that is known of a survey, as JSON. docs/shaders.md has the keys. */
#include "report/shaders/survey.h"

#include "print/printer.h"
#include "print/text.h"

#include <gputally/context.h>
#include <inttypes.h>

/* An array with what `item` makes of each index `i`. */
#define COLLECT(array, count, item) \
    json_t *(array) = json_array(); \
    for (uint32_t i = 0; i < (count); i++) \
    (array) = gtally_json_append((array), (item))

static json_t *count_json(uint32_t count)
{
    return count == GTALLY_NONE ? json_null() : json_integer(count);
}

static json_t *number_json(double number)
{
    return gtally_is_whole(number) ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *value_json(gtally_value value)
{
    return value.missing ? json_null() : number_json(value.number);
}

static json_t *indices_json(gtally_indices indices)
{
    COLLECT(list, indices.count, json_integer(indices.items[i]));
    return list;
}

static json_t *links_json(gtally_links links, const char *key)
{
    COLLECT(list, links.count,
            json_pack("{si si}", "type", links.items[i].type, key, links.items[i].index));
    return list;
}

static json_t *instruction_json(const gtally_isa *isa, const gtally_instruction *instruction)
{
    const gtally_indices live = {instruction->live, isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]};
    json_t *json = json_pack(
        "{so sI si si si so so so so so}", "text", gtally_json_text(instruction->text), "offset",
        (json_int_t)instruction->offset, "size", instruction->size, "type", instruction->type,
        "block", instruction->block, "reads", indices_json(instruction->reads), "writes",
        indices_json(instruction->writes), "freed", indices_json(instruction->freed), "live",
        indices_json(live), "waits_for", links_json(instruction->waits_for, "instruction"));
    const gtally_source_location at = instruction->location;
    if (at.file)
        json = gtally_json_with(json, "location",
                                json_pack("{so sI sI}", "file", gtally_json_text(at.file), "line",
                                          (json_int_t)at.line, "column", (json_int_t)at.column));
    if (instruction->flags & GTALLY_INSTRUCTION_UNKNOWN)
        json = gtally_json_with(json, "unknown", json_true());
    if (instruction->flags & GTALLY_INSTRUCTION_PADDING)
        json = gtally_json_with(json, "padding", json_true());
    return json;
}

static json_t *block_json(const gtally_block *block)
{
    return json_pack(
        "{si so so si si so so so so}", "id", block->id, "name", gtally_json_text(block->name),
        "function", gtally_json_optional(block->function), "first_instruction",
        block->first_instruction, "instruction_count", block->instruction_count, "loop",
        count_json(block->loop), "successors", links_json(block->successors, "block"), "live_in",
        indices_json(block->live_in), "live_out", indices_json(block->live_out));
}

static json_t *loop_json(const gtally_loop *loop)
{
    return json_pack("{si so si si si}", "header", loop->header, "parent", count_json(loop->parent),
                     "depth", loop->depth, "block_count", loop->block_count, "instruction_count",
                     loop->instruction_count);
}

static json_t *register_json(const gtally_register *reg)
{
    return json_pack("{so si si si}", "name", gtally_json_text(reg->name), "type", reg->type,
                     "ordinal", reg->ordinal, "words", reg->words);
}

static json_t *statistic_json(const gtally_driver_statistic *statistic)
{
    return json_pack("{so so so}", "name", gtally_json_text(statistic->name), "description",
                     gtally_json_optional(statistic->description), "value",
                     number_json(statistic->value));
}

static json_t *occupancy_json(const gtally_occupancy *occupancy)
{
    static const char *const keys[GTALLY_RESOURCE_COUNT] = {"vector_registers", "scalar_registers",
                                                            "shared_bytes", "workgroups"};
    if (occupancy->waves == GTALLY_NONE)
        return json_pack("{sn so}", "waves", "missing", gtally_json_text(occupancy->advice));
    json_t *limits = json_object();
    json_t *savings = json_object();
    json_t *limited_by = json_array();
    for (gtally_shader_resource i = 0; i < GTALLY_RESOURCE_COUNT; i++) {
        limits = gtally_json_with(limits, keys[i], json_integer(occupancy->limits.by_resource[i]));
        if (occupancy->savings[i])
            savings = gtally_json_with(savings, keys[i], json_integer(occupancy->savings[i]));
        if (occupancy->limited_by >> i & 1)
            limited_by = gtally_json_append(limited_by, json_string(keys[i]));
    }
    return json_pack("{si si so so so si so}", "waves", occupancy->waves, "most",
                     occupancy->limits.most, "limits", limits, "limited_by", limited_by, "savings",
                     savings, "waves_after", occupancy->waves_after, "advice",
                     gtally_json_optional(occupancy->advice));
}

static json_t *with_values(json_t *json, const gtally_shader_profile *profile,
                           const gtally_shader *shader)
{
    json_t *values = json_object();
    json_t *missing = json_object();
    const gtally_shader_counter *counter = NULL;
    for (uint32_t i = 0; (counter = gtally_shader_counter_at(i)); i++) {
        const gtally_value value = gtally_shader_value(profile, shader, i);
        values = gtally_json_with(values, counter->name, value_json(value));
        if (value.missing)
            missing = gtally_json_with(missing, counter->name,
                                       json_string(gtally_missing_name(value.missing)));
    }
    return gtally_json_with(gtally_json_with(json, "values", values), "missing", missing);
}

static json_t *with_figures(json_t *json, const gtally_isa *isa, const gtally_shader *shader)
{
    const gtally_shader_usage *usage = &shader->usage;
    json_t *mix = json_object();
    for (uint32_t i = 0; i < isa->entry_counts[GTALLY_ISA_CATEGORIES]; i++) {
        if (shader->mix[i])
            mix = gtally_json_with(mix, isa->entries[GTALLY_ISA_CATEGORIES][i].name,
                                   json_integer(shader->mix[i]));
    }
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, shader->hash);
    const gtally_indices peaks = {shader->peak_live, isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]};
    COLLECT(statistics, shader->statistic_count, statistic_json(&shader->statistics[i]));
    json_t *figures =
        json_pack("{so ss so so so so so so so so so}", "entry", gtally_json_text(shader->entry),
                  "hash", hash, "front_end", gtally_json_optional(shader->front_end), "wave_size",
                  count_json(usage->wave_size), "workgroup_size", count_json(usage->workgroup_size),
                  "spilled_vector_registers", count_json(usage->spilled_vector_registers),
                  "spilled_scalar_registers", count_json(usage->spilled_scalar_registers),
                  "occupancy", occupancy_json(&shader->occupancy), "mix", mix, "peak_live",
                  indices_json(peaks), "statistics", statistics);
    figures = gtally_json_with(figures, "figures_from",
                               gtally_json_optional(shader->flags & GTALLY_SHADER_RECORDED ? "run"
                                                    : shader->statistic_count ? "compiler"
                                                                              : NULL));
    if (shader->flags & GTALLY_SHADER_OTHER_LISTING)
        figures = gtally_json_with(figures, "other_listing", json_true());
    if (json_object_update_new(json, figures) == 0)
        return json;
    json_decref(json);
    return NULL;
}

static json_t *with_code(json_t *json, const gtally_isa *isa, const gtally_shader *shader)
{
    COLLECT(sources, shader->source_count,
            json_pack("{so so}", "name", gtally_json_text(shader->sources[i].name), "text",
                      gtally_json_optional(shader->sources[i].text)));
    COLLECT(registers, shader->register_count, register_json(&shader->registers[i]));
    COLLECT(loops, shader->loop_count, loop_json(&shader->loops[i]));
    COLLECT(blocks, shader->block_count, block_json(&shader->blocks[i]));
    COLLECT(instructions, shader->instruction_count,
            instruction_json(isa, &shader->instructions[i]));
    json = gtally_json_with(json, "sources", sources);
    json = gtally_json_with(json, "registers", registers);
    json = gtally_json_with(json, "loops", loops);
    json = gtally_json_with(json, "blocks", blocks);
    return gtally_json_with(json, "instructions", instructions);
}

static json_t *shader_json(const gtally_survey *survey, const gtally_shader_profile *profile,
                           uint32_t index)
{
    const gtally_isa *isa = gtally_shader_profile_describe(profile)->isa;
    const gtally_shader *shader = gtally_shader_profile_shader(profile, index);
    json_t *json = json_pack("{si so ss so}", "pipeline", shader->pipeline, "name",
                             gtally_json_text(shader->name), "stage", shader->stage, "problem",
                             gtally_json_optional(shader->problem));
    if (survey->costs) {
        const gtally_pipeline_cost *cost = &survey->costs[shader->pipeline];
        json = gtally_json_with(json, "pipeline_hash", json_sprintf("%016" PRIx64, cost->hash));
        json = gtally_json_with(
            json, "measured",
            json_pack("{sI so so so}", "events", (json_int_t)cost->events, "time_ns",
                      value_json(cost->time_ns), "time_share", value_json(cost->time_share),
                      "time_quality",
                      gtally_quality_json(cost->time_ns.missing ? 0 : cost->time_ns.quality)));
    }
    json = with_values(json, profile, shader);
    json = shader->problem ? json : with_figures(json, isa, shader);
    return survey->omits_code ? json : with_code(json, isa, shader);
}

static json_t *entry_json(gtally_isa_table table, uint32_t id, const gtally_isa_entry *entry)
{
    json_t *json = json_pack("{si so so}", "id", id, "name", gtally_json_text(entry->name),
                             "description", gtally_json_optional(entry->description));
    if (table == GTALLY_ISA_REGISTER_TYPES)
        return gtally_json_with(
            gtally_json_with(json, "prefix", gtally_json_optional(entry->prefix)), "allocated",
            json_boolean(entry->resource != GTALLY_NONE));
    if (table != GTALLY_ISA_INSTRUCTION_TYPES)
        return json;
    return gtally_json_with(gtally_json_with(json, "category", json_integer(entry->category)),
                            "cycles", entry->cycles ? json_integer(entry->cycles) : json_null());
}

static json_t *target_json(const gtally_survey *survey, const gtally_survey_target *surveyed)
{
    const gtally_shader_profile *profile = surveyed->profile;
    const gtally_shader_profile_info *info = gtally_shader_profile_describe(profile);
    const gtally_shader_target *target = info->target;
    json_t *json = json_pack(
        "{so so so so so so so so so si so so ss}", "target", gtally_json_text(surveyed->name),
        "vendor", gtally_json_text(target->vendor), "adapter", gtally_json_text(info->adapter),
        "family", gtally_json_text(target->family), "family_name",
        gtally_json_text(target->family_name), "chip", gtally_json_optional(target->chip), "plugin",
        gtally_json_text(info->plugin), "front_end", gtally_json_optional(info->front_end),
        "back_end", gtally_json_optional(info->back_end), "abi_version", info->abi_version, "isa",
        gtally_json_text(info->isa->name), "isa_url", gtally_json_optional(target->isa_url),
        "tables", survey->entries == GTALLY_ENTRIES_ALL ? "all" : "used");
    json = gtally_json_with(json, "machine_code", json_boolean(info->isa->representation));
    for (gtally_isa_table table = 0; table < GTALLY_ISA_TABLE_COUNT; table++) {
        json_t *entries = json_array();
        for (uint32_t id = 0;
             (id = gtally_shader_profile_entry(profile, table, survey->entries, id)) != GTALLY_NONE;
             id++)
            entries =
                gtally_json_append(entries, entry_json(table, id, &info->isa->entries[table][id]));
        json = gtally_json_with(json, gtally_isa_table_key(table), entries);
    }
    COLLECT(shaders, info->shader_count, shader_json(survey, profile, i));
    return gtally_json_with(json, "shaders", shaders);
}

json_t *gtally_survey_json(const gtally_survey *survey)
{
    COLLECT(targets, survey->target_count, target_json(survey, &survey->targets[i]));
    return targets;
}
