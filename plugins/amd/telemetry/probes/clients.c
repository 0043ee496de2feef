#include "probes/clients.h"

#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* Engines' lines add up, since a name can stand for two kinds of hardware and so come twice. The
 * two names of a memory figure are the older and the newer kernels', and some print both. */
static const struct {
    const char *key;
    client_figure figure;
} keys[] = {
    {"drm-engine-gfx", CLIENT_GFX_NS},        {"drm-engine-compute", CLIENT_COMPUTE_NS},
    {"drm-engine-dma", CLIENT_DMA_NS},        {"drm-engine-dec", CLIENT_DECODE_NS},
    {"drm-engine-enc", CLIENT_ENCODE_NS},     {"drm-engine-enc_1", CLIENT_ENCODE_NS},
    {"drm-engine-jpeg", CLIENT_JPEG_NS},      {"drm-engine-vpe", CLIENT_VPE_NS},
    {"drm-memory-vram", CLIENT_VRAM_BYTES},   {"drm-memory-gtt", CLIENT_GTT_BYTES},
    {"drm-resident-vram", CLIENT_VRAM_BYTES}, {"drm-resident-gtt", CLIENT_GTT_BYTES},
};

static bool read_text(DIR *proc, const char *path, char *text, size_t capacity)
{
    const int file = openat(dirfd(proc), path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t length = read(file, text, capacity - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static void take_figure(client *found, const char *key, const char *value)
{
    uint64_t number;
    char unit[4] = "";
    if (sscanf(value, "%" SCNu64 " %3s", &number, unit) < 1)
        return;
    number <<= strcmp(unit, "KiB") == 0 ? 10 : strcmp(unit, "MiB") == 0 ? 20 : 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(keys); i++) {
        if (strcmp(key, keys[i].key) != 0)
            continue;
        uint64_t *figure = &found->figures[keys[i].figure];
        *figure = keys[i].figure < CLIENT_ENGINE_COUNT ? *figure + number : number;
    }
}

client_kind client_read(DIR *proc, const amd_card *card, client *found)
{
    char path[64];
    char text[4096];
    snprintf(path, sizeof path, "%d/fdinfo/%d", found->process, found->descriptor);
    if (!read_text(proc, path, text, sizeof text))
        return CLIENT_ELSEWHERE;
    memset(found->figures, 0, sizeof found->figures); /* an unused engine has no line */
    bool has_id = false;
    bool is_this_card = false;
    for (char *rest = text, *value; (value = strsep(&rest, "\n"));) {
        const char *key = strsep(&value, ":");
        if (!value)
            continue;
        if (strcmp(key, "drm-pdev") == 0)
            is_this_card = strcmp(value + strspn(value, " \t"), card->pci_address) == 0;
        else if (strcmp(key, "drm-client-id") == 0)
            has_id = sscanf(value, "%" SCNu64, &found->id) == 1;
        else
            take_figure(found, key, value);
    }
    found->figures[CLIENT_VIDEO_NS] =
        found->figures[CLIENT_DECODE_NS] + found->figures[CLIENT_ENCODE_NS];
    if (!has_id)
        return CLIENT_UNTOLD;
    return is_this_card ? CLIENT_OF_CARD : CLIENT_ELSEWHERE;
}

static int number_of(const struct dirent *entry)
{
    char *end;
    const long number = strtol(entry->d_name, &end, 10);
    return *end || number > INT_MAX ? -1 : (int)number;
}

typedef struct link_target {
    char path[48]; /* cut short, or empty */
} link_target;

static link_target target_of(DIR *descriptors, const struct dirent *entry)
{
    link_target target = {""};
    if (readlinkat(dirfd(descriptors), entry->d_name, target.path, sizeof target.path - 1) < 0)
        target.path[0] = '\0';
    return target;
}

static bool is_gpu(const link_target *target)
{
    return strncmp(target->path, "/dev/dri/", strlen("/dev/dri/")) == 0;
}

static DIR *open_descriptors(DIR *proc, pid_t process)
{
    char path[32];
    snprintf(path, sizeof path, "%d/fd", process);
    const int folder = openat(dirfd(proc), path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *descriptors = folder < 0 ? NULL : fdopendir(folder);
    if (!descriptors && folder >= 0)
        close(folder);
    return descriptors;
}

/* Leaves `descriptors` rewound. */
static bool has_gpu_open(DIR *descriptors, bool *uses_kfd)
{
    bool has_gpu = false;
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        const link_target target = target_of(descriptors, entry);
        has_gpu |= is_gpu(&target);
        *uses_kfd |= strcmp(target.path, "/dev/kfd") == 0;
    }
    rewinddir(descriptors);
    return has_gpu;
}

bool clients_scan(DIR *proc, const amd_card *card, void (*visit)(void *, const client *),
                  void *user_data)
{
    bool any_told = false;
    bool any_untold = false;
    rewinddir(proc);
    for (const struct dirent *process; (process = readdir(proc));) {
        client found = {.process = number_of(process)};
        DIR *descriptors = found.process > 0 ? open_descriptors(proc, found.process) : NULL;
        if (!descriptors)
            continue;
        const bool has_gpu = has_gpu_open(descriptors, &found.uses_kfd);
        for (const struct dirent *entry; has_gpu && (entry = readdir(descriptors));) {
            found.descriptor = number_of(entry);
            const link_target target = target_of(descriptors, entry);
            const client_kind kind =
                is_gpu(&target) ? client_read(proc, card, &found) : CLIENT_ELSEWHERE;
            any_told |= kind == CLIENT_OF_CARD;
            any_untold |= kind == CLIENT_UNTOLD && strcmp(target.path, card->render_node) == 0;
            if (kind == CLIENT_OF_CARD)
                visit(user_data, &found);
        }
        closedir(descriptors);
    }
    return any_told || !any_untold;
}

static pid_t parent_of(DIR *proc, pid_t process)
{
    char path[32];
    char text[512];
    snprintf(path, sizeof path, "%d/stat", process);
    /* The name before the last bracket may hold anything. */
    const char *fields = read_text(proc, path, text, sizeof text) ? strrchr(text, ')') : NULL;
    pid_t parent;
    return fields && sscanf(fields, ") %*c %d", &parent) == 1 ? parent : 0;
}

bool process_descends_from(DIR *proc, pid_t process, pid_t ancestor)
{
    enum { MAX_DEPTH = 256 }; /* reused ids can make a loop */
    for (int depth = 0; process > 0 && process != ancestor && depth < MAX_DEPTH; depth++)
        process = parent_of(proc, process);
    return process == ancestor;
}
