#include "vulkan/layer_common/identity.h"

#include "records/shaders.h"
#include "util/array.h"
#include "util/utf8.h"
#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/layer_common/spirv_words.h"
#include "vulkan/layer_common/targets.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FACT_BYTES = 384, OBJECT_NAME_BYTES = 128 };

/* An identity while its stages, or its libraries, are added up. */
typedef struct identity_sum {
    uint64_t hash;
    VkShaderStageFlags stages;
    uint32_t instruction_count;
    int ranks[GTALLY_FACT_COUNT]; /* of the stage that gave the group of facts; 0 if none has */
    char facts[GTALLY_FACT_COUNT][FACT_BYTES];
} identity_sum;

gtally_pipeline_recipe gtally_compute_recipe(const VkComputePipelineCreateInfo *info)
{
    return (gtally_pipeline_recipe){.stages = &info->stage, .stage_count = 1};
}

gtally_pipeline_recipe gtally_graphics_recipe(const VkGraphicsPipelineCreateInfo *info)
{
    return (gtally_pipeline_recipe){info->pStages, gtally_stage_count_of(info),
                                    gtally_libraries_of(info), info,
                                    .is_library = gtally_is_library(info->pNext, info->flags)};
}

gtally_pipeline_recipe gtally_ray_recipe(const VkRayTracingPipelineCreateInfoKHR *info)
{
    return (gtally_pipeline_recipe){info->pStages, info->stageCount, info->pLibraryInfo,
                                    .is_library = gtally_is_library(info->pNext, info->flags)};
}

gtally_pipeline_recipe gtally_object_recipe(const VkShaderCreateInfoEXT *info,
                                            gtally_object_stage *stage)
{
    *stage = (gtally_object_stage){{.pNext = &stage->code,
                                    .stage = info->stage,
                                    .pName = info->pName ? info->pName : "",
                                    .pSpecializationInfo = info->pSpecializationInfo},
                                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .pNext = info->pNext,
                                    .codeSize = info->codeSize,
                                    .pCode = info->pCode}};
    return (gtally_pipeline_recipe){.stages = &stage->stage, .stage_count = 1, .is_object = true};
}

/* The higher, the better a stage speaks for its pipeline. */
static int rank_of(VkShaderStageFlags stages)
{
    return stages & (VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_RAYGEN_BIT_KHR) ? 3
           : stages & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)   ? 2
                                                                                    : 1;
}

static bool has_word(const char *words, const char *word, size_t length)
{
    for (const char *at = words; (at = memmem(at, strlen(at), word, length)); at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

static void add_part(identity_sum *sum, const gtally_pipeline_traits *part,
                     uint32_t instruction_count)
{
    /* Facts that are read together come from one stage. */
    static const gtally_fact_kind groups[][2] = {{GTALLY_FACT_MODULE, GTALLY_FACT_ENTRY},
                                                 {GTALLY_FACT_FUNCTION, GTALLY_FACT_RESOURCES},
                                                 {GTALLY_FACT_WORKGROUP, GTALLY_FACT_WORKGROUP},
                                                 {GTALLY_FACT_TARGET, GTALLY_FACT_TARGET},
                                                 {GTALLY_FACT_VERTEX, GTALLY_FACT_VERTEX}};
    sum->hash += part->hash;
    sum->stages |= part->stages;
    sum->instruction_count += instruction_count;
    for (size_t g = 0; g < GTALLY_COUNT_OF(groups); g++) {
        const gtally_fact_kind first = groups[g][0], last = groups[g][1];
        bool has_any = false;
        for (gtally_fact_kind fact = first; fact <= last; fact++)
            has_any |= part->facts[fact] && *part->facts[fact];
        if (!has_any || rank_of(part->stages) <= sum->ranks[first])
            continue;
        sum->ranks[first] = rank_of(part->stages);
        for (gtally_fact_kind fact = first; fact <= last; fact++)
            gtally_utf8_copy(sum->facts[fact], FACT_BYTES,
                             part->facts[fact] ? part->facts[fact] : "");
    }
    char *constants = sum->facts[GTALLY_FACT_CONSTANTS];
    for (const char *word = part->facts[GTALLY_FACT_CONSTANTS]; word && *word;) {
        const size_t length = strcspn(word, " ");
        if (!has_word(constants, word, length))
            gtally_append_word(constants, FACT_BYTES, word, length);
        word += length + (word[length] == ' ');
    }
}

static gtally_identity *finish(identity_sum *sum, size_t name_bytes)
{
    if (sum->instruction_count)
        snprintf(sum->facts[GTALLY_FACT_INSTRUCTIONS], FACT_BYTES, "%u", sum->instruction_count);
    size_t bytes = name_bytes;
    for (int fact = 0; fact < GTALLY_FACT_COUNT; fact++)
        bytes += strlen(sum->facts[fact]) + 1;
    gtally_identity *identity = calloc(1, sizeof *identity + bytes);
    if (!identity)
        return NULL;
    identity->traits = (gtally_pipeline_traits){sum->hash, sum->stages,
                                                .given_name = name_bytes ? identity->texts : NULL};
    identity->instruction_count = sum->instruction_count;
    char *end = identity->texts + name_bytes;
    for (int fact = 0; fact < GTALLY_FACT_COUNT; fact++) {
        identity->traits.facts[fact] = end;
        end = stpcpy(end, sum->facts[fact]) + 1;
    }
    return identity;
}

static uint64_t hash_stage(const VkPipelineShaderStageCreateInfo *stage, uint64_t code_hash)
{
    const VkSpecializationInfo *constants = stage->pSpecializationInfo;
    uint64_t hash =
        XXH3_64bits_withSeed(stage->pName, strlen(stage->pName), code_hash + stage->stage);
    /* Entry by entry, since the bytes between them may be anything. */
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        hash = XXH3_64bits_withSeed((const char *)constants->pData + entry->offset, entry->size,
                                    hash + entry->constantID);
    }
    return hash;
}

/* Gives its size in bytes, or 0 if the program leaves it at its default. */
static size_t read_constant(const VkSpecializationInfo *given, uint32_t id, uint64_t *bits)
{
    for (uint32_t i = 0; given && i < given->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &given->pMapEntries[i];
        if (entry->constantID == id && entry->size <= sizeof *bits) {
            *bits = 0;
            memcpy(bits, (const char *)given->pData + entry->offset, entry->size);
            return entry->size;
        }
    }
    return 0;
}

/* The program's locale may write a decimal comma. */
static void write_real(char *text, size_t bytes, double number)
{
    snprintf(text, bytes, "%g", number);
    for (; *text; text++) {
        if (*text == ',')
            *text = '.';
    }
}

static void write_value(char *text, size_t bytes, const gtally_constant_summary *constant,
                        uint64_t bits, size_t size)
{
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } value = {bits};
    const unsigned unused = (unsigned)(sizeof bits - size) * CHAR_BIT;
    if (constant->type == GTALLY_SIGNED_CONSTANT)
        snprintf(text, bytes, "%" PRId64, (int64_t)(bits << unused) >> unused);
    else if (constant->type == GTALLY_UNSIGNED_CONSTANT)
        snprintf(text, bytes, "%" PRIu64, bits);
    else if (size >= sizeof(float))
        write_real(text, bytes, size == sizeof(float) ? value.narrow : value.wide);
    else
        snprintf(text, bytes, "%#" PRIx64, bits);
}

/* Those that the module has and the program sets. */
static void write_constants(char *list, const gtally_module_summary *module,
                            const VkSpecializationInfo *given)
{
    for (uint32_t i = 0; i < module->constant_count; i++) {
        const gtally_constant_summary *constant = &module->constants[i];
        uint64_t bits;
        const size_t size = read_constant(given, constant->id, &bits);
        if (!size)
            continue;
        char word[64];
        const size_t length =
            (size_t)(*constant->name ? snprintf(word, sizeof word, "%s=", constant->name)
                                     : snprintf(word, sizeof word, "c%u=", constant->id));
        write_value(word + length, sizeof word - length, constant, bits, size);
        gtally_append_word(list, FACT_BYTES, word, strlen(word));
    }
}

static void write_workgroup(char *text, size_t bytes, const gtally_entry_summary *entry,
                            const VkSpecializationInfo *given)
{
    uint64_t sizes[3];
    for (int i = 0; i < 3; i++) {
        sizes[i] = entry->workgroup[i].size;
        if (entry->workgroup[i].is_specialized)
            read_constant(given, entry->workgroup[i].constant_id, &sizes[i]);
    }
    if (sizes[0] && sizes[1] && sizes[2])
        snprintf(text, bytes, "%ux%ux%u", (uint32_t)sizes[0], (uint32_t)sizes[1],
                 (uint32_t)sizes[2]);
}

static const gtally_entry_summary *entry_of(const gtally_module_summary *module,
                                            const VkPipelineShaderStageCreateInfo *stage)
{
    static const gtally_entry_summary unknown;
    const gtally_entry_summary *found = &unknown;
    for (const gtally_entry_summary *entry = module->entries;
         entry < module->entries + module->entry_count; entry++) {
        if (strncmp(entry->name, stage->pName, sizeof entry->name - 1) == 0 &&
            (found == &unknown || entry->model == gtally_execution_model_of(stage->stage)))
            found = entry;
    }
    return found;
}

/* One word for a stage that feeds the fragment shader, by the first of these that it has. */
static void write_vertex(char *word, size_t bytes, const gtally_pipeline_traits *part)
{
    if (rank_of(part->stages) != rank_of(VK_SHADER_STAGE_VERTEX_BIT))
        return;
    const char *folder_end = strrchr(part->facts[GTALLY_FACT_SOURCE], '/');
    const char *const names[] = {part->given_name, part->facts[GTALLY_FACT_ENTRY],
                                 part->facts[GTALLY_FACT_MODULE],
                                 folder_end ? folder_end + 1 : part->facts[GTALLY_FACT_SOURCE]};
    for (size_t i = 0; i < GTALLY_COUNT_OF(names) && !*word; i++)
        gtally_append_word(word, bytes, names[i],
                           names[i] ? gtally_utf8_fit(names[i], bytes - 1) : 0);
}

static void add_summarized(identity_sum *sum, const VkPipelineShaderStageCreateInfo *stage,
                           const gtally_module_summary *module)
{
    const gtally_entry_summary *entry = entry_of(module, stage);
    const VkDebugUtilsObjectNameInfoEXT *named =
        gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    char workgroup[40] = "", vertex[32] = "", constants[FACT_BYTES] = "";
    write_workgroup(workgroup, sizeof workgroup, entry, stage->pSpecializationInfo);
    write_constants(constants, module, stage->pSpecializationInfo);
    const gtally_pipeline_traits part = {
        hash_stage(stage, module->hash), stage->stage,
        .facts = {[GTALLY_FACT_MODULE] = named ? named->pObjectName : module->name,
                  [GTALLY_FACT_SOURCE] = module->source,
                  [GTALLY_FACT_ENTRY] = gtally_is_telling_entry(stage->pName) ? stage->pName : "",
                  [GTALLY_FACT_FUNCTION] = entry->function,
                  [GTALLY_FACT_VARIABLES] = entry->variables,
                  [GTALLY_FACT_OPERATIONS] = entry->operations,
                  [GTALLY_FACT_RESOURCES] = entry->resources,
                  [GTALLY_FACT_WORKGROUP] = workgroup,
                  [GTALLY_FACT_VERTEX] = vertex,
                  [GTALLY_FACT_CONSTANTS] = constants}};
    write_vertex(vertex, sizeof vertex, &part);
    add_part(sum, &part, entry->instruction_count);
}

static const VkShaderModuleCreateInfo *inline_code_of(const VkPipelineShaderStageCreateInfo *stage)
{
    return gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
}

uint64_t gtally_code_hash_of(gtally_device *device, const VkPipelineShaderStageCreateInfo *stage)
{
    const gtally_module_summary *module =
        gtally_handle_map_find(&device->module_summaries, GTALLY_KEY(stage->module));
    if (module)
        return module->hash;
    const VkShaderModuleCreateInfo *code = inline_code_of(stage);
    if (code)
        return XXH3_64bits(code->pCode, code->codeSize);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *cached = gtally_chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    return cached ? XXH3_64bits(cached->pIdentifier, cached->identifierSize) : 0;
}

static void add_stage(identity_sum *sum, gtally_device *device,
                      const VkPipelineShaderStageCreateInfo *stage)
{
    const gtally_module_summary *module =
        gtally_handle_map_find(&device->module_summaries, GTALLY_KEY(stage->module));
    const VkShaderModuleCreateInfo *code = module ? NULL : inline_code_of(stage);
    gtally_module_summary *own = code ? gtally_summarize_module(code->pCode, code->codeSize) : NULL;
    if (module || own)
        add_summarized(sum, stage, module ? module : own);
    else
        add_summarized(sum, stage,
                       &(gtally_module_summary){.hash = gtally_code_hash_of(device, stage)});
    free(own);
}

const gtally_module_summary *gtally_identify_module(gtally_device *device, VkShaderModule handle,
                                                    const VkShaderModuleCreateInfo *info)
{
    gtally_module_summary *summary = gtally_summarize_module(info->pCode, info->codeSize);
    return gtally_device_keep(&device->module_summaries, GTALLY_KEY(handle), summary) ? summary
                                                                                      : NULL;
}

gtally_identity *gtally_identify(gtally_device *device, uint64_t handle,
                                 const gtally_pipeline_recipe *recipe)
{
    identity_sum sum = {0};
    for (uint32_t i = 0; i < recipe->stage_count; i++)
        add_stage(&sum, device, &recipe->stages[i]);
    if (recipe->graphics) {
        const gtally_target_text target = gtally_target_of(device, recipe->graphics);
        add_part(&sum, &(gtally_pipeline_traits){.facts[GTALLY_FACT_TARGET] = target.text}, 0);
    }
    for (uint32_t i = 0; recipe->libraries && i < recipe->libraries->libraryCount; i++) {
        const gtally_identity *library = gtally_handle_map_find(
            &device->identities, GTALLY_KEY(recipe->libraries->pLibraries[i]));
        if (library)
            add_part(&sum, &library->traits, library->instruction_count);
    }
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
    if (module)
        gtally_utf8_copy(module->name, sizeof module->name, name ? name : "");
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
        write_vertex(vertex, sizeof vertex, &part);
        part.facts[GTALLY_FACT_VERTEX] = vertex;
        add_part(&sum, &part, set->parts[i]->instruction_count);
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
    uint32_t ids[GTALLY_SHADER_SLOTS];
    for (int rank = rank_of(VK_SHADER_STAGE_FRAGMENT_BIT); rank > 0; rank--) {
        for (int slot = 0; slot < GTALLY_SHADER_SLOTS; slot++) {
            gtally_identity *part = buffer->shaders[slot];
            if (part && rank_of(1U << slot) == rank) {
                ids[set.count] = part->id;
                set.parts[set.count++] = part;
            }
        }
    }
    if (set.count < 2)
        return set.parts[0];
    gtally_device *device = buffer->device;
    const uint64_t key = XXH3_64bits(ids, set.count * sizeof *ids) | 1;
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
    char text[2 * FACT_BYTES];
    snprintf(text, sizeof text, "%s=%s", name, value);
    gtally_pipeline_fact_record *record = gtally_record_writer_add_text(
        writer, GTALLY_RECORD_PIPELINE_FACT, offsetof(gtally_pipeline_fact_record, text), text,
        sizeof text);
    if (record)
        record->pipeline = id;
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
    for (uint32_t i = 0; set && i < set->count; i++) {
        char part[16];
        snprintf(part, sizeof part, "%u", set->parts[i]->id);
        gtally_write_pipeline_fact(writer, identity->id, GTALLY_PART_FACT, part);
    }
}
