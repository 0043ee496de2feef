#include "shader/compiler/device.h"

#include "records/environment.h"
#include "shader/stages.h"
#include "util/error.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

enum { MAX_ADAPTERS = 64, MAX_DEVICES = 4 };

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

typedef struct compiler_driver {
    PFN_vkGetInstanceProcAddr get;
    VkInstance instance;
    VkPhysicalDevice adapter;
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceDriverProperties about;
    /* Making a device takes longer than compiling most shaders, so the latest few are kept. */
    struct {
        feature_set features;
        VkDevice handle;
    } devices[MAX_DEVICES];
    uint32_t devices_made;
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

/* False if the driver would tell nothing of what it compiles. */
static bool read_offers(const driver *vulkan, compiler_device *device)
{
    if (vulkan->properties.properties.apiVersion < VK_API_VERSION_1_3)
        return false;
    features_read(&device->offers, vulkan->adapter,
                  CALL(vulkan, EnumerateDeviceExtensionProperties),
                  CALL(vulkan, GetPhysicalDeviceFeatures2));
    device->stages = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT |
                     (device_offers(device, "taskShader") ? VK_SHADER_STAGE_TASK_BIT_EXT : 0) |
                     (device_offers(device, "meshShader") ? VK_SHADER_STAGE_MESH_BIT_EXT : 0) |
                     (device_offers(device, "rayTracingPipeline") ? GTALLY_RAY_STAGES : 0);
    device->properties.sType = FEATURES(VULKAN_1_3_PROPERTIES);
    VkPhysicalDeviceProperties2 properties = {.sType = FEATURES(PROPERTIES_2),
                                              .pNext = &device->properties};
    CALL(vulkan, GetPhysicalDeviceProperties2)(vulkan->adapter, &properties);
    device->limits = properties.properties.limits;
    return device_offers(device, "pipelineExecutableInfo");
}

static VkResult create_device(const driver *vulkan, const feature_offers *offers,
                              const feature_set *features, VkDevice *handle)
{
    static feature_chain chain;
    features_chain(features, offers, &chain);
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = chain.structs,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = offers->extension_count,
                                     .ppEnabledExtensionNames = offers->extensions};
    return CALL(vulkan, CreateDevice)(vulkan->adapter, &info, NULL, handle);
}

gtally_status device_enable(compiler_device *device, const feature_set *features,
                            gtally_error *error)
{
    driver *vulkan = device->driver;
    uint32_t i = 0;
    while (i < MAX_DEVICES && !(vulkan->devices[i].handle &&
                                !memcmp(&vulkan->devices[i].features, features, sizeof *features)))
        i++;
    if (i == MAX_DEVICES) {
        VkDevice made = VK_NULL_HANDLE;
        const VkResult result = create_device(vulkan, &device->offers, features, &made);
        if (result < 0)
            return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "vkCreateDevice failed (%d)", result);
        i = vulkan->devices_made++ % MAX_DEVICES;
        if (vulkan->devices[i].handle)
            CALL(vulkan, DestroyDevice)(vulkan->devices[i].handle, NULL);
        vulkan->devices[i].features = *features;
        vulkan->devices[i].handle = made;
    }
    device->enabled = *features;
    if (device->handle == vulkan->devices[i].handle)
        return GTALLY_OK;
    device->handle = vulkan->devices[i].handle;
#define LOAD(name) \
    device->name = (PFN_vk##name)CALL(vulkan, GetDeviceProcAddr)(device->handle, "vk" #name);
    COMPILER_FUNCTIONS(LOAD)
#undef LOAD
    return GTALLY_OK;
}

gtally_status device_open(compiler_device *device, const gtally_compiler_message *request,
                          json_t *reply, gtally_error *error)
{
    static driver vulkan;
    device->driver = &vulkan;
    gtally_status status = create_instance(&vulkan, request->parts[1].bytes, error);
    if (status == GTALLY_OK)
        status = choose_adapter(&vulkan, request, error);
    if (status != GTALLY_OK || !read_offers(&vulkan, device))
        return status;
    const feature_set usual = features_of_program(&device->offers, NULL);
    json_object_set_new(reply, "back_end",
                        json_sprintf("%s %s, on %s", vulkan.about.driverName,
                                     vulkan.about.driverInfo,
                                     vulkan.properties.properties.deviceName));
    return device_enable(device, &usual, error);
}

PFN_vkVoidFunction device_adapter_function(const compiler_device *device, const char *name,
                                           VkPhysicalDevice *adapter)
{
    *adapter = device->driver->adapter;
    return device->driver->get(device->driver->instance, name);
}
