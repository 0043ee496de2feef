#include "vulkan/profiler_layer/shaders/keep.h"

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

json_t *gtally_describe_pipeline(gtally_measured_device *device,
                                 const VkGraphicsPipelineCreateInfo *graphics,
                                 VkPipelineCreateFlags flags)
{
    if (!device->process->settings.keeps_shaders)
        return NULL;
    json_t *description =
        json_pack("{s[] s[] so so*}", "stages", "libraries", "state",
                  graphics ? gtally_describe_state(device, graphics) : json_object(), "is_library",
                  flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ? json_true() : NULL);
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

void gtally_describe_stage(gtally_measured_device *device, json_t *description,
                           const VkPipelineShaderStageCreateInfo *stage, uint64_t module_hash)
{
    if (!description)
        return;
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

void gtally_describe_library(json_t *description, uint32_t library_id)
{
    if (description)
        json_array_append_new(json_object_get(description, "libraries"), json_integer(library_id));
}

void gtally_keep_pipeline(gtally_measured_device *device, uint32_t id, json_t *description)
{
    if (!description)
        return;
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
