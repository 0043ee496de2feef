#include "render_node.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

static gtally_status explain_denial(const char *path, gtally_error *error)
{
    struct stat status;
    struct group entry;
    struct group *group = NULL;
    char strings[4096];
    if (stat(path, &status) == 0 && status.st_gid != 0)
        getgrgid_r(status.st_gid, &entry, strings, sizeof strings, &group);
    const char *name = group ? group->gr_name : "render";
    return GTALLY_FAIL(
        error, GTALLY_ERROR_PERMISSION,
        "no permission to open %s; join the group '%s' (sudo usermod -aG %s $USER) and log "
        "in again",
        path, name, name);
}

static gtally_status explain(const char *path, int error_number, gtally_error *error)
{
    if (error_number == EACCES || error_number == EPERM)
        return explain_denial(path, error);
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "cannot open %s: %s; in a container, pass that device in", path,
                       strerror(error_number));
}

gtally_status render_node_check(const amd_card *card, gtally_error *error)
{
    if (access(card->render_node, R_OK | W_OK) == 0)
        return GTALLY_OK;
    return explain(card->render_node, errno, error);
}

static gtally_status load_library(render_node *node, gtally_error *error)
{
    /* Never unloaded: it keeps a list of the process's devices, which it shares with Mesa. */
    node->library = dlopen("libdrm_amdgpu.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    bool loaded = node->library;
#define LOAD(name) loaded = loaded && (node->name = dlsym(node->library, #name));
    LIBDRM_FUNCTIONS(LOAD)
#undef LOAD
    if (loaded)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "%s; install libdrm 2.4.110 or later (on Debian, libdrm-amdgpu1)",
                       dlerror());
}

static gtally_status open_device(render_node *node, const char *path, gtally_error *error)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return explain(path, errno, error);
    uint32_t major;
    const int result =
        node->amdgpu_device_initialize(file, &major, &node->drm_minor, &node->device);
    close(file); /* libdrm keeps a duplicate */
    if (result == 0)
        return GTALLY_OK;
    node->device = NULL;
    return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                       "libdrm cannot use %s: %s; see dmesg for amdgpu errors", path,
                       strerror(-result));
}

gtally_status render_node_open(render_node *node, const amd_card *card, gtally_error *error)
{
    *node = (render_node){0};
    gtally_status status = load_library(node, error);
    if (status == GTALLY_OK)
        status = open_device(node, card->render_node, error);
    if (status != GTALLY_OK)
        render_node_close(node);
    return status;
}

void render_node_close(render_node *node)
{
    if (node->device)
        node->amdgpu_device_deinitialize(node->device);
    if (node->library)
        dlclose(node->library);
    *node = (render_node){0};
}
