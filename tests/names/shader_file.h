/* What the programs of this folder share to make pipelines of SPIR-V files. Failures exit, as in
 * work_vulkan.h. For one thread. */
#ifndef TESTS_NAMES_SHADER_FILE_H
#define TESTS_NAMES_SHADER_FILE_H

#include "workloads/work_vulkan.h"

#include <stdio.h>

#define STATE(name, type, ...) \
    (&(VkPipeline##name##CreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_##type##_CREATE_INFO, \
                                     __VA_ARGS__})

/* The code is valid until the next call. */
static inline VkShaderModuleCreateInfo read_shader_file(const char *path)
{
    static uint32_t words[1 << 16];
    FILE *file = fopen(path, "rb");
    work_vk_require(file ? VK_SUCCESS : VK_ERROR_UNKNOWN, path);
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = fread(words, 1, sizeof words, file),
                                           .pCode = words};
    fclose(file);
    return info;
}

static inline VkShaderModule load_shader_module(const work_vk *vk, const char *path)
{
    const VkShaderModuleCreateInfo info = read_shader_file(path);
    VkShaderModule module;
    WORK_VK_OK(vkCreateShaderModule(vk->device, &info, NULL, &module));
    return module;
}

#endif
