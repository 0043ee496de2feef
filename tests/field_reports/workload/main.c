#include "field_reports/workload/scenarios.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    work_vk *(*run)(void);
} scenarios[] = {
    {"dispatches", ten_dispatches},
    {"abrupt-exit", exit_abruptly},
    {"second-adapter", on_second_adapter},
    {"german", in_german},
    {"resubmit", resubmit},
    {"freed-secondary", free_secondary_first},
    {"held-back", hold_back},
    {"frames", twelve_frames},
    {"three-seconds", frames_for_three_seconds},
    {"two-queues", on_two_queues_at_once},
    {"flagged-queue", on_flagged_queue},
    {"flagged-twin", on_flagged_twin},
    {"every-family", on_every_family},
    {"multiview", multiview_with_gap},
    {"own-query", inside_own_query},
    {"suspend", suspend_and_resume},
    {"repeated-secondary", repeat_secondary_in_pass},
    {"labels", awkward_labels},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0)
            continue;
        work_vk *vk = scenarios[i].run();
        printf("checksum %016" PRIx64 "\n", work_vk_checksum(vk));
        work_vk_destroy(vk);
        return 0;
    }
    fputs("usage: field-work SCENARIO, one of:\n", stderr);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        fprintf(stderr, "  %s\n", scenarios[i].name);
    return 2;
}
