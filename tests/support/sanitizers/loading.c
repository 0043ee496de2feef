/* Preloaded under the sanitizers, to change how other people's libraries are loaded. */
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>

typedef void *open_function(const char *, int);

/* The sanitizers end a process that asks for RTLD_DEEPBIND, as CUPTI does. It also relies on its
 * own RUNPATH, which counts only if libc sees it as the caller: hence the tail call, past them. */
void *dlopen(const char *name, int flags)
{
    open_function *next = (open_function *)dlsym(RTLD_NEXT, "dlopen");
    if (flags & RTLD_DEEPBIND)
        next = (open_function *)dlsym(next(LIBC_SO, RTLD_NOW | RTLD_NOLOAD), "dlopen");
    return next(name, flags & ~RTLD_DEEPBIND);
}

static const char *const kept[] = {"/libvulkan", "/libVkLayer_khronos", "/libVkLayer_MESA"};

/* Drivers stay until exit. What one holds in its globals would otherwise be a leak of an unknown
 * module, which no suppression could tell from a plugin's. Our libraries are unloaded as usual. */
int dlclose(void *library)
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
