/* current-contents SCENE [WORDS]: see each scene's file. It enables whichever of the extensions
 * below the driver has, with all their features, and only "transfers" destroys its device. */
#include "inspection/current_workload/scenes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define EXTENSIONS(X) \
    X(KHR_acceleration_structure, ACCELERATION_STRUCTURE_FEATURES_KHR) \
    X(KHR_cooperative_matrix, COOPERATIVE_MATRIX_FEATURES_KHR) \
    X(KHR_device_address_commands, DEVICE_ADDRESS_COMMANDS_FEATURES_KHR) \
    X(KHR_extended_flags, EXTENDED_FLAGS_FEATURES_KHR) \
    X(KHR_pipeline_binary, PIPELINE_BINARY_FEATURES_KHR) \
    X(KHR_ray_tracing_pipeline, RAY_TRACING_PIPELINE_FEATURES_KHR) \
    X(KHR_shader_untyped_pointers, SHADER_UNTYPED_POINTERS_FEATURES_KHR) \
    X(EXT_conditional_rendering, CONDITIONAL_RENDERING_FEATURES_EXT) \
    X(EXT_descriptor_buffer, DESCRIPTOR_BUFFER_FEATURES_EXT) \
    X(EXT_descriptor_heap, DESCRIPTOR_HEAP_FEATURES_EXT) \
    X(EXT_device_generated_commands, DEVICE_GENERATED_COMMANDS_FEATURES_EXT) \
    X(EXT_graphics_pipeline_library, GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT) \
    X(EXT_mesh_shader, MESH_SHADER_FEATURES_EXT) \
    X(EXT_shader_module_identifier, SHADER_MODULE_IDENTIFIER_FEATURES_EXT) \
    X(EXT_shader_object, SHADER_OBJECT_FEATURES_EXT) \
    X(EXT_transform_feedback, TRANSFORM_FEEDBACK_FEATURES_EXT)

/* Rows with no name are of the core, and those with no type have no features. */
static const struct {
    const char *name;
    VkStructureType type;
} wanted[] = {{NULL, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
              {NULL, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES},
              {NULL, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES},
              {"VK_KHR_deferred_host_operations", 0},
              {"VK_KHR_pipeline_library", 0},
#define AS_ROW(name, type) {"VK_" #name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type},
              EXTENSIONS(AS_ROW)};

static bool is_offered(const work_vk *vk, const char *name)
{
    static VkExtensionProperties all[1024];
    uint32_t count = COUNT_OF(all);
    WORK_VK_OK(vkEnumerateDeviceExtensionProperties(vk->physical, NULL, &count, all));
    while (count && strcmp(all[count - 1].extensionName, name) != 0)
        count--;
    return count;
}

static void enable_all(void *user, const work_vk *vk, VkDeviceCreateInfo *info)
{
    static const char *names[COUNT_OF(wanted)];
    static union {
        VkBaseOutStructure head;
        VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
        VkPhysicalDeviceVulkan12Features largest;
    } links[COUNT_OF(wanted)];
    static VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2)};
    (void)user;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (wanted[i].name && !is_offered(vk, wanted[i].name))
            continue;
        if (wanted[i].name)
            names[info->enabledExtensionCount++] = wanted[i].name;
        links[i].head = (VkBaseOutStructure){wanted[i].type, features.pNext};
        features.pNext = wanted[i].type ? &links[i] : features.pNext;
    }
    vkGetPhysicalDeviceFeatures2(vk->physical, &features);
    /* These two would need further features. */
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (wanted[i].type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT)
            links[i].mesh.multiviewMeshShader =
                links[i].mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
    }
    info->pNext = &features;
    info->pEnabledFeatures = NULL;
    info->ppEnabledExtensionNames = names;
}

addressed_buffer create_addressed(work_vk *vk, const char *name, VkDeviceSize bytes,
                                  VkBufferUsageFlags usage)
{
    const work_vk_buffer buffer =
        create_buffer(vk, name, bytes, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    const VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO),
                                            .buffer = buffer.handle};
    return (addressed_buffer){buffer.handle, vkGetBufferDeviceAddress(vk->device, &info), bytes,
                              buffer.data};
}

VkShaderModuleCreateInfo load_shader(const char *name)
{
    enum { MOST_WORDS = 1 << 13, MOST_SHADERS = 8 };
    static uint32_t codes[MOST_SHADERS][MOST_WORDS], count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", strchr(name, '/') ? "" : SHADER_FOLDER "/", name);
    FILE *file = fopen(path, "rb");
    work_vk_require(file ? VK_SUCCESS : VK_ERROR_UNKNOWN, path);
    uint32_t *code = codes[count++ % MOST_SHADERS];
    const size_t bytes = fread(code, 1, sizeof *codes, file);
    fclose(file);
    return (VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = bytes,
                                      .pCode = code};
}

VkPipelineShaderStageCreateInfo load_stage(const work_vk *vk, VkShaderStageFlagBits stage,
                                           const char *name)
{
    const VkShaderModuleCreateInfo code = load_shader(name);
    return create_stage(vk, stage, code.pCode, code.codeSize);
}

void push_bytes(const work_vk *vk, VkCommandBuffer commands, VkPipelineLayout layout,
                uint32_t offset, uint32_t bytes, const void *data)
{
    const VkPushDataInfoEXT info = {TYPE(PUSH_DATA_INFO_EXT), .offset = offset,
                                    .data = {data, bytes}};
    if (layout)
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, offset, bytes, data);
    else
        CALL(vkCmdPushDataEXT)(commands, &info);
}

void finish_trips(work_vk *vk, VkCommandBuffer commands, addressed_buffer total)
{
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
    printf("total %u\n", total.words[0]);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(work_vk *vk, const char *words);
    } all[] = {{"compute", run_compute},
               {"graphics", run_graphics},
               {"rays", run_rays},
               {"descriptors", run_descriptors},
               {"transfers", run_transfers}};
    static work_vk *vk;
    for (size_t i = 0; argc > 1 && !vk && i < COUNT_OF(all); i++) {
        if (strcmp(argv[1], all[i].name) != 0)
            continue;
        vk = work_vk_create(
            &(work_vk_options){.api_version = VK_API_VERSION_1_4, .amend = enable_all});
        all[i].run(vk, argc > 2 ? argv[2] : "");
    }
    if (!vk)
        fputs("usage: current-contents compute|graphics|rays|descriptors|transfers [WORDS]\n",
              stderr);
    return vk ? EXIT_SUCCESS : EXIT_FAILURE;
}
