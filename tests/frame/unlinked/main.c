/* main [LIBRARY]: prints the zones that work.c records, however the two were built. */
#include <gputally/profiler.h>

#include <dlfcn.h>
#include <stdio.h>

void work(VkCommandBuffer commands);

int main(int argc, char **argv)
{
    printf("loaded %d\n", gtally_profiler_load(argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL));
    if (gtally_profiler_start(NULL, NULL) != GTALLY_OK)
        return 1;
    work((VkCommandBuffer)argv); /* with no device, nothing is recorded in it */
    GTALLY_FRAME_MARK();
    gtally_frame *frame = NULL;
    const gtally_zone_info *zone;
    gtally_profiler_read_frame(GTALLY_SIDE_CPU, &frame, NULL);
    for (uint32_t i = 0; (zone = gtally_frame_zone(frame, i)); i++)
        printf("%u %s\n", zone->depth, zone->name);
    gtally_frame_destroy(frame);
    return gtally_profiler_stop(NULL);
}
