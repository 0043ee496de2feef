#include "vulkan/layer_common/dispatch.h"

#include "util/array.h"
#include "vulkan/queries/needs.h"

#include <string.h>

static const struct {
    const char *name;
    const char *extension; /* that gives this alias; NULL for a function's main name */
    const char *member;
    size_t offset;
} functions[] = {
#define ALIAS(member, name, extension) \
    {name, extension, "vk" #member, offsetof(gtally_dispatch, member)},
#define FUNCTION(member, name) ALIAS(member, name, NULL)
#include "vulkan/registry/generated/functions.def"
};

void gtally_dispatch_load(gtally_dispatch *dispatch, const struct gtally_device *device,
                          const VkDeviceCreateInfo *enabled,
                          PFN_vkVoidFunction (*find)(const struct gtally_device *, const char *))
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(functions); i++) {
        char *member = (char *)dispatch + functions[i].offset;
        PFN_vkVoidFunction function;
        memcpy(&function, member, sizeof function);
        /* An enabled extension's name wins: a driver may give the core one to a device that is too
         * old to use it. */
        const char *extension = functions[i].extension;
        if ((!function || (extension && gtally_device_has_extension(enabled, extension))) &&
            (function = find(device, functions[i].name)))
            memcpy(member, &function, sizeof function);
    }
}

const char *gtally_dispatch_member_of(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(functions); i++) {
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].member;
    }
    return name;
}
