#include "core/context/machine.h"

#include "core/context/adapter_state.h"
#include "core/context/context_state.h"
#include "core/context/timed_call.h"
#include "util/params.h"

#include <dlfcn.h>
#include <stdlib.h>

#define INSTALL_A_DRIVER \
    "install your GPU's Vulkan driver, or Mesa's lavapipe to run without a GPU (on Debian, " \
    "mesa-vulkan-drivers), and check VK_ICD_FILENAMES if it is set"

static gtally_status create_instance(gtally_vulkan_adapter *vulkan, gtally_error *error)
{
    static const char *const extensions_for_1_0[] = {
        VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME};
    uint32_t version = VK_API_VERSION_1_0;
    const PFN_vkEnumerateInstanceVersion get_version =
        GTALLY_INSTANCE_PROC(vulkan, vkEnumerateInstanceVersion);
    if (get_version)
        get_version(&version);
    vulkan->instance_version = version < VK_API_VERSION_1_3 ? version : VK_API_VERSION_1_3;

    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "gputally",
                                           .pEngineName = "gputally", /* the layer ignores it */
                                           .apiVersion = vulkan->instance_version};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application,
                                       .enabledExtensionCount = version < VK_API_VERSION_1_1,
                                       .ppEnabledExtensionNames = extensions_for_1_0};
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = GTALLY_INSTANCE_PROC(vulkan, vkCreateInstance)(&info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "no Vulkan driver was found: " INSTALL_A_DRIVER);
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                           "vkCreateInstance failed with VkResult %d; run with "
                           "VK_LOADER_DEBUG=error to see which driver or layer is at fault",
                           result);
    vulkan->instance = instance;
    return GTALLY_OK;
}

static gtally_status open_vulkan(gtally_machine *machine, gtally_error *error)
{
    /* Never unloaded: drivers leave threads and exit handlers behind. */
    machine->loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void *entry = machine->loader ? dlsym(machine->loader, "vkGetInstanceProcAddr") : NULL;
    if (!entry)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "cannot load the Vulkan loader (%s): install it (on Debian, libvulkan1)",
                           dlerror());
    machine->vulkan = (gtally_vulkan_adapter){
        .struct_size = sizeof machine->vulkan,
        .get_instance_proc_addr = (PFN_vkGetInstanceProcAddr)entry,
    };
    return create_instance(&machine->vulkan, error);
}

static gtally_status keep_adapter(gtally_machine *machine, gtally_adapter *adapter,
                                  gtally_error *error)
{
    if (adapter && GTALLY_APPEND(&machine->adapters, adapter)) {
        adapter->is_owned_by_context = true;
        return GTALLY_OK;
    }
    gtally_adapter_close(adapter);
    return GTALLY_FAIL_MEMORY(error);
}

static gtally_status add_vulkan_adapters(gtally_context *context, gtally_error *error)
{
    gtally_status status = open_vulkan(&context->machine, error);
    if (status != GTALLY_OK)
        return status;
    gtally_vulkan_adapter vulkan = context->machine.vulkan;
    const PFN_vkEnumeratePhysicalDevices enumerate =
        GTALLY_INSTANCE_PROC(&vulkan, vkEnumeratePhysicalDevices);
    uint32_t count = 0;
    if (enumerate(vulkan.instance, &count, NULL) < 0)
        count = 0;
    VkPhysicalDevice *devices = calloc(count + 1, sizeof(VkPhysicalDevice));
    if (!devices)
        return GTALLY_FAIL_MEMORY(error);
    if (count == 0 || enumerate(vulkan.instance, &count, devices) < 0 || count == 0)
        status = GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                             "no Vulkan driver found a device: " INSTALL_A_DRIVER);
    for (uint32_t i = 0; i < count && status == GTALLY_OK; i++) {
        gtally_adapter *adapter = NULL;
        vulkan.physical_device = devices[i];
        status = gtally_adapter_open_vulkan(context, &vulkan, &adapter, error);
        if (status == GTALLY_OK)
            status = keep_adapter(&context->machine, adapter, error);
    }
    free(devices);
    return status;
}

static bool is_known(const gtally_machine *machine, const gtally_adapter_info *info)
{
    for (size_t i = 0; i < machine->adapters.count; i++)
        if (gtally_same_hardware(&machine->adapters.items[i]->info, info))
            return true;
    return false;
}

static gtally_status add_discovered_adapters(gtally_context *context,
                                             const gtally_loaded_plugin *loaded,
                                             gtally_error *error)
{
    enum { MAX_DISCOVERED = 1024 }; /* in case a plugin never says that it is done */
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < MAX_DISCOVERED && status == GTALLY_OK; i++) {
        gtally_plugin_call call = {GTALLY_PLUGIN_DISCOVER, i,
                                   .discovered = {.struct_size = sizeof call.discovered}};
        if (gtally_call_plugin(context, loaded, &call) != GTALLY_OK)
            break;
        gtally_adapter_info info = call.discovered;
        gtally_adapter_info_tidy(&info);
        if (!is_known(&context->machine, &info))
            status = keep_adapter(&context->machine, gtally_adapter_new(context, &info), error);
    }
    return status;
}

static gtally_status find_adapters(gtally_context *context, gtally_error *error)
{
    gtally_error vulkan_problem;
    const gtally_status vulkan_status = add_vulkan_adapters(context, &vulkan_problem);
    if (vulkan_status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; i < context->registry.plugins.count; i++) {
        const gtally_loaded_plugin *loaded = &context->registry.plugins.items[i];
        if (loaded->listing.problem || !loaded->adapters->discover)
            continue;
        const gtally_status status = add_discovered_adapters(context, loaded, error);
        if (status != GTALLY_OK)
            return status;
    }
    if (vulkan_status == GTALLY_OK)
        return GTALLY_OK;
    if (context->machine.adapters.count == 0)
        return GTALLY_FAIL(error, vulkan_status, "%s", vulkan_problem.message);
    gtally_log(context, context->may_lack_vulkan ? GTALLY_LOG_INFO : GTALLY_LOG_WARNING, "%s",
               vulkan_problem.message);
    return GTALLY_OK;
}

void gtally_context_allow_no_vulkan(gtally_context *context)
{
    context->may_lack_vulkan = true;
}

gtally_status gtally_adapters_list(gtally_context *context, gtally_adapter *const **adapters,
                                   uint32_t *count, gtally_error *error)
{
    if (!context || !adapters || !count)
        return GTALLY_FAIL_NULL(error);
    gtally_machine *machine = &context->machine;
    const gtally_status status =
        machine->adapters.count ? GTALLY_OK : find_adapters(context, error);
    if (status != GTALLY_OK)
        gtally_machine_release(machine);
    *adapters = machine->adapters.items;
    *count = (uint32_t)machine->adapters.count;
    return status;
}

void gtally_machine_release(gtally_machine *machine)
{
    for (size_t i = 0; i < machine->adapters.count; i++) {
        machine->adapters.items[i]->is_owned_by_context = false;
        gtally_adapter_close(machine->adapters.items[i]);
    }
    free(machine->adapters.items);
    if (machine->vulkan.instance)
        GTALLY_INSTANCE_PROC(&machine->vulkan, vkDestroyInstance)
    (machine->vulkan.instance, NULL);
    if (machine->loader)
        dlclose(machine->loader);
    *machine = (gtally_machine){0};
}
