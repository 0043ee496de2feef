/* Zones in a file of their own, which must share main.c's library. */
#include <gputally/zones.h>

void work(VkCommandBuffer commands);

void work(VkCommandBuffer commands)
{
    GTALLY_ZONE_LIST(list, commands, 0);
    GTALLY_ZONE(list, "outer");
    GTALLY_CPU_ZONE_COPIED("inner");
}
