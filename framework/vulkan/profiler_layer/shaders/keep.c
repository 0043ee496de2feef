#include "vulkan/profiler_layer/shaders/keep.h"

#include "records/executables.h"
#include "records/pipeline_description.h"
#include "records/shaders.h"
#include "vulkan/profiler_layer/shaders/state.h"
#include "vulkan/queries/chain.h"

#include <inttypes.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

void gtally_keep_module(gtally_measured_device *device, uint64_t hash, const void *spirv,
                        size_t bytes)
{
    gtally_process *process = device->process;
    const uint32_t magic = SpvMagicNumber;
    if (!process->settings.keeps_shaders || bytes < sizeof magic ||
        bytes > GTALLY_MAX_SHADER_BYTES || memcmp(spirv, &magic, sizeof magic) != 0 ||
        gtally_handle_map_find(&device->kept_modules, hash))
        return;
    /* If this fails, or two threads come at once, it is only written twice. */
    gtally_handle_map_put(&device->kept_modules, hash, device);
    pthread_mutex_lock(&process->writer_lock);
    gtally_module_record *record =
        gtally_record_writer_add(process->writer, GTALLY_RECORD_MODULE, sizeof *record + bytes);
    if (record) {
        record->hash = hash;
        record->spirv_bytes = bytes;
        memcpy(record->spirv, spirv, bytes);
    }
    pthread_mutex_unlock(&process->writer_lock);
}

/* NULL if it is not kept. */
static json_t *start_description(gtally_measured_device *device,
                                 const gtally_pipeline_recipe *recipe)
{
    if (!device->process->settings.keeps_shaders)
        return NULL;
    const bool is_part = recipe->is_object && recipe->stages->stage != VK_SHADER_STAGE_COMPUTE_BIT;
    json_t *description =
        json_pack("{s[] s[] so so* so*}", "stages", "libraries", "state",
                  gtally_describe_state(device, recipe), "is_library",
                  recipe->is_library ? json_true() : NULL, "is_part", is_part ? json_true() : NULL);
    if (!description)
        gtally_device_note_memory(device);
    return description;
}

/* The caller frees them. */
static gtally_specialization *read_constants(const VkSpecializationInfo *given, uint32_t *count)
{
    gtally_specialization *constants =
        given ? calloc(given->mapEntryCount + 1, sizeof *constants) : NULL;
    for (uint32_t i = 0; constants && i < given->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &given->pMapEntries[i];
        if (entry->size > sizeof constants->bits)
            continue;
        constants[*count] = (gtally_specialization){entry->constantID, entry->size, 0};
        memcpy(&constants[(*count)++].bits, (const char *)given->pData + entry->offset,
               entry->size);
    }
    return constants;
}

static void describe_stage(gtally_measured_device *device, json_t *description,
                           const VkPipelineShaderStageCreateInfo *stage)
{
    const uint64_t module_hash = gtally_code_hash_of(&device->base, stage);
    const VkShaderModuleCreateInfo *code =
        stage->module
            ? NULL
            : gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (code)
        gtally_keep_module(device, module_hash, code->pCode, code->codeSize);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *subgroup = gtally_chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    gtally_pipeline_stage kept = {.stage = stage->stage,
                                  .subgroup_size = subgroup ? subgroup->requiredSubgroupSize : 0,
                                  .entry = stage->pName};
    gtally_specialization *constants =
        read_constants(stage->pSpecializationInfo, &kept.constant_count);
    kept.constants = constants;
    json_t *json = gtally_stage_to_json(&kept);
    const bool failed =
        json_object_set_new(json, "module", json_sprintf("%016" PRIx64, module_hash));
    if (json_array_append_new(json_object_get(description, "stages"), json) || failed ||
        (stage->pSpecializationInfo && !constants))
        gtally_device_note_memory(device);
    free(constants);
}

static void describe_library(json_t *description, const gtally_identity *library)
{
    if (library)
        json_array_append_new(json_object_get(description, "libraries"), json_integer(library->id));
}

/* Takes the description over. */
static void write_description(gtally_measured_device *device, uint32_t id, json_t *description)
{
    char *text = json_dumps(description, JSON_COMPACT);
    json_decref(description);
    if (!text) {
        gtally_device_note_memory(device);
        return;
    }
    gtally_process *process = device->process;
    pthread_mutex_lock(&process->writer_lock);
    gtally_description_record *record = gtally_record_writer_add_text(
        process->writer, GTALLY_RECORD_DESCRIPTION, offsetof(gtally_description_record, text), text,
        GTALLY_MAX_RECORD_BYTES / 2);
    if (record)
        record->pipeline = id;
    pthread_mutex_unlock(&process->writer_lock);
    free(text);
}

void gtally_keep_pipeline(gtally_measured_device *device, uint32_t id,
                          const gtally_pipeline_recipe *recipe, json_t *executables)
{
    json_t *description = start_description(device, recipe);
    if (!description)
        return;
    if (json_array_size(executables)) {
        json_t *state = json_object_get(description, "state");
        json_object_set(state, "executables", executables);
        json_object_set_new(
            state, "adapter",
            gtally_recording_adapter_json(gtally_adapter_describe(device->adapter)));
    }
    for (uint32_t i = 0; i < recipe->stage_count; i++)
        describe_stage(device, description, &recipe->stages[i]);
    for (uint32_t i = 0; recipe->libraries && i < recipe->libraries->libraryCount; i++)
        describe_library(description,
                         gtally_handle_map_find(&device->base.identities,
                                                GTALLY_KEY(recipe->libraries->pLibraries[i])));
    write_description(device, id, description);
}

void gtally_keep_shader_set(gtally_measured_device *device, uint32_t id,
                            const gtally_shader_set *set)
{
    json_t *description = start_description(device, &(gtally_pipeline_recipe){0});
    if (!description)
        return;
    for (uint32_t i = set->count; i-- > 0;)
        describe_library(description, set->parts[i]);
    write_description(device, id, description);
}
