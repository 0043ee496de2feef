/* The least that a program adds to have zones: one call to start, one a frame, and one to stop.
 * `gputally record -o attach.gtally -- attach` saves them; here each GPU frame is printed once. */
#include "app.h"

#include <inttypes.h>
#include <stdio.h>

static void print_new_frames(gtally_frame **frame)
{
    while (gtally_profiler_next_gpu_frame(frame, NULL) == GTALLY_OK) {
        const gtally_frame_info *info = gtally_frame_describe(*frame);
        if (!info->total_ns.missing)
            printf("frame %" PRIu64 ": %.3f ms\n", info->number, info->total_ns.number / 1e6);
    }
}

int main(void)
{
    app program = app_create("gpu.time");
    gtally_frame *frame = NULL;
    GTALLY_ATTACH(program.instance, program.physical, program.device, program.device_info);
    for (int i = 0; i < 3; i++) {
        app_begin_commands(&program);
        {
            GTALLY_ZONE_LIST(list, program.commands, 0);
            GTALLY_ZONE(list, "sky");
            app_fill(&program, 1);
        }
        app_run_commands(&program);
        GTALLY_FRAME_MARK();
        print_new_frames(&frame);
    }
    GTALLY_STOP();
    gtally_frame_destroy(frame);
    app_destroy(&program);
    return 0;
}
