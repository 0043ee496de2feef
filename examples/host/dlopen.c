/* Loads gputally at run time, so that the program also starts where it is not installed.
 * With GTALLY_DLOPEN, its zones work with the library and do nothing without.
 * Usage: dlopen [LIBRARY] */
#define GTALLY_DLOPEN

#include <dlfcn.h>
#include <gputally/gputally.h>
#include <stdio.h>

/* Declares a pointer with the function's own type, so the compiler still checks each call. */
#define LOAD(library, name) \
    __typeof__(gtally_##name) *const name = \
        (__typeof__(gtally_##name) *)dlsym((library), "gtally_" #name)

static int list_adapters(void *library)
{
    GTALLY_CPU_ZONE("list adapters");
    LOAD(library, context_create);
    LOAD(library, context_destroy);
    LOAD(library, adapters_list);
    LOAD(library, adapter_describe);
    if (!context_create || !context_destroy || !adapters_list || !adapter_describe) {
        fprintf(stderr, "that library is not gputally\n");
        return 1;
    }

    gtally_error error;
    gtally_context *context = NULL;
    gtally_adapter *const *adapters;
    uint32_t count = 0;
    const int failed = context_create(NULL, &context, &error) != GTALLY_OK ||
                       adapters_list(context, &adapters, &count, &error) != GTALLY_OK;
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    for (uint32_t i = 0; !failed && i < count; i++)
        printf("%s\n", adapter_describe(adapters[i])->name);
    context_destroy(context);
    return failed;
}

int main(int argc, char **argv)
{
    void *library = dlopen(argc > 1 ? argv[1] : "libgputally.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        printf("running without gputally: %s\n", dlerror());
        return 0;
    }
    gtally_profiler_load(library);
    gtally_profiler_start(NULL, NULL);
    const int status = list_adapters(library);
    GTALLY_STOP();
    dlclose(library);
    return status;
}
