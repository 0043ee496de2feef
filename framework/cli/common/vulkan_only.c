#include "cli/common/vulkan_only.h"

#include "cli/common/host.h"
#include "cli/common/messages.h"
#include "core/context/binding.h"
#include "records/environment.h"

#include <stdlib.h>

void gtally_warn_without_vulkan(void)
{
    /* Otherwise an inherited setting would put the layer into our own instance. */
    unsetenv(GTALLY_ENV_ENABLE);
    gtally_context *context = NULL;
    gtally_adapter *const *adapters = NULL;
    uint32_t count = 0;
    if (gtally_open_context(&context, NULL) != GTALLY_OK)
        return;
    gtally_adapters_list(context, &adapters, &count, NULL);
    while (count && !gtally_adapter_vulkan(adapters[count - 1]))
        count--;
    if (!count)
        gtally_say_warning("this command is for Vulkan programs only, and this machine has no "
                           "Vulkan driver: install one, then check 'gputally adapters'");
    gtally_context_destroy(context);
}
