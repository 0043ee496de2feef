/* The amdgpu kernel driver's side of libdrm's ioctls, as a library to preload. Variables set it up:
 *
 *     FAKE_FAMILY, FAKE_REVISION, FAKE_DRM_MINOR   the chip and the kernel
 *     FAKE_SENSOR_n                                sensor n; one that is not set is unsupported
 *     FAKE_STATUS, FAKE_STATUS2                    bits that are always set in those registers
 *     FAKE_STATUS_QUARTER                          bits that are set at every fourth read
 *     FAKE_PROC                                    a folder that stands in for /proc
 *
 * It appends what happens to ./kernel.log. A lock on the render node stands for owning the clocks:
 * as in the kernel, that ends when the context is freed or its process dies. */
#include <amdgpu_drm.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { GRBM_STATUS = 0x2004, GRBM_STATUS2 = 0x2002, GB_ADDR_CONFIG = 0x263e };

static int clock_lock = -1;

static uint32_t setting(const char *name, uint32_t otherwise)
{
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 0) : otherwise;
}

static void log_event(int node, const char *event, uint32_t number)
{
    char link[32];
    char path[512] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", node);
    FILE *log = readlink(link, path, sizeof path - 1) > 0 ? fopen("kernel.log", "ae") : NULL;
    if (log) {
        fprintf(log, "%s %s %u\n", basename(path), event, number);
        fclose(log);
    }
}

static int answer(const struct drm_amdgpu_info *request, const void *bytes, size_t size)
{
    memcpy((void *)(uintptr_t)request->return_pointer, bytes,
           size < request->return_size ? size : request->return_size);
    return 0;
}

static int read_register(const struct drm_amdgpu_info *request)
{
    static atomic_uint reads;
    uint32_t value = 0;
    if (request->read_mmr_reg.dword_offset == GRBM_STATUS)
        value = setting("FAKE_STATUS", 0) | (reads++ % 4 ? 0 : setting("FAKE_STATUS_QUARTER", 0));
    else if (request->read_mmr_reg.dword_offset == GRBM_STATUS2)
        value = setting("FAKE_STATUS2", 0);
    else if (request->read_mmr_reg.dword_offset != GB_ADDR_CONFIG &&
             setting("FAKE_FAMILY", AMDGPU_FAMILY_NV) >= AMDGPU_FAMILY_AI)
        return EFAULT; /* libdrm reads tiling registers of older chips */
    return answer(request, &value, sizeof value);
}

static int query(const struct drm_amdgpu_info *request)
{
    const struct drm_amdgpu_info_device device = {
        .family = setting("FAKE_FAMILY", AMDGPU_FAMILY_NV),
        .external_rev = setting("FAKE_REVISION", 0x29),
        .num_shader_engines = 1,
        .virtual_address_offset = 1 << 20,
        .virtual_address_max = UINT64_C(1) << 40,
        .virtual_address_alignment = 4096,
    };
    char name[32];
    switch (request->query) {
    case AMDGPU_INFO_ACCEL_WORKING:
        return answer(request, &(uint32_t){1}, sizeof(uint32_t));
    case AMDGPU_INFO_DEV_INFO:
        return answer(request, &device, sizeof device);
    case AMDGPU_INFO_READ_MMR_REG:
        return read_register(request);
    case AMDGPU_INFO_SENSOR:
        snprintf(name, sizeof name, "FAKE_SENSOR_%u", request->sensor_info.type);
        return getenv(name) ? answer(request, &(uint32_t){setting(name, 0)}, sizeof(uint32_t))
                            : EINVAL;
    default:
        return EINVAL;
    }
}

static int take_clocks(int node, uint32_t state)
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", node);
    const int lock = open(link, O_RDONLY | O_CLOEXEC);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        return EBUSY;
    }
    clock_lock = lock;
    log_event(node, "hold", state);
    return 0;
}

static int use_context(int node, union drm_amdgpu_ctx *call)
{
    switch (call->in.op) {
    case AMDGPU_CTX_OP_ALLOC_CTX:
        call->out.alloc.ctx_id = 1;
        return 0;
    case AMDGPU_CTX_OP_SET_STABLE_PSTATE:
        return take_clocks(node, call->in.flags);
    case AMDGPU_CTX_OP_FREE_CTX:
        if (clock_lock >= 0 && close(clock_lock) == 0)
            log_event(node, "release", 0);
        clock_lock = -1;
        return 0;
    default:
        return EINVAL;
    }
}

static void fill_text(char *buffer, __kernel_size_t *length, const char *text)
{
    if (buffer)
        strncpy(buffer, text, *length);
    *length = strlen(text);
}

static int tell_version(int node, struct drm_version *version)
{
    if (version->name)
        log_event(node, "wake", 0);
    version->version_major = 3;
    version->version_minor = (int)setting("FAKE_DRM_MINOR", 54);
    fill_text(version->name, &version->name_len, "amdgpu");
    fill_text(version->date, &version->date_len, "0");
    fill_text(version->desc, &version->desc_len, "fake");
    return 0;
}

static int drm_ioctl(int node, unsigned long request, void *argument)
{
    switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_VERSION):
        return tell_version(node, argument);
    case _IOC_NR(DRM_IOCTL_GET_CLIENT):
        ((struct drm_client *)argument)->auth = 1;
        return 0;
    case DRM_COMMAND_BASE + DRM_AMDGPU_INFO:
        return query(argument);
    case DRM_COMMAND_BASE + DRM_AMDGPU_CTX:
        return use_context(node, argument);
    default:
        return EINVAL;
    }
}

int ioctl(int file, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
        return ((__typeof__(ioctl) *)dlsym(RTLD_NEXT, "ioctl"))(file, request, argument);
    errno = drm_ioctl(file, request, argument);
    return errno ? -1 : 0;
}

DIR *opendir(const char *path)
{
    const char *other = strcmp(path, "/proc") == 0 ? getenv("FAKE_PROC") : NULL;
    return ((__typeof__(opendir) *)dlsym(RTLD_NEXT, "opendir"))(other ? other : path);
}

/* A sanitizer makes its log's folder so early that umockdev's mkdir would crash. */
int mkdir(const char *path, mode_t mode)
{
    return (int)syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}

/* umockdev goes straight to libc, but a sanitizer must see a memory stream being closed. */
int fclose(FILE *file)
{
    __typeof__(fclose) *next = (__typeof__(fclose) *)dlsym(RTLD_DEFAULT, "__interceptor_fclose");
    return (next ? next : (__typeof__(fclose) *)dlsym(RTLD_NEXT, "fclose"))(file);
}
