/* What the driver tells of a compiled pipeline, by VK_KHR_pipeline_executable_properties. */
#include "shader/compiler/pipeline.h"

#include "core/support/error.h"

#include <stdlib.h>
#include <string.h>

#define STRUCTURE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_KHR

enum { MAX_STATISTICS = 128, MAX_REPRESENTATIONS = 16 };

static json_t *value_of(const VkPipelineExecutableStatisticKHR *statistic)
{
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return json_integer(statistic->value.b32);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return json_integer(statistic->value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        /* A hash, which a double would round. */
        return statistic->value.u64 >> 53 ? NULL : json_integer((json_int_t)statistic->value.u64);
    default:
        return json_real(statistic->value.f64);
    }
}

/* Names, descriptions and values, in turn. */
static json_t *list_statistics(const compiler_device *device,
                               const VkPipelineExecutableInfoKHR *executable)
{
    static VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = STRUCTURE(EXECUTABLE_STATISTIC);
    if (device->GetPipelineExecutableStatisticsKHR(device->handle, executable, &count, statistics) <
        0)
        count = 0;
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_t *value = value_of(&statistics[i]);
        if (value) {
            json_array_append_new(list, gtally_json_any_text(statistics[i].name));
            json_array_append_new(list, gtally_json_any_text(statistics[i].description));
            json_array_append_new(list, value);
        }
    }
    return list;
}

/* Empty if the driver has none of that name. */
static gtally_part fetch_text(const compiler_device *device,
                              const VkPipelineExecutableInfoKHR *executable, const char *name)
{
    VkPipelineExecutableInternalRepresentationKHR all[MAX_REPRESENTATIONS];
    uint32_t count = MAX_REPRESENTATIONS;
    for (uint32_t i = 0; i < count; i++)
        all[i] = (VkPipelineExecutableInternalRepresentationKHR){
            .sType = STRUCTURE(EXECUTABLE_INTERNAL_REPRESENTATION)};
    const PFN_vkGetPipelineExecutableInternalRepresentationsKHR get =
        device->GetPipelineExecutableInternalRepresentationsKHR;
    if (!name || get(device->handle, executable, &count, all) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        char *text = strcmp(all[i].name, name) == 0 ? calloc(1, all[i].dataSize + 1) : NULL;
        if (text) {
            all[i].pData = text;
            get(device->handle, executable, &count, all);
            return (gtally_part){text, strlen(text)};
        }
    }
    return (gtally_part){0};
}

gtally_status pipeline_describe(pipeline_job *job, gtally_message *reply, gtally_error *error)
{
    const compiler_device *device = job->device;
    const VkPipelineInfoKHR pipeline = {STRUCTURE(INFO), NULL, job->pipeline};
    VkPipelineExecutablePropertiesKHR all[GTALLY_MAX_PARTS];
    uint32_t count = GTALLY_MAX_PARTS;
    for (uint32_t i = 0; i < count; i++)
        all[i] = (VkPipelineExecutablePropertiesKHR){.sType = STRUCTURE(EXECUTABLE_PROPERTIES)};
    if (device->GetPipelineExecutablePropertiesKHR(device->handle, &pipeline, &count, all) < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver cannot list what it compiled");
    json_t *list = json_array();
    json_object_set_new(reply->json, "executables", list);
    for (uint32_t i = 0; i < count; i++) {
        const VkPipelineExecutableInfoKHR executable = {STRUCTURE(EXECUTABLE_INFO), NULL,
                                                        job->pipeline, i};
        if (!(all[i].stages & job->stage_mask))
            continue;
        if (json_array_append_new(list,
                                  json_pack("{si si so}", "stages", (int)all[i].stages, "wave_size",
                                            (int)all[i].subgroupSize, "statistics",
                                            list_statistics(device, &executable))) != 0)
            return GTALLY_FAIL_MEMORY(error);
        reply->parts[reply->part_count++] = fetch_text(device, &executable, job->representation);
    }
    return GTALLY_OK;
}
