#include "vulkan/profiler_layer/process/direct_devices.h"

#include "in_program/imports.h"

#include <errno.h>

static _Thread_local bool is_creating;

/* SwiftShader starts threads only for a new device. */
static int hook_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *), void *argument)
{
    static atomic_bool noted;
    gtally_process *process = is_creating ? NULL : gtally_process_peek();
    if (process && GTALLY_FIRST_TIME(noted))
        gtally_process_note(
            process, GTALLY_NOTE_FAILURE,
            "'%s' made a device on SwiftShader without the Vulkan loader, and so "
            "without layers, as Chromium does for WebGPU where it finds no GPU; run "
            "it on a GPU, or make it use the system's loader",
            program_invocation_short_name);
    return pthread_create(thread, attributes, run, argument);
}

VkResult gtally_device_create_watching(gtally_device *device, gtally_device_creation *creation)
{
    static const gtally_import_hook hooks[] = {
        {"pthread_create", (gtally_any_function)hook_pthread_create}, {0}};
    gtally_imports_hook("*libvk_swiftshader.so*", hooks);
    is_creating = true;
    const VkResult result = gtally_device_create(device, creation);
    is_creating = false;
    return result;
}
