/* zoned-work [RUN]: three frames, each a zone "frame" around two zones "blur" of 5 workgroups. */
#include "session/host.h"

int main(int argc, char **argv)
{
    test_host *host = test_host_create((test_host_options){.counters = "compute.invocations"});
    const gtally_profiler_params params = {.struct_size = sizeof params,
                                           .run_path = argc > 1 ? argv[1] : NULL,
                                           .adapter = host->adapter,
                                           .device = host->vk->device,
                                           .device_info = &host->device_info,
                                           .plan = host->plan};
    int failures = gtally_profiler_start(&params, NULL) != GTALLY_OK;
    for (int frame = 0; frame < 3; frame++) {
        const gtally_zone_list_params list_params = {
            .struct_size = sizeof list_params,
            .flags = GTALLY_ZONE_LIST_NESTED_COUNTERS,
            .commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0)};
        gtally_zone_list list;
        failures += gtally_profiler_begin_frame(NULL) != GTALLY_OK;
        failures += gtally_zone_list_begin(&list_params, &list, NULL) != GTALLY_OK;
        {
            GTALLY_ZONE(list, "frame");
            for (int i = 0; i < 2; i++) {
                GTALLY_ZONE(list, "blur");
                work_vk_dispatch(host->vk, list_params.commands, host->compute, 5, 1);
            }
        }
        failures += gtally_zone_list_end(list, NULL) != GTALLY_OK;
        work_vk_run(host->vk, list_params.commands);
        failures += gtally_profiler_end_frame(NULL) != GTALLY_OK;
    }
    failures += gtally_profiler_stop(NULL) != GTALLY_OK;
    test_host_destroy(host);
    return failures > 0;
}
