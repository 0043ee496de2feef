#include "common/shader/compilers.h"

#include "common/shader/isa.h"

#include <glob.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RADV_LIBRARY "libvulkan_radeon.so"
#define SHIM_LIBRARY "libamdgpu_noop_drm_shim.so"
#define FORMAT(buffer, ...) (snprintf((buffer), sizeof(buffer), __VA_ARGS__), (buffer))

/* A cached pipeline has no listing. */
#define NO_CACHE "MESA_SHADER_CACHE_DISABLE=true"

typedef struct search {
    amd_compilers *compilers;
    uint32_t to_skip;
    bool is_system;
    bool has_shim;
} search;

static bool find_libraries(search *at, const char *root, int root_length)
{
    static const char *const folders[] = {"usr/lib/" AMD_MULTIARCH, "usr/lib64", "usr/lib",
                                          "lib/" AMD_MULTIARCH,     "lib64",     "lib"};
    amd_compilers *found = at->compilers;
    for (size_t i = 0; i < GTALLY_COUNT_OF(folders); i++) {
        snprintf(found->libraries, sizeof found->libraries, "%.*s/%s", root_length, root,
                 folders[i]);
        if (access(FORMAT(found->driver, "%s/" RADV_LIBRARY, found->libraries), R_OK) == 0) {
            at->is_system = !root_length;
            at->has_shim =
                access(FORMAT(found->shim, "%s/" SHIM_LIBRARY, found->libraries), R_OK) == 0;
            return true;
        }
    }
    return false;
}

/* A Mesa from a newer distribution comes with its own C library, and needs that one's loader. */
static bool find_loader(amd_compilers *made)
{
    glob_t matches = {0};
    const bool found =
        glob(FORMAT(made->loader, "%s/ld-linux*.so.?", made->libraries), 0, NULL, &matches) == 0;
    if (found)
        snprintf(made->loader, sizeof made->loader, "%s", matches.gl_pathv[0]);
    globfree(&matches);
    return found;
}

static void describe_route(const search *at, const amd_chip_row *chip, const char *name, bool shim)
{
    amd_compilers *made = at->compilers;
    const char **setting = made->environment;
    *setting++ = NO_CACHE;
    *setting++ = "MESA_VK_TRACE";
    *setting++ = shim ? "RADV_FORCE_FAMILY" : "AMDGPU_GPU_ID";
    *setting++ =
        FORMAT(made->settings[0], "%s=%s", shim ? "AMDGPU_GPU_ID" : "RADV_FORCE_FAMILY", name);
    const bool own_loader = !at->is_system && find_loader(made);
    const char *const launcher[] = {made->loader,    "--library-path",
                                    made->libraries, shim ? "--preload" : NULL,
                                    made->shim,      NULL};
    memcpy(made->launcher, launcher, sizeof launcher);
    if (shim && !own_loader)
        *setting++ = FORMAT(made->settings[1], "LD_PRELOAD=%s", made->shim);
    if (!at->is_system && !own_loader)
        *setting++ = FORMAT(made->settings[2], "LD_LIBRARY_PATH=%s", made->libraries);
    *setting = NULL;
    /* The name shows that the variable took effect, and that this is not some real GPU. */
    made->route = (gtally_compiler_route){
        .struct_size = sizeof made->route,
        .description = FORMAT(made->description, "%s%s%s",
                              shim ? "through the drm-shim" : "through RADV_FORCE_FAMILY",
                              chip == made->chip ? "" : ", standing in for ",
                              chip == made->chip ? "" : made->chip->name),
        .driver = made->driver,
        .device_name = FORMAT(made->device_name, "*%s*", name),
        .launcher = own_loader ? made->launcher : NULL,
        .environment = made->environment};
}

/* Mesa's name for a chip differs between releases. Like those below, true at the wanted route. */
static bool try_names(search *at, const amd_chip_row *chip, bool shim)
{
    char names[160];
    char *rest = NULL;
    snprintf(names, sizeof names, "%s %s %s", chip->name, chip->compiler_target,
             chip->aliases ? chip->aliases : "");
    for (const char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        if (at->to_skip-- == 0) {
            describe_route(at, chip, name, shim);
            return true;
        }
    }
    return false;
}

static bool try_chip(search *at, const amd_chip_row *chip)
{
    return (at->has_shim && try_names(at, chip, true)) || try_names(at, chip, false);
}

/* From RDNA 2 on, chips whose targets differ only in the last digit have the same instructions. */
static bool can_stand_in(const amd_chip_row *other, const amd_chip_row *chip)
{
    return other != chip && amd_this_isa.level >= AMD_GFX103 &&
           other->vgprs_per_simd == chip->vgprs_per_simd &&
           strncmp(other->compiler_target, chip->compiler_target,
                   strlen(chip->compiler_target) - 1) == 0;
}

static bool try_mesa(search *at)
{
    const amd_chip_row *chip = at->compilers->chip;
    bool found = try_chip(at, chip);
    for (uint32_t i = 0; !found && i < amd_this_tables.chip_count; i++)
        found = can_stand_in(&amd_this_tables.chips[i], chip) &&
                try_chip(at, &amd_this_tables.chips[i]);
    return found;
}

const gtally_compiler_route *amd_compiler_route(amd_compilers *compilers, uint32_t index)
{
    static const char *const no_cache[] = {NO_CACHE, NULL};
    static const gtally_compiler_route own_driver = {.struct_size = sizeof own_driver,
                                                     .environment = no_cache};
    if (compilers->has_radv && index == 0)
        return &own_driver;
    if (!compilers->chip)
        return NULL;
    search at = {compilers, index - compilers->has_radv, false, false};
    /* The folders that the user named, and last the system's. */
    const char *roots = secure_getenv(AMD_MESA_VARIABLE);
    for (const char *root = roots ? roots : "";;) {
        root += strspn(root, ":");
        const int length = (int)strcspn(root, ":");
        if (find_libraries(&at, root, length) && try_mesa(&at))
            return &compilers->route;
        if (!length)
            return NULL;
        root += length;
    }
}
