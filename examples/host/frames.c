/* Profiles a few frames, and prints what an overlay would show. Usage: frames [RUN.gtally] */
#include "app.h"

#include <stdio.h>

static void draw_frame(const app *program)
{
    const gtally_zone_list_params params = {.struct_size = sizeof params,
                                            .commands = program->commands};
    gtally_zone_list list;
    app_begin_commands(program);
    CHECK(gtally_zone_list_begin(&params, &list, &app_error));
    {
        GTALLY_ZONE(list, "scene");
        {
            GTALLY_ZONE(list, "sky");
            app_fill(program, 1);
        }
        GTALLY_ZONE(list, "terrain");
        app_fill(program, 8);
    }
    CHECK(gtally_zone_list_end(list, &app_error));

    GTALLY_CPU_ZONE("submit and wait");
    app_run_commands(program);
}

static void print_side(const char *title, gtally_side side)
{
    gtally_frame *frame = NULL;
    CHECK(gtally_profiler_read_frame(side, &frame, &app_error));
    const gtally_zone_info *zone;
    for (uint32_t i = 0; (zone = gtally_frame_zone(frame, i)); i++) {
        gtally_statistics time = {.struct_size = sizeof time};
        printf("%s %*s%s: ", title, 2 * (int)zone->depth, "", zone->name);
        if (gtally_profiler_statistics(zone->path, GTALLY_ZONE_TIME, &time, NULL) == GTALLY_OK)
            printf("median %.3f ms of %u frames\n", time.median / 1e6, time.frames);
        else
            printf("missing: %s\n", gtally_missing_text(zone->time_ns.missing));
    }
    gtally_frame_destroy(frame);
}

int main(int argc, char **argv)
{
    app program = app_create("gpu.time");
    const gtally_profiler_params params = {.struct_size = sizeof params,
                                           .statistics_frames = 60,
                                           .run_path = argc > 1 ? argv[1] : NULL,
                                           .adapter = program.adapter,
                                           .device = program.device,
                                           .device_info = program.device_info};
    CHECK(gtally_profiler_start(&params, &app_error));
    for (int frame = 0; frame < 10; frame++) {
        CHECK(gtally_profiler_begin_frame(&app_error));
        draw_frame(&program);
        CHECK(gtally_profiler_end_frame(&app_error));
    }
    print_side("CPU", GTALLY_SIDE_CPU);
    print_side("GPU", GTALLY_SIDE_GPU);
    CHECK(gtally_profiler_stop(&app_error));
    app_destroy(&program);
    return 0;
}
