/* What the driver tells of a compiled pipeline, by VK_KHR_pipeline_executable_properties. */
#include "shader/compiler/pipeline.h"

#include "records/executables.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>

#define STRUCTURE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_KHR

enum { MAX_STATISTICS = 128, MAX_REPRESENTATIONS = 16 };

static char *append_text(char *end, const char *text)
{
    end = mempcpy(end, text, strnlen(text, VK_MAX_DESCRIPTION_SIZE - 1));
    *end = '\0';
    return end + 1;
}

/* Packed as child/message.h says. The bytes are NULL if memory ran out. */
static gtally_part pack_statistics(const compiler_device *device,
                                   const VkPipelineExecutableInfoKHR *executable)
{
    static VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS];
    static char packed[sizeof statistics];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = STRUCTURE(EXECUTABLE_STATISTIC);
    if (device->GetPipelineExecutableStatisticsKHR(device->handle, executable, &count, statistics) <
        0)
        count = 0;
    char *end = packed;
    for (uint32_t i = 0; i < count; i++) {
        double value = 0;
        if (!gtally_statistic_value(&statistics[i], &value))
            continue;
        end = mempcpy(end, &value, sizeof value);
        end = append_text(append_text(end, statistics[i].name), statistics[i].description);
    }
    const size_t length = end - packed;
    char *copy = malloc(length + 1);
    return (gtally_part){copy ? memcpy(copy, packed, length) : NULL, length};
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

gtally_status pipeline_describe(pipeline_job *job, gtally_compiler_message *reply,
                                gtally_error *error)
{
    const compiler_device *device = job->device;
    const VkPipelineInfoKHR pipeline = {STRUCTURE(INFO), NULL, job->pipeline};
    uint32_t count = job->stage_mask & GTALLY_RAY_STAGES ? GTALLY_MAX_EXECUTABLES : 16;
    VkPipelineExecutablePropertiesKHR *all =
        GTALLY_ARENA_NEW(&job->arena, VkPipelineExecutablePropertiesKHR, count);
    if (!all)
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = STRUCTURE(EXECUTABLE_PROPERTIES);
    if (device->GetPipelineExecutablePropertiesKHR(device->handle, &pipeline, &count, all) < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver cannot list what it compiled");
    json_t *list = json_array();
    json_object_set_new(reply->json, "executables", list);
    for (uint32_t i = 0; i < count; i++) {
        const VkPipelineExecutableInfoKHR executable = {STRUCTURE(EXECUTABLE_INFO), NULL,
                                                        job->pipeline, i};
        if (!(all[i].stages & job->stage_mask) && !gtally_executable_traverses(&all[i]))
            continue;
        if (json_array_append_new(list, gtally_executable_to_json(&all[i])) != 0)
            return GTALLY_FAIL_MEMORY(error);
        const gtally_part statistics = pack_statistics(device, &executable);
        if (!statistics.bytes)
            return GTALLY_FAIL_MEMORY(error);
        reply->parts[reply->part_count++] = statistics;
        reply->parts[reply->part_count++] = fetch_text(device, &executable, job->representation);
    }
    return GTALLY_OK;
}
