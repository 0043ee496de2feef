/* The life of the library and of its contexts. */
#include "vulkan/gpa/objects.h"

#include <utlist.h>

static bool is_initialized;
static gpa_context *contexts;

static gpa_status refuse_uninitialized(void)
{
    return GPA_FAIL(GPA_NOT_INITIALIZED, "call GpaInitialize first");
}

gpa_status gpa_check_initialized(void)
{
    return is_initialized || gpa_this_call.version == GPA_VERSION_3 ? GPA_OK
                                                                    : refuse_uninitialized();
}

gpa_status gpa_Initialize(uint32_t flags)
{
    if (is_initialized)
        return GPA_FAIL(GPA_ALREADY_INITIALIZED, "it has been called already");
    if (flags > GPA_INITIALIZE_SIMULTANEOUS_QUEUES &&
        (flags != GPA_INITIALIZE_SQTT || gpa_this_call.version == GPA_VERSION_3))
        return GPA_FAIL(GPA_INVALID_PARAMETER, "the flags 0x%x are unknown", flags);
    is_initialized = true;
    return GPA_OK;
}

static void close_context(gpa_context *context)
{
    gpa_sessions_destroy(context);
    gpa_listing_release(&context->listing);
    gpa_device_close(&context->device);
    gpa_object_destroy(&context->object);
}

gpa_status gpa_Destroy(void)
{
    if (!is_initialized)
        return refuse_uninitialized();
    while (contexts) {
        gpa_context *context = contexts;
        contexts = context->next;
        close_context(context);
    }
    is_initialized = false;
    return GPA_OK;
}

static gpa_status check_opening(const void *info, uint32_t flags, const gpa_handle *handle)
{
    const gpa_status status = gpa_check_initialized();
    if (status != GPA_OK)
        return status;
    if (!info || !handle)
        return GPA_FAIL_NULL();
    if (__builtin_popcount(flags & GPA_OPEN_ANY_CLOCKS) > 1)
        return GPA_FAIL(GPA_INVALID_PARAMETER, "the flags 0x%x name several clock modes", flags);
    for (const gpa_context *open = contexts; open; open = open->next) {
        if (open->device.vulkan.physical_device == ((const gpa_open_info *)info)->physical_device)
            return GPA_FAIL(GPA_CONTEXT_ALREADY_OPEN,
                            "the physical device has a context already; close that one first");
    }
    return GPA_OK;
}

gpa_status gpa_OpenContext(const void *info, uint32_t flags, gpa_handle *handle)
{
    gpa_status status = check_opening(info, flags, handle);
    if (status != GPA_OK)
        return status;
    gpa_context *context = gpa_object_create(GPA_CONTEXT, sizeof *context);
    if (!context)
        return GPA_FAIL_MEMORY();
    const bool is_3 = gpa_this_call.version == GPA_VERSION_3;
    status = gpa_device_open(&context->device, info, is_3 ? flags & ~GPA_OPEN_LONG_INFO : flags);
    if (status == GPA_OK)
        status = gpa_listing_fill(&context->listing, &context->device, flags);
    if (status == GPA_OK && !context->listing.counters.count) {
        if (!(flags & GPA_OPEN_HIDE_DERIVED))
            status =
                GPA_FAIL(GPA_HARDWARE_NOT_SUPPORTED,
                         "the device has no counter for a sample; `gputally adapters` says why");
        else if (is_3)
            status = GPA_FAIL(GPA_FAILED, "the flags 0x%x hide every counter", flags);
    }
    if (status != GPA_OK) {
        close_context(context);
        return status;
    }
    LL_PREPEND(contexts, context);
    *handle = context->object.handle;
    return GPA_OK;
}

gpa_status gpa_CloseContext(gpa_handle handle)
{
    GPA_FIND_CONTEXT(context, handle);
    LL_DELETE(contexts, context);
    close_context(context);
    return GPA_OK;
}
