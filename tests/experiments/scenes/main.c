/* scenes [SCENE...] [size=64] [texture=64] [effort=1] [frames=2] [dynamic] [show]
 *
 * Each scene is a labelled pass with one known bottleneck. The first frame also uploads a texture.
 * With "show", it prints each scene's first pixel and how many it drew. */
#include "experiments/scenes/stage.h"

#include <churn.frag.h>
#include <gather.frag.h>
#include <late.frag.h>
#include <lifted.frag.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct scene {
    const char *name;
    const uint32_t *fragment_code;
    size_t bytes;
    uint32_t triangles; /* of a vertex cost, for each row of pixels */
    costs each;
    bool is_hidden; /* behind a first triangle */
} scene;

#define CODE(array) array, sizeof array

static const scene scenes[] = {
    {"fragment", CODE(churn_frag), 1, {.fragment = 250}, false},
    {"vertex", CODE(churn_frag), 128, {.vertex = 250}, false},
    {"texture", CODE(gather_frag), 1, {.fragment = 2}, false},
    {"hidden", CODE(late_frag), 16, {.fragment = 16, .depth = 0.5F}, true},
    {"lifted", CODE(lifted_frag), 1, {.depth = 0.5F}, true},
    {"stray", CODE(churn_frag), 16, {.stray_share = 3}, false},
};

enum { SCENE_COUNT = sizeof scenes / sizeof *scenes };

static char **words;

static uint32_t word(const char *name, uint32_t otherwise)
{
    const size_t length = strlen(name);
    for (char **given = words; *given; given++) {
        if (strncmp(*given, name, length) == 0 && (*given)[length] == (otherwise ? '=' : '\0'))
            return otherwise ? (uint32_t)strtoul(*given + length + 1, NULL, 10) : 1;
    }
    return otherwise;
}

static void draw(const stage *on, VkCommandBuffer commands, costs each, uint32_t triangles)
{
    vkCmdPushConstants(commands, on->layout,
                       VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof each,
                       &each);
    vkCmdDraw(commands, 3 * triangles, 1, 0, 0);
}

static void record(const stage *on, VkCommandBuffer commands, const scene *chosen)
{
    costs each = chosen->each;
    each.vertex *= word("effort", 1);
    each.fragment *= word("effort", 1);
    work_vk_begin_label(on->vk, commands, chosen->name);
    stage_begin(on, commands,
                stage_pipeline(on, chosen->name, chosen->fragment_code, chosen->bytes));
    if (chosen->is_hidden)
        draw(on, commands, (costs){0}, 1);
    draw(on, commands, each, chosen->triangles * (each.vertex ? on->size : 1));
    vkCmdEndRendering(commands);
    work_vk_end_label(on->vk, commands);
}

static void show(const scene *chosen, const work_vk_buffer *pixels)
{
    const uint8_t *bytes = pixels->data;
    size_t drawn = 0;
    for (size_t i = 0; i < pixels->bytes; i += 4)
        drawn += bytes[i] != 0;
    printf("%s:%u*%zu ", chosen->name, bytes[0], drawn);
}

int main(int argc, char **argv)
{
    words = argv + (argc > 0);
    stage on = {.vk = work_vk_create(NULL),
                .size = word("size", 64),
                .dynamic_viewport = word("dynamic", 0)};
    stage_create(&on, word("texture", 64));

    const work_vk_buffer *saved[SCENE_COUNT] = {0};
    VkCommandBuffer commands = work_vk_begin(on.vk, VK_NULL_HANDLE, 0);
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        if (!word(scenes[i].name, 0))
            continue;
        record(&on, commands, &scenes[i]);
        if (word("show", 0))
            stage_save(&on, commands,
                       saved[i] = work_vk_create_buffer(on.vk, 4 * on.size * on.size));
    }
    work_vk_insert_label(on.vk, commands, "gputally.frame");
    work_vk_end(commands);
    for (uint32_t frame = word("frames", 2); frame > 0; frame--) {
        work_vk_submit(on.vk->queue, 1, &commands);
        WORK_VK_OK(vkQueueWaitIdle(on.vk->queue));
    }
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        if (saved[i])
            show(&scenes[i], saved[i]);
    }
    if (word("show", 0))
        putchar('\n');
    work_vk_destroy(on.vk);
    return EXIT_SUCCESS;
}
