/* Preloaded under the sanitizers, to keep other people's libraries loaded until exit. What a driver
 * holds in its globals would otherwise be a leak of an unknown module, which no suppression could
 * tell from a plugin's. Libraries of the build tree and of the tests are unloaded as usual. */
#include <dlfcn.h>
#include <link.h>
#include <string.h>

static const char *const kept[] = {"/libvulkan", "/libVkLayer_khronos", "/libVkLayer_MESA"};

__attribute__((visibility("default"))) int dlclose(void *library)
{
    struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0) {
        for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
            if (strstr(map->l_name, kept[i]))
                return 0;
        }
    }
    int (*const next)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
    return next(library);
}
