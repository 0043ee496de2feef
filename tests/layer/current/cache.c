/* Dispatches narrow.comp with 1 group and wide.comp with 2, each made in one of the ways that a
 * program's cache allows: "identifiers", "binaries" or "objects". The cache is a file for each.
 *
 * A cold run fills it from SPIR-V, and dispatches both what it made of that and what it then makes
 * of the cache. A warm run reads no SPIR-V, and makes both of the cache. */
#include "layer/current/current.h"

#include <string.h>

typedef struct cache_entry {
    VkShaderModuleIdentifierEXT identifier;
    VkPipelineBinaryKeyKHR key;
    size_t bytes;
    _Alignas(16) char data[1 << 16];
} cache_entry;

typedef struct cache_kind {
    const char *name;
    /* Each binds what it makes. The first fills the entry. */
    void (*make_cold)(work_vk *vk, VkCommandBuffer commands, const char *path, cache_entry *entry);
    void (*make_warm)(work_vk *vk, VkCommandBuffer commands, cache_entry *entry);
} cache_kind;

static VkPipeline bind_pipeline(work_vk *vk, VkCommandBuffer commands, VkPipelineCache cache,
                                VkComputePipelineCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
    info.stage = *STATE(ShaderStage, SHADER_STAGE, info.stage.pNext,
                        .stage = VK_SHADER_STAGE_COMPUTE_BIT, info.stage.module, "main");
    info.layout = vk->layout;
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, cache, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    return pipeline;
}

static VkPipelineCache open_cache(const work_vk *vk, size_t bytes, const void *data)
{
    VkPipelineCache cache;
    WORK_VK_OK(vkCreatePipelineCache(
        vk->device, STATE(Cache, CACHE, .initialDataSize = bytes, .pInitialData = data), NULL,
        &cache));
    return cache;
}

static void save_identifier(work_vk *vk, VkCommandBuffer commands, const char *path,
                            cache_entry *entry)
{
    VkShaderModule module = load_shader_module(vk, path);
    VkPipelineCache cache = open_cache(vk, 0, NULL);
    bind_pipeline(vk, commands, cache, (VkComputePipelineCreateInfo){.stage.module = module});
    entry->identifier.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT;
    CALL(vk, vkGetShaderModuleIdentifierEXT, vk->device, module, &entry->identifier);
    vkDestroyShaderModule(vk->device, module, NULL);
    WORK_VK_OK(vkGetPipelineCacheData(vk->device, cache, &entry->bytes, entry->data));
}

static void use_identifier(work_vk *vk, VkCommandBuffer commands, cache_entry *entry)
{
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        entry->identifier.identifierSize, entry->identifier.identifier};
    bind_pipeline(vk, commands, open_cache(vk, entry->bytes, entry->data),
                  (VkComputePipelineCreateInfo){
                      .flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
                      .stage.pNext = &identifier});
}

/* A compute pipeline has one. */
static VkPipelineBinaryKHR create_binary(const work_vk *vk, VkPipelineBinaryCreateInfoKHR info)
{
    info.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR;
    VkPipelineBinaryKHR binary;
    VkPipelineBinaryHandlesInfoKHR made = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR, NULL,
                                           1, &binary};
    WORK_VK_OK(CALL(vk, vkCreatePipelineBinariesKHR, vk->device, &info, NULL, &made));
    return binary;
}

static void save_binary(work_vk *vk, VkCommandBuffer commands, const char *path, cache_entry *entry)
{
    const VkPipelineCreateFlags2CreateInfo flags = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO, NULL,
        VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR};
    VkPipeline pipeline =
        bind_pipeline(vk, commands, VK_NULL_HANDLE,
                      (VkComputePipelineCreateInfo){.pNext = &flags,
                                                    .stage.module = load_shader_module(vk, path)});
    const VkPipelineBinaryDataInfoKHR info = {
        VK_STRUCTURE_TYPE_PIPELINE_BINARY_DATA_INFO_KHR, NULL,
        create_binary(vk, (VkPipelineBinaryCreateInfoKHR){.pipeline = pipeline})};
    entry->key.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR;
    WORK_VK_OK(CALL(vk, vkGetPipelineBinaryDataKHR, vk->device, &info, &entry->key, &entry->bytes,
                    entry->data));
}

static void use_binary(work_vk *vk, VkCommandBuffer commands, cache_entry *entry)
{
    const VkPipelineBinaryKeysAndDataKHR saved = {
        1, &entry->key, &(VkPipelineBinaryDataKHR){entry->bytes, entry->data}};
    VkPipelineBinaryKHR binary =
        create_binary(vk, (VkPipelineBinaryCreateInfoKHR){.pKeysAndDataInfo = &saved});
    const VkPipelineBinaryInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR, NULL, 1,
                                          &binary};
    bind_pipeline(vk, commands, VK_NULL_HANDLE, (VkComputePipelineCreateInfo){.pNext = &info});
}

static VkShaderEXT bind_object(const work_vk *vk, VkCommandBuffer commands,
                               VkShaderCodeTypeEXT type, size_t bytes, const void *code)
{
    const VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                        .codeType = type,
                                        .codeSize = bytes,
                                        .pCode = code,
                                        .pName = "main"};
    VkShaderEXT shader;
    WORK_VK_OK(CALL(vk, vkCreateShadersEXT, vk->device, 1, &info, NULL, &shader));
    CALL(vk, vkCmdBindShadersEXT, commands, 1, &info.stage, &shader);
    return shader;
}

static void save_object(work_vk *vk, VkCommandBuffer commands, const char *path, cache_entry *entry)
{
    const VkShaderModuleCreateInfo file = read_shader_file(path);
    VkShaderEXT shader =
        bind_object(vk, commands, VK_SHADER_CODE_TYPE_SPIRV_EXT, file.codeSize, file.pCode);
    WORK_VK_OK(CALL(vk, vkGetShaderBinaryDataEXT, vk->device, shader, &entry->bytes, NULL));
    WORK_VK_OK(entry->bytes <= sizeof entry->data ? VK_SUCCESS : VK_INCOMPLETE);
    WORK_VK_OK(CALL(vk, vkGetShaderBinaryDataEXT, vk->device, shader, &entry->bytes, entry->data));
}

static void use_object(work_vk *vk, VkCommandBuffer commands, cache_entry *entry)
{
    bind_object(vk, commands, VK_SHADER_CODE_TYPE_BINARY_EXT, entry->bytes, entry->data);
}

static work_vk *create_caching_device(void)
{
    VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT identifiers = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, NULL, VK_TRUE};
    VkPhysicalDevicePipelineBinaryFeaturesKHR binaries = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_FEATURES_KHR, &identifiers, VK_TRUE};
    VkPhysicalDeviceShaderObjectFeaturesEXT objects = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, &binaries, VK_TRUE};
    return create_device(EXTENSIONS("VK_EXT_shader_module_identifier", "VK_KHR_pipeline_binary",
                                    "VK_EXT_shader_object"),
                         &objects);
}

static void run_with(const cache_kind *kind)
{
    static const char *const paths[] = {"narrow.comp.spv", "wide.comp.spv"};
    static cache_entry entries[2];
    FILE *file = fopen(kind->name, "a+b");
    const bool is_warm = file && fread(entries, sizeof entries, 1, file);
    work_vk *vk = create_caching_device();
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    for (uint32_t i = 0; i < 2; i++) {
        if (is_warm) {
            kind->make_warm(vk, commands, &entries[i]);
        } else {
            entries[i].bytes = sizeof entries[i].data;
            kind->make_cold(vk, commands, paths[i], &entries[i]);
        }
        vkCmdDispatch(commands, i + 1, 1, 1);
        kind->make_warm(vk, commands, &entries[i]);
        vkCmdDispatch(commands, i + 1, 1, 1);
    }
    work_vk_run(vk, commands);
    const bool is_saved = file && (is_warm || fwrite(entries, sizeof entries, 1, file));
    work_vk_require(file && fclose(file) == 0 && is_saved ? VK_SUCCESS : VK_ERROR_UNKNOWN,
                    "saving the cache");
    puts(is_warm ? "warm" : "cold");
}

void use_cache(const char *kind)
{
    static const cache_kind kinds[] = {{"identifiers", save_identifier, use_identifier},
                                       {"binaries", save_binary, use_binary},
                                       {"objects", save_object, use_object}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(kind, kinds[i].name) == 0)
            run_with(&kinds[i]);
    }
}
