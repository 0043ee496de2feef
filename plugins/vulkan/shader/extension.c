#include "extension.h"

#include "lister.h"

#include <dlfcn.h>
#include <gputally/abi/helpers.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct gtally_shader_backend {
    gtally_shader_target target;
    void *library;
    const spirv_lister *lister;
};

static void close_backend(gtally_shader_backend *backend)
{
    if (backend->library)
        dlclose(backend->library);
    free(backend);
}

static void *open_lister(void)
{
    Dl_info plugin;
    char path[PATH_MAX];
    if (!dladdr(&shader_extension, &plugin))
        return NULL;
    snprintf(path, sizeof path, "%.*s" SPIRV_LISTER_LIBRARY,
             (int)(basename(plugin.dli_fname) - plugin.dli_fname), plugin.dli_fname);
    return dlopen(path, RTLD_NOW);
}

static gtally_status open_backend(gtally_source *source, const gtally_adapter_info *adapter,
                                  gtally_shader_backend **backend, gtally_error *error)
{
    (void)source, (void)adapter;
    gtally_shader_backend *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->library = open_lister();
    made->lister = made->library ? dlsym(made->library, SPIRV_LISTER_SYMBOL) : NULL;
    if (!made->lister) {
        gtally_error_format(error, "%s; install gputally again", dlerror());
        close_backend(made);
        return GTALLY_ERROR_IO;
    }
    const gtally_isa *isa = made->lister->isa();
    made->target = (gtally_shader_target){
        .struct_size = sizeof made->target,
        .vendor = "Khronos",
        .family = "spirv",
        .family_name = isa->name,
        .isa_url = isa->url,
        .isa = isa,
        .resource_names = {"registers", "scalar registers", "bytes of shared memory", "workgroups"},
        .wave_name = "subgroup",
        .unit_name = "core"};
    *backend = made;
    return GTALLY_OK;
}

static const gtally_shader_target *describe(const gtally_shader_backend *backend)
{
    return &backend->target;
}

static gtally_status decode(const gtally_shader_backend *backend, const gtally_shader_code *code,
                            gtally_listing_sink *sink, gtally_shader_usage *usage,
                            gtally_error *error)
{
    return backend->lister->list(code, sink, usage, error);
}

const gtally_ext_shader shader_extension = {
    .struct_size = sizeof shader_extension,
    .open = open_backend,
    .close = close_backend,
    .describe = describe,
    .decode = decode,
};
