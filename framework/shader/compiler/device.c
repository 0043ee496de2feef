#include "shader/compiler/device.h"

#include "records/environment.h"
#include "util/array.h"
#include "util/error.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

enum { MAX_ADAPTERS = 64, MAX_EXTENSIONS = 1024, MAX_FEATURES = 64 };

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

/* What shaders may declare beyond Vulkan 1.3. Each is enabled where the driver has it. */
static const struct {
    const char *name;
    VkStructureType features; /* or 0 */
} wanted[] = {
    {"VK_KHR_pipeline_executable_properties",
     FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)},
    {"VK_EXT_mesh_shader", FEATURES(MESH_SHADER_FEATURES_EXT)},
    {"VK_KHR_deferred_host_operations", 0},
    {"VK_KHR_acceleration_structure", FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"VK_KHR_ray_query", FEATURES(RAY_QUERY_FEATURES_KHR)},
    {"VK_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR)},
    {"VK_KHR_fragment_shader_barycentric", FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_KHR_workgroup_memory_explicit_layout",
     FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"VK_EXT_shader_atomic_float", FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_shader_image_atomic_int64", FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"VK_EXT_fragment_shader_interlock", FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_EXT_transform_feedback", FEATURES(TRANSFORM_FEEDBACK_FEATURES_EXT)},
    {"VK_EXT_shader_stencil_export", 0},
    {"VK_EXT_shader_subgroup_ballot", 0},
    {"VK_EXT_shader_subgroup_vote", 0},
};
enum { WANTED_EXECUTABLES = 0, WANTED_MESH = 1 };

/* Room for any struct of features. */
typedef struct any_features {
    VkStructureType sType;
    void *pNext;
    VkBool32 features[MAX_FEATURES];
} any_features;

typedef struct driver {
    PFN_vkGetInstanceProcAddr get;
    VkInstance instance;
    VkPhysicalDevice adapter;
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceDriverProperties about;
} driver;

#define CALL(vulkan, name) ((PFN_vk##name)(vulkan)->get((vulkan)->instance, "vk" #name))

static gtally_status create_instance(driver *vulkan, const char *path, gtally_error *error)
{
    unsetenv(GTALLY_ENV_ENABLE);
    void *library = dlopen(*path ? path : "libvulkan.so.1", RTLD_LAZY);
    if (!library)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "%s", dlerror());
    const PFN_vkNegotiateLoaderICDInterfaceVersion negotiate =
        dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion");
    if (negotiate)
        negotiate(&(uint32_t){5});
    vulkan->get = dlsym(library, *path ? "vk_icdGetInstanceProcAddr" : "vkGetInstanceProcAddr");
    if (!vulkan->get)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "%s is no Vulkan driver", path);
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    const VkResult result = CALL(vulkan, CreateInstance)(&info, NULL, &vulkan->instance);
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "vkCreateInstance failed (%d)", result);
    return GTALLY_OK;
}

static gtally_status choose_adapter(driver *vulkan, const gtally_compiler_message *request,
                                    gtally_error *error)
{
    const char *pattern = gtally_json_string(request->json, "device_name");
    const bool any_uuid = request->parts[1].length;
    VkPhysicalDevice adapters[MAX_ADAPTERS];
    uint32_t count = MAX_ADAPTERS;
    if (CALL(vulkan, EnumeratePhysicalDevices)(vulkan->instance, &count, adapters) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceIDProperties id = {.sType = FEATURES(ID_PROPERTIES)};
        vulkan->adapter = adapters[i];
        vulkan->about =
            (VkPhysicalDeviceDriverProperties){.sType = FEATURES(DRIVER_PROPERTIES), .pNext = &id};
        vulkan->properties =
            (VkPhysicalDeviceProperties2){.sType = FEATURES(PROPERTIES_2), .pNext = &vulkan->about};
        CALL(vulkan, GetPhysicalDeviceProperties2)(adapters[i], &vulkan->properties);
        vulkan->about.pNext = NULL;
        const bool same = memcmp(id.deviceUUID, request->parts[0].bytes, VK_UUID_SIZE) == 0 &&
                          vulkan->about.driverID == gtally_json_word(request->json, "driver_id");
        if ((any_uuid || same) &&
            (!pattern ||
             fnmatch(pattern, vulkan->properties.properties.deviceName, FNM_CASEFOLD) == 0))
            return GTALLY_OK;
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "the driver offers no such device");
}

static bool is_listed(const char *name, const VkExtensionProperties *extensions, uint32_t count)
{
    while (count && strcmp(extensions[count - 1].extensionName, name) != 0)
        count--;
    return count;
}

/* Leaves the handle null if the driver would tell nothing of what it compiles. */
static VkResult create_device(const driver *vulkan, compiler_device *device)
{
    static VkExtensionProperties offered[MAX_EXTENSIONS];
    uint32_t offered_count = MAX_EXTENSIONS;
    const VkResult listed = CALL(vulkan, EnumerateDeviceExtensionProperties)(
        vulkan->adapter, NULL, &offered_count, offered);
    if (listed < 0 || vulkan->properties.properties.apiVersion < VK_API_VERSION_1_3 ||
        !is_listed(wanted[WANTED_EXECUTABLES].name, offered, offered_count))
        return listed;

    VkPhysicalDeviceVulkan13Features v13 = {.sType = FEATURES(VULKAN_1_3_FEATURES)};
    VkPhysicalDeviceVulkan12Features v12 = {.sType = FEATURES(VULKAN_1_2_FEATURES), .pNext = &v13};
    VkPhysicalDeviceVulkan11Features v11 = {.sType = FEATURES(VULKAN_1_1_FEATURES), .pNext = &v12};
    VkPhysicalDeviceFeatures2 all = {.sType = FEATURES(FEATURES_2), .pNext = &v11};
    any_features extra[GTALLY_COUNT_OF(wanted)] = {0};
    const char *names[GTALLY_COUNT_OF(wanted)];
    uint32_t count = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(wanted); i++) {
        if (!is_listed(wanted[i].name, offered, offered_count))
            continue;
        names[count++] = wanted[i].name;
        if (wanted[i].features) {
            extra[i] = (any_features){wanted[i].features, all.pNext, {0}};
            all.pNext = &extra[i];
        }
    }
    CALL(vulkan, GetPhysicalDeviceFeatures2)(vulkan->adapter, &all);
    /* These change the code, and most programs leave them off. */
    all.features.robustBufferAccess = v13.robustImageAccess = VK_FALSE;
    /* Only task and mesh shaders themselves: the rest needs further extensions. */
    memset(extra[WANTED_MESH].features + 2, 0, sizeof(VkBool32) * (MAX_FEATURES - 2));
    device->stages = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT |
                     (extra[WANTED_MESH].features[0] ? VK_SHADER_STAGE_TASK_BIT_EXT : 0) |
                     (extra[WANTED_MESH].features[1] ? VK_SHADER_STAGE_MESH_BIT_EXT : 0);

    device->properties.sType = FEATURES(VULKAN_1_3_PROPERTIES);
    VkPhysicalDeviceProperties2 properties = {.sType = FEATURES(PROPERTIES_2),
                                              .pNext = &device->properties};
    CALL(vulkan, GetPhysicalDeviceProperties2)(vulkan->adapter, &properties);
    device->limits = properties.properties.limits;

    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &all,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = count,
                                     .ppEnabledExtensionNames = names};
    return CALL(vulkan, CreateDevice)(vulkan->adapter, &info, NULL, &device->handle);
}

gtally_status device_open(compiler_device *device, const gtally_compiler_message *request,
                          json_t *reply, gtally_error *error)
{
    driver vulkan = {0};
    gtally_status status = create_instance(&vulkan, request->parts[1].bytes, error);
    if (status == GTALLY_OK)
        status = choose_adapter(&vulkan, request, error);
    if (status != GTALLY_OK)
        return status;
    const VkResult result = create_device(&vulkan, device);
    if (result < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "vkCreateDevice failed (%d)", result);
    if (!device->handle)
        return GTALLY_OK;
#define LOAD(name) \
    device->name = (PFN_vk##name)CALL(&vulkan, GetDeviceProcAddr)(device->handle, "vk" #name);
    COMPILER_FUNCTIONS(LOAD)
#undef LOAD
    json_object_set_new(reply, "back_end",
                        json_sprintf("%s %s, on %s", vulkan.about.driverName,
                                     vulkan.about.driverInfo,
                                     vulkan.properties.properties.deviceName));
    return GTALLY_OK;
}
