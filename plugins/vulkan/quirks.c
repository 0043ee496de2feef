#include "quirks.h"

#include <gputally/abi/helpers.h>

/* Debian 12's headers lack it. */
enum { DRIVER_ID_MESA_HONEYKRISP = 26 };

static const struct {
    uint32_t driver;       /* VkDriverId */
    uint32_t last_version; /* of VkPhysicalDeviceProperties */
    uint32_t quirks;
} drivers[] = {
    /* Seen in Mesa 22.3 and 26.2. */
    {VK_DRIVER_ID_MESA_LLVMPIPE, UINT32_MAX, QUIRK_LATE_TIMESTAMPS | QUIRK_READS_WAIT},
    /* Seen in Mesa 26.2. */
    {VK_DRIVER_ID_MESA_LLVMPIPE, UINT32_MAX, QUIRK_DRAWS_NEED_EMITS},
    /* Seen in Mesa 22.3 and 25.0, and not in 26.2. */
    {VK_DRIVER_ID_MESA_LLVMPIPE, VK_MAKE_API_VERSION(0, 26, 2, 0) - 1,
     QUIRK_QUERIES_LOSE_CONSTANTS},
    /* Seen in Mesa 22.3. Lavapipe then called every release 0.0.1. */
    {VK_DRIVER_ID_MESA_LLVMPIPE, 1, QUIRK_QUERIES_NEED_PIPELINES},
    {VK_DRIVER_ID_MESA_RADV, UINT32_MAX, QUIRK_RATIOS_IN_BYTES},
    {VK_DRIVER_ID_MESA_TURNIP, UINT32_MAX, QUIRK_TILED_PASSES},
    {VK_DRIVER_ID_MESA_PANVK, UINT32_MAX, QUIRK_TILED_PASSES},
    {VK_DRIVER_ID_MESA_V3DV, UINT32_MAX, QUIRK_TILED_PASSES},
    {DRIVER_ID_MESA_HONEYKRISP, UINT32_MAX, QUIRK_TILED_PASSES | QUIRK_FEW_OCCLUSION_QUERIES},
    /* Other drivers for tile-based GPUs, whose sources were not read. */
    {VK_DRIVER_ID_QUALCOMM_PROPRIETARY, UINT32_MAX, QUIRK_TILED_PASSES},
    {VK_DRIVER_ID_ARM_PROPRIETARY, UINT32_MAX, QUIRK_TILED_PASSES},
    {VK_DRIVER_ID_BROADCOM_PROPRIETARY, UINT32_MAX, QUIRK_TILED_PASSES},
    {VK_DRIVER_ID_IMAGINATION_PROPRIETARY, UINT32_MAX, QUIRK_TILED_PASSES},
    {VK_DRIVER_ID_IMAGINATION_OPEN_SOURCE_MESA, UINT32_MAX, QUIRK_TILED_PASSES},
};

uint32_t quirks_of(const gtally_adapter_info *adapter)
{
    uint32_t quirks = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(drivers); i++) {
        if (adapter->driver_id == drivers[i].driver &&
            adapter->driver_version <= drivers[i].last_version)
            quirks |= drivers[i].quirks;
    }
    return quirks;
}
