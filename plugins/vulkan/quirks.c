#include "quirks.h"

static const struct {
    VkDriverId driver;
    uint32_t quirks;
} drivers[] = {
    /* Seen in Mesa 22.3 and 26.2. */
    {VK_DRIVER_ID_MESA_LLVMPIPE, QUIRK_LATE_TIMESTAMPS | QUIRK_SKIPS_FIRST_BARRIER},
    {VK_DRIVER_ID_MESA_RADV, QUIRK_RATIOS_IN_BYTES},
};

uint32_t quirks_of(const gtally_adapter_info *adapter)
{
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++) {
        if (adapter->driver_id == (uint32_t)drivers[i].driver)
            return drivers[i].quirks;
    }
    return 0;
}
