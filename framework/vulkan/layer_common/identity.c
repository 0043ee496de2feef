#include "vulkan/layer_common/identity.h"

#include "records/shaders.h"
#include "util/array.h"
#include "util/utf8.h"
#include "vulkan/layer_common/cached.h"
#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/layer_common/targets.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { OBJECT_NAME_BYTES = 128 };

/* An identity while its stages, or its libraries, are added up. */
typedef struct identity_sum {
    uint64_t hash;
    VkShaderStageFlags stages;
    gtally_code_facts code;
    int ranks[GTALLY_FACT_COUNT]; /* of the stage that gave the group of facts; 0 if none has */
    char facts[GTALLY_FACT_COUNT][GTALLY_FACT_BYTES];
} identity_sum;

gtally_pipeline_recipe gtally_compute_recipe(const VkComputePipelineCreateInfo *info)
{
    return (gtally_pipeline_recipe){.stages = &info->stage,
                                    .stage_count = 1,
                                    .chain = info->pNext,
                                    .layout = info->layout,
                                    .flags = info->flags};
}

gtally_pipeline_recipe gtally_graphics_recipe(const VkGraphicsPipelineCreateInfo *info)
{
    return (gtally_pipeline_recipe){info->pStages,
                                    gtally_stage_count_of(info),
                                    gtally_libraries_of(info),
                                    info,
                                    .is_library = gtally_is_library(info->pNext, info->flags),
                                    .chain = info->pNext,
                                    .layout = info->layout,
                                    .flags = info->flags};
}

gtally_pipeline_recipe gtally_ray_recipe(const VkRayTracingPipelineCreateInfoKHR *info)
{
    return (gtally_pipeline_recipe){info->pStages,
                                    info->stageCount,
                                    info->pLibraryInfo,
                                    .rays = info,
                                    .is_library = gtally_is_library(info->pNext, info->flags),
                                    .chain = info->pNext,
                                    .layout = info->layout,
                                    .flags = info->flags};
}

gtally_pipeline_recipe gtally_object_recipe(const VkShaderCreateInfoEXT *info,
                                            gtally_object_stage *stage)
{
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT) {
        *stage = (gtally_object_stage){.stage = {.stage = info->stage, .pName = "main"}};
        return (gtally_pipeline_recipe){&stage->stage, 1, .is_object = true,
                                        .binary_hash = XXH3_64bits(info->pCode, info->codeSize)};
    }
    /* A stage has these one bit lower. */
    const uint32_t subgroup_flags = VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT |
                                    VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    *stage = (gtally_object_stage){{.pNext = &stage->code,
                                    .flags = (info->flags & subgroup_flags) >> 1,
                                    .stage = info->stage,
                                    .pName = info->pName ? info->pName : "",
                                    .pSpecializationInfo = info->pSpecializationInfo},
                                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .pNext = info->pNext,
                                    .codeSize = info->codeSize,
                                    .pCode = info->pCode}};
    return (gtally_pipeline_recipe){
        .stages = &stage->stage, .stage_count = 1, .is_object = true, .object = info};
}

static bool has_word(const char *words, const char *word, size_t length)
{
    for (const char *at = words; (at = memmem(at, strlen(at), word, length)); at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

static void add_part(identity_sum *sum, const gtally_pipeline_traits *part, gtally_code_facts code)
{
    /* Facts that are read together come from one stage. */
    static const gtally_fact_kind groups[][2] = {{GTALLY_FACT_MODULE, GTALLY_FACT_ENTRY},
                                                 {GTALLY_FACT_FUNCTION, GTALLY_FACT_RESOURCES},
                                                 {GTALLY_FACT_WORKGROUP, GTALLY_FACT_WORKGROUP},
                                                 {GTALLY_FACT_TARGET, GTALLY_FACT_TARGET},
                                                 {GTALLY_FACT_VERTEX, GTALLY_FACT_VERTEX}};
    sum->hash += part->hash;
    sum->stages |= part->stages;
    sum->code.instruction_count += code.instruction_count;
    sum->code.cached_hash += code.cached_hash;
    sum->code.lacks_spirv |= code.lacks_spirv;
    for (size_t g = 0; g < GTALLY_COUNT_OF(groups); g++) {
        const gtally_fact_kind first = groups[g][0], last = groups[g][1];
        bool has_any = false;
        for (gtally_fact_kind fact = first; fact <= last; fact++)
            has_any |= part->facts[fact] && *part->facts[fact];
        if (!has_any || gtally_stage_rank(part->stages) <= sum->ranks[first])
            continue;
        sum->ranks[first] = gtally_stage_rank(part->stages);
        for (gtally_fact_kind fact = first; fact <= last; fact++)
            gtally_utf8_copy(sum->facts[fact], GTALLY_FACT_BYTES,
                             part->facts[fact] ? part->facts[fact] : "");
    }
    char *constants = sum->facts[GTALLY_FACT_CONSTANTS];
    for (const char *word = part->facts[GTALLY_FACT_CONSTANTS]; word && *word;) {
        const size_t length = strcspn(word, " ");
        if (!has_word(constants, word, length))
            gtally_append_word(constants, GTALLY_FACT_BYTES, word, length);
        word += length + (word[length] == ' ');
    }
}

static gtally_identity *finish(identity_sum *sum, size_t name_bytes)
{
    if (sum->code.instruction_count)
        snprintf(sum->facts[GTALLY_FACT_INSTRUCTIONS], GTALLY_FACT_BYTES, "%u",
                 sum->code.instruction_count);
    size_t bytes = name_bytes;
    for (int fact = 0; fact < GTALLY_FACT_COUNT; fact++)
        bytes += strlen(sum->facts[fact]) + 1;
    gtally_identity *identity = calloc(1, sizeof *identity + bytes);
    if (!identity)
        return NULL;
    identity->traits = (gtally_pipeline_traits){sum->hash, sum->stages,
                                                .given_name = name_bytes ? identity->texts : NULL};
    identity->code = sum->code;
    char *end = identity->texts + name_bytes;
    for (int fact = 0; fact < GTALLY_FACT_COUNT; fact++) {
        identity->traits.facts[fact] = end;
        end = stpcpy(end, sum->facts[fact]) + 1;
    }
    return identity;
}

const gtally_module_summary *gtally_identify_module(gtally_device *device, VkShaderModule handle,
                                                    const VkShaderModuleCreateInfo *info)
{
    gtally_module_summary *summary = gtally_summarize_module(info->pCode, info->codeSize);
    if (summary)
        gtally_remember_identifier(device, info, summary);
    return gtally_device_keep(&device->module_summaries, GTALLY_KEY(handle), summary) ? summary
                                                                                      : NULL;
}

static gtally_code_facts code_of(const gtally_identity *identity)
{
    gtally_code_facts code = identity->code;
    const uint64_t binary_hash = identity->binary_hash;
    code.cached_hash = binary_hash ? binary_hash : code.cached_hash;
    return code;
}

static identity_sum sum_of(const gtally_identity *identity)
{
    identity_sum sum = {0};
    add_part(&sum, &identity->traits, code_of(identity));
    return sum;
}

/* Binaries say what runs. The shaders that they were made from may be given too, or may not. */
static void add_binaries(gtally_device *device, const gtally_pipeline_recipe *recipe,
                         identity_sum *sum)
{
    const VkPipelineBinaryInfoKHR *given =
        gtally_chain_find(recipe->chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    const uint64_t hash =
        given ? gtally_binaries_hash_of(device, given->pPipelineBinaries, given->binaryCount)
              : recipe->binary_hash;
    if (!hash)
        return;
    const gtally_identity *known = gtally_handle_map_find(&device->cached_identities, hash);
    if ((sum->code.lacks_spirv || !sum->stages) && known)
        *sum = sum_of(known);
    else if (sum->code.lacks_spirv || !sum->stages)
        sum->hash = hash;
    sum->code.cached_hash = hash;
}

static gtally_identity *follow_binary(gtally_device *device, uint64_t handle, uint64_t hash)
{
    gtally_identity *identity = hash ? gtally_handle_map_find(&device->identities, handle) : NULL;
    if (!identity)
        return NULL;
    identity->binary_hash = hash;
    identity_sum sum = sum_of(identity);
    gtally_remember(device, &device->cached_identities, hash, finish(&sum, 0));
    return identity;
}

gtally_identity *gtally_follow_binaries(gtally_device *device, VkPipeline pipeline,
                                        const VkPipelineBinaryHandlesInfoKHR *binaries)
{
    return follow_binary(device, GTALLY_KEY(pipeline),
                         gtally_binaries_hash_of(device, binaries->pPipelineBinaries,
                                                 binaries->pipelineBinaryCount));
}

gtally_identity *gtally_follow_shader_binary(gtally_device *device, VkShaderEXT shader,
                                             const void *binary, size_t bytes)
{
    return follow_binary(device, GTALLY_KEY(shader), XXH3_64bits(binary, bytes));
}

gtally_identity *gtally_identify(gtally_device *device, uint64_t handle,
                                 const gtally_pipeline_recipe *recipe)
{
    identity_sum sum = {0};
    for (uint32_t i = 0; i < recipe->stage_count; i++) {
        gtally_stage_facts stage;
        if (!gtally_find_stage_facts(device, &recipe->stages[i], &stage))
            return NULL;
        add_part(&sum, &stage.traits, stage.code);
        free(stage.own_summary);
    }
    if (recipe->graphics) {
        const gtally_target_text target = gtally_target_of(device, recipe->graphics);
        add_part(&sum, &(gtally_pipeline_traits){.facts[GTALLY_FACT_TARGET] = target.text},
                 (gtally_code_facts){0});
    }
    for (uint32_t i = 0; recipe->libraries && i < recipe->libraries->libraryCount; i++) {
        const gtally_identity *library = gtally_handle_map_find(
            &device->identities, GTALLY_KEY(recipe->libraries->pLibraries[i]));
        if (library)
            add_part(&sum, &library->traits, code_of(library));
    }
    add_binaries(device, recipe, &sum);
    gtally_identity *identity = finish(&sum, recipe->is_object ? OBJECT_NAME_BYTES : 0);
    return gtally_device_keep(&device->identities, handle, identity) ? identity : NULL;
}

VkObjectType gtally_marked_type(VkDebugReportObjectTypeEXT type)
{
    return type == VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT        ? VK_OBJECT_TYPE_PIPELINE
           : type == VK_DEBUG_REPORT_OBJECT_TYPE_SHADER_MODULE_EXT ? VK_OBJECT_TYPE_SHADER_MODULE
                                                                   : VK_OBJECT_TYPE_UNKNOWN;
}

gtally_identity *gtally_follow_name(gtally_device *device, VkObjectType type, uint64_t handle,
                                    const char *name)
{
    gtally_module_summary *module = type == VK_OBJECT_TYPE_SHADER_MODULE
                                        ? gtally_handle_map_find(&device->module_summaries, handle)
                                        : NULL;
    gtally_identity *identity = type == VK_OBJECT_TYPE_PIPELINE || type == VK_OBJECT_TYPE_SHADER_EXT
                                    ? gtally_handle_map_find(&device->identities, handle)
                                    : NULL;
    gtally_module_summary *copy =
        module ? gtally_handle_map_find(&device->identified_modules, module->identifier_hash)
               : NULL;
    if (module)
        gtally_utf8_copy(module->name, sizeof module->name, name ? name : "");
    if (copy)
        gtally_utf8_copy(copy->name, sizeof copy->name, name ? name : "");
    if (identity && identity->traits.given_name)
        gtally_utf8_copy(identity->texts, OBJECT_NAME_BYTES, name ? name : "");
    return identity;
}

static gtally_identity *join(const gtally_shader_set *set)
{
    identity_sum sum = {0};
    for (uint32_t i = 0; i < set->count; i++) {
        gtally_pipeline_traits part = set->parts[i]->traits;
        char vertex[32] = "";
        gtally_write_vertex_fact(vertex, sizeof vertex, &part);
        part.facts[GTALLY_FACT_VERTEX] = vertex;
        add_part(&sum, &part, code_of(set->parts[i]));
    }
    gtally_identity *identity = finish(&sum, OBJECT_NAME_BYTES);
    if (identity)
        gtally_utf8_copy(identity->texts, OBJECT_NAME_BYTES, set->parts[0]->traits.given_name);
    return identity;
}

gtally_identity *gtally_bound_identity(const gtally_command_buffer *buffer, gtally_bind_point point,
                                       gtally_set_definer define)
{
    if (point != GTALLY_BIND_GRAPHICS || buffer->identities[point])
        return buffer->identities[point];
    gtally_shader_set set = {0};
    uint32_t ids[GTALLY_SHADER_SLOTS] = {0};
    for (int rank = gtally_stage_rank(VK_SHADER_STAGE_FRAGMENT_BIT); rank > 0; rank--) {
        for (int slot = 0; slot < GTALLY_SHADER_SLOTS; slot++) {
            gtally_identity *part = buffer->shaders[slot];
            if (part && gtally_stage_rank(1U << slot) == rank) {
                ids[set.count] = part->id;
                set.parts[set.count++] = part;
            }
        }
    }
    if (set.count < 2)
        return set.parts[0];
    gtally_device *device = buffer->device;
    const uint64_t key = XXH3_64bits(ids, sizeof ids) | 1;
    gtally_identity *identity = gtally_handle_map_find(&device->shader_sets, key);
    if (identity)
        return identity;
    pthread_mutex_lock(&device->shader_set_lock);
    identity = gtally_handle_map_find(&device->shader_sets, key);
    if (!identity && (identity = join(&set))) {
        define(device, identity, &set);
        if (!gtally_device_keep(&device->shader_sets, key, identity))
            identity = NULL;
    }
    pthread_mutex_unlock(&device->shader_set_lock);
    return identity ? identity : set.parts[0];
}

void gtally_write_pipeline_name(gtally_record_writer *writer, uint32_t id, const char *name)
{
    gtally_pipeline_name_record *record = gtally_record_writer_add_text(
        writer, GTALLY_RECORD_PIPELINE_NAME, offsetof(gtally_pipeline_name_record, text),
        name ? name : "", GTALLY_MAX_NAME_BYTES);
    if (record)
        record->pipeline = id;
}

void gtally_write_pipeline_fact(gtally_record_writer *writer, uint32_t id, const char *name,
                                const char *value)
{
    if (!value || !*value)
        return;
    char text[2 * GTALLY_FACT_BYTES];
    snprintf(text, sizeof text, "%s=%s", name, value);
    gtally_pipeline_fact_record *record = gtally_record_writer_add_text(
        writer, GTALLY_RECORD_PIPELINE_FACT, offsetof(gtally_pipeline_fact_record, text), text,
        sizeof text);
    if (record)
        record->pipeline = id;
}

void gtally_write_cached_hash(const gtally_identity *identity, gtally_record_writer *writer)
{
    const uint64_t hash = code_of(identity).cached_hash;
    char text[2 * sizeof hash + 1];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    if (hash != identity->traits.hash)
        gtally_write_pipeline_fact(writer, identity->id, GTALLY_CACHED_FACT, text);
}

void gtally_identity_write(const gtally_identity *identity, const gtally_shader_set *set,
                           gtally_record_writer *writer)
{
    const gtally_pipeline_traits *traits = &identity->traits;
    gtally_pipeline_record *record =
        gtally_record_writer_add(writer, GTALLY_RECORD_PIPELINE, sizeof *record);
    if (record)
        *record =
            (gtally_pipeline_record){record->head, identity->id, traits->stages, traits->hash};
    for (int fact = 0; fact < GTALLY_FACT_COUNT; fact++)
        gtally_write_pipeline_fact(writer, identity->id, gtally_pipeline_fact_names[fact],
                                   traits->facts[fact]);
    gtally_write_cached_hash(identity, writer);
    for (uint32_t i = 0; set && i < set->count; i++) {
        char part[16];
        snprintf(part, sizeof part, "%u", set->parts[i]->id);
        gtally_write_pipeline_fact(writer, identity->id, GTALLY_PART_FACT, part);
    }
}
