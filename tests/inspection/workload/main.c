/* known-contents SCENE [WORDS]: see each scene's file. It knows nothing of gputally. */
#include "inspection/workload/scenes.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    void (*run)(work_vk *vk, const char *words);
} scenes[] = {
    {"dispatches", run_dispatches}, {"draws", run_draws},     {"mesh", run_mesh},
    {"bindings", run_bindings},     {"formats", run_formats},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < COUNT_OF(scenes); i++) {
        if (strcmp(argv[1], scenes[i].name) != 0)
            continue;
        const char *const pushing[] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, NULL};
        work_vk *vk = work_vk_create(&(work_vk_options){.device_extensions = pushing});
        scenes[i].run(vk, argc > 2 ? argv[2] : "");
        work_vk_destroy(vk);
        return EXIT_SUCCESS;
    }
    fputs("usage: known-contents dispatches|draws|mesh|bindings|formats [WORDS]\n", stderr);
    return EXIT_FAILURE;
}
