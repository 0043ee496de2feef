/* The profiler layer has two manifests, and the value of its switch says which one loaded it. */
#include "records/environment.h"
#include "vulkan/layer_common/offers.h"

#include <stdlib.h>
#include <string.h>

const char *gtally_layer_name(void)
{
    const char *value = secure_getenv(GTALLY_ENV_ENABLE);
    return value && strcmp(value, GTALLY_ENABLE_OWN) == 0 ? "VK_LAYER_GPUTALLY_command"
                                                          : "VK_LAYER_GPUTALLY_profiler";
}
