/* captured-work PATH: has RenderDoc capture two draws and a dispatch, and prints the file's name.
 */
#include "workloads/work_vulkan.h"

#include <dlfcn.h>
#include <limits.h>
#include <renderdoc_app.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    work_vk *vk = work_vk_create(&(work_vk_options){.api_version = VK_API_VERSION_1_1});
    void *library = dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD);
    const pRENDERDOC_GetAPI get_api =
        library ? (pRENDERDOC_GetAPI)dlsym(library, "RENDERDOC_GetAPI") : NULL;
    RENDERDOC_API_1_1_2 *renderdoc;
    if (argc != 2 || !get_api || !get_api(eRENDERDOC_API_Version_1_1_2, (void **)&renderdoc)) {
        fprintf(stderr, "usage: ENABLE_VULKAN_RENDERDOC_CAPTURE=1 captured-work PATH\n");
        return 2;
    }
    const work_vk_target *target = work_vk_create_target(vk, &(work_vk_target_options){0});
    VkPipeline graphics = work_vk_graphics_pipeline(vk, NULL, 0, target, 0);
    VkPipeline compute = work_vk_compute_pipeline(vk, NULL, 0);

    renderdoc->SetCaptureFilePathTemplate(argv[1]);
    renderdoc->StartFrameCapture(NULL, NULL);
    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, graphics, 1, 1);
    work_vk_draw(vk, commands, graphics, 2, 1);
    work_vk_end_pass(commands, target);
    work_vk_dispatch(vk, commands, compute, 7, 1);
    work_vk_run(vk, commands);

    char path[PATH_MAX];
    const bool captured =
        renderdoc->EndFrameCapture(NULL, NULL) && renderdoc->GetCapture(0, path, NULL, NULL);
    if (captured)
        printf("%s\n", path);
    work_vk_destroy(vk);
    return !captured;
}
